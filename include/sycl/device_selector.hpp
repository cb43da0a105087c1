// The standard selectors, but for default_selector_v, which device.hpp needs.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include <sycl/device.hpp>

namespace sycl {
namespace detail {

inline int score_by_aspect(const device& candidate, aspect required) {
  const auto number = static_cast<std::uint32_t>(required);
  return abi::score_by_aspects(internals::state(candidate), {&number, 1}, {});
}

inline std::vector<std::uint32_t> numbers_of(const std::vector<aspect>& aspects) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(aspects.size());
  for (const aspect which : aspects) numbers.push_back(static_cast<std::uint32_t>(which));
  return numbers;
}

}  // namespace detail

// Functions, so that `on_gpu ? gpu_selector_v : cpu_selector_v` has a type.
inline int cpu_selector_v(const device& candidate) {
  return detail::score_by_aspect(candidate, aspect::cpu);
}
inline int gpu_selector_v(const device& candidate) {
  return detail::score_by_aspect(candidate, aspect::gpu);
}
inline int accelerator_selector_v(const device& candidate) {
  return detail::score_by_aspect(candidate, aspect::accelerator);
}

inline auto aspect_selector(const std::vector<aspect>& required,
                            const std::vector<aspect>& denied = {}) {
  return [with = detail::numbers_of(required),
          without = detail::numbers_of(denied)](const device& candidate) {
    return detail::abi::score_by_aspects(detail::internals::state(candidate),
                                         {with.data(), with.size()},
                                         {without.data(), without.size()});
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
