// The platforms and devices that the user sees. They live until the process ends.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include <sycl/abi/devices.hpp>

#include "backend/device.hpp"
#include "support/fork.hpp"

struct spoke::abi::platform {
  std::unique_ptr<backend::platform> native;
  std::uint32_t backend_id = 0;  // a sycl::backend
  std::vector<device*> devices;

  bool is_lost_to_fork = false;
  // It is older than the hooks of the platform's contexts and lanes, which read the flag.
  fork_hook forked{
      [this] { is_lost_to_fork = native->info().backend != backend::api::native_cpu; }};

  fork_safe_mutex mutex;  // guards what follows
  object* default_context = nullptr;
};

struct spoke::abi::device {
  backend::device& native;
  const backend::device_info& info;
  platform& owner;
  int advantage = 0;  // in the default selector's eyes, over other devices of its type

  // Of a sub-device that the program made. Those that ONEAPI_DEVICE_SELECTOR lists count as roots.
  device* parent = nullptr;
  const backend::partition_rule* origin = nullptr;
};
