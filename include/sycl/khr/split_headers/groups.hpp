#pragma once

#include <sycl/device_event.hpp>
#include <sycl/group.hpp>
#include <sycl/sub_group.hpp>
#include <sycl/version.hpp>
