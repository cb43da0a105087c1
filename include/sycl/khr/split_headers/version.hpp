#pragma once

#include <sycl/version.hpp>
