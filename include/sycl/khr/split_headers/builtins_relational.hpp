#pragma once

#include <sycl/relational_functions.hpp>
#include <sycl/version.hpp>
