// The standard selectors, but for default_selector_v, which device.hpp needs.
#pragma once

#include <type_traits>
#include <vector>

#include <sycl/device.hpp>

namespace sycl {

// Functions, so that `on_gpu ? gpu_selector_v : cpu_selector_v` has a type.
inline int cpu_selector_v(const device& candidate) {
  return candidate.is_cpu() ? default_selector_v(candidate) : -1;
}
inline int gpu_selector_v(const device& candidate) {
  return candidate.is_gpu() ? default_selector_v(candidate) : -1;
}
inline int accelerator_selector_v(const device& candidate) {
  return candidate.is_accelerator() ? default_selector_v(candidate) : -1;
}

inline auto aspect_selector(const std::vector<aspect>& required,
                            const std::vector<aspect>& denied = {}) {
  return [required, denied](const device& candidate) {
    for (const aspect which : required)
      if (!candidate.has(which)) return -1;
    for (const aspect which : denied)
      if (candidate.has(which)) return -1;
    return default_selector_v(candidate);
  };
}

template <typename... Aspects, detail::only_if<(std::is_same_v<Aspects, aspect> && ...)> = 0>
auto aspect_selector(aspect first, Aspects... others) {
  return aspect_selector(std::vector<aspect>{first, others...});
}

template <aspect... Aspects>
auto aspect_selector() {
  return aspect_selector(std::vector<aspect>{Aspects...});
}

// SYCL 1.2.1's selectors.
class device_selector {
 public:
  virtual ~device_selector() = default;
  virtual int operator()(const device& candidate) const = 0;
  device select_device() const { return device(*this); }
};

namespace detail {

template <int (*Score)(const device&)>
class selector_class : public device_selector {
 public:
  int operator()(const device& candidate) const override { return Score(candidate); }
};

}  // namespace detail

class default_selector : public detail::selector_class<default_selector_v> {};
class cpu_selector : public detail::selector_class<cpu_selector_v> {};
class gpu_selector : public detail::selector_class<gpu_selector_v> {};
class accelerator_selector : public detail::selector_class<accelerator_selector_v> {};

}  // namespace sycl
