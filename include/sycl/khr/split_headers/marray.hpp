#pragma once

#include <sycl/aliases.hpp>
#include <sycl/version.hpp>
