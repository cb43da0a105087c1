#pragma once

#include <sycl/atomic.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/version.hpp>
