#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include <sycl/abi/commands.hpp>
#include <sycl/device.hpp>

namespace sycl {

class event {
 public:
  event() noexcept : state_(detail::abi::new_finished_event()) {}
  event(const event& other) noexcept : state_(other.state_) {
    if (state_.source != nullptr) detail::abi::retain(state_.source);
  }
  event(event&& other) noexcept : state_(std::exchange(other.state_, {})) {}
  event& operator=(event other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~event() {
    if (state_.source != nullptr) detail::abi::release(state_.source);
  }

  backend get_backend() const noexcept {
    detail::abi::device* target = detail::abi::device_of(state_);
    return (target != nullptr ? detail::internals::make<device>(target) : device()).get_backend();
  }

  std::vector<event> get_wait_list() const {
    std::vector<event> found;
    detail::abi::visit_wait_list(
        state_,
        [](void* list, detail::abi::event borrowed) {
          detail::abi::retain(borrowed.source);
          static_cast<std::vector<event>*>(list)->push_back(event(borrowed));
        },
        &found);
    return found;
  }

  void wait() const { detail::abi::wait_for_event(state_); }
  static void wait(const std::vector<event>& events) {
    for (const event& each : events) each.wait();
  }

  void wait_and_throw() const {
    wait();
    detail::abi::report_errors_of_event(state_);
  }
  static void wait_and_throw(const std::vector<event>& events) {
    wait(events);
    for (const event& each : events) detail::abi::report_errors_of_event(each.state_);
  }

  template <typename Param>
  typename Param::return_type get_info() const {
    return Param::get(state_);
  }

  template <typename Param>
  typename Param::return_type get_backend_info() const {
    return detail::get_backend_info<Param>(*this);
  }

  template <typename Param>
  typename Param::return_type get_profiling_info() const {
    return detail::abi::time_of(state_, Param::time);
  }

  friend bool operator==(const event& a, const event& b) {
    return a.state_.source == b.state_.source && a.state_.ticket == b.state_.ticket;
  }
  friend bool operator!=(const event& a, const event& b) { return !(a == b); }

 private:
  friend detail::internals;
  explicit event(detail::abi::event owned) noexcept : state_(owned) {}
  detail::abi::event state() const noexcept { return state_; }

  detail::abi::event state_;
};

namespace detail {

// A parameter that takes an event, a vector of them or a braced list, and copies nothing.
class dependencies {
 public:
  dependencies() = default;
  dependencies(const event& only) noexcept : dependencies(&only, 1) {}
  dependencies(const std::vector<event>& all) noexcept : dependencies(all.data(), all.size()) {}
  dependencies(std::initializer_list<event> all) noexcept : dependencies(all.begin(), all.size()) {}
  // The specification's parameter is a vector, so {first, last} works too. `kept` outlives the
  // call.
  template <typename Iterator, typename = decltype(event(*std::declval<Iterator&>()))>
  dependencies(Iterator first, Iterator last, std::vector<event>&& kept = {})
      : dependencies(kept = std::vector<event>(first, last)) {}

  abi::list<abi::event> events() const noexcept { return events_; }

 private:
  static_assert(sizeof(event) == sizeof(abi::event));
  dependencies(const event* first, std::size_t count) noexcept
      : events_{reinterpret_cast<const abi::event*>(first), count} {}

  abi::list<abi::event> events_;
};

template <abi::event_time Time>
struct time_info {
  using return_type = std::uint64_t;
  static constexpr abi::event_time time = Time;
};

}  // namespace detail

namespace info {

enum class event_command_status { submitted, running, complete, ext_oneapi_unknown };

namespace event {

struct command_execution_status {
  using return_type = event_command_status;
  static return_type get(detail::abi::event state) {
    return static_cast<return_type>(detail::abi::status_of(state));
  }
};

}  // namespace event

namespace event_profiling {

struct command_submit : detail::time_info<detail::abi::event_time::submit> {};
struct command_start : detail::time_info<detail::abi::event_time::start> {};
struct command_end : detail::time_info<detail::abi::event_time::end> {};

}  // namespace event_profiling
}  // namespace info
}  // namespace sycl

template <>
struct std::hash<sycl::event> {
  std::size_t operator()(const sycl::event& event) const noexcept {
    const spoke::abi::event state = sycl::detail::internals::state(event);
    return reinterpret_cast<std::uintptr_t>(state.source) * 31 + state.ticket;
  }
};
