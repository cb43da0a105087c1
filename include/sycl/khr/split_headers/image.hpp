#pragma once

#include <sycl/sampled_image.hpp>
#include <sycl/unsampled_image.hpp>
#include <sycl/version.hpp>
