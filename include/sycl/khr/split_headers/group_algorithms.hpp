#pragma once

#include <sycl/group_algorithms.hpp>
#include <sycl/joint_algorithms.hpp>
#include <sycl/version.hpp>
