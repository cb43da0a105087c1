// A kernel's arguments and ranges, from Python's objects.
//
// Only what is plainly right is read here. The package converts or refuses the rest.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <sycl/ext/spoke/kernel_signature.hpp>
#include <sycl/queue.hpp>

#include "in_flight.hpp"

namespace spoke::python {

struct local_memory {
  std::size_t bytes;
};

struct raw_value {
  std::string bytes;
};

class launch {
 public:
  launch(const sycl::queue& queue, const sycl::kernel& kernel) : queue_(queue), kernel_(kernel) {}

  // Both return false if the package must look at what was given.
  bool read_arguments(nanobind::handle given);
  bool read_ranges(nanobind::handle global, nanobind::handle local);

  // Needs no GIL.
  void describe(sycl::handler& commands) const;

  std::vector<use> take_uses() { return std::move(uses_); }

 private:
  enum class form : std::uint8_t { number, raw, pointer, local };

  struct argument {
    form kind;
    std::size_t bytes = 0;
    std::uint64_t bits = 0;  // of a number, or an address
  };

  using sizes = std::array<std::size_t, 3>;

  bool read_argument(const sycl::ext::spoke::parameter& parameter, nanobind::handle given);
  bool read_memory(const sycl::ext::spoke::parameter& parameter, nanobind::handle given);
  static std::size_t read_range(nanobind::handle given, sizes& range);

  template <int Dimensions>
  void describe_space(sycl::handler& commands) const;

  const sycl::queue& queue_;
  const sycl::kernel& kernel_;
  std::vector<argument> arguments_;
  std::vector<use> uses_;
  std::size_t dimensions_ = 0;
  bool has_groups_ = false;
  sizes global_{};
  sizes local_{};
};

}  // namespace spoke::python
