// What a specialised variant of a kernel assumes about its arguments. All of it is cached as bytes.
#pragma once

#include <array>
#include <cstdint>

namespace spoke {

// An integer or a pointer in a closure, or a launch's size along one axis.
struct argument_field {
  enum role : std::uint8_t {
    is_range = 1,             // `offset` is the axis
    shapes_local_memory = 2,  // it is part of an address in local memory
    is_written = 4,           // a pointer that the kernel stores through
    wants_alignment = 8,      // a pointer whose accesses could be wider
    is_local_stride = 16      // it multiplies an index into local memory
  };

  bool has(role which) const { return (roles & which) != 0; }
  bool operator==(const argument_field&) const = default;

  std::uint16_t offset = 0;
  std::uint8_t bytes = 0;
  std::uint8_t roles = 0;
};

// The arguments that the compiler would like to know more of.
struct wanted_facts {
  static constexpr std::uint32_t max_values = 32;
  static constexpr std::uint32_t max_pointers = 32;

  bool empty() const { return value_count == 0 && pointer_count == 0; }
  bool operator==(const wanted_facts&) const = default;

  std::uint32_t value_count = 0;
  std::uint32_t pointer_count = 0;
  std::array<argument_field, max_values> values{};
  std::array<argument_field, max_pointers> pointers{};
};

inline constexpr std::uint64_t assumed_alignment = 16;

// Bit n of each mask is about the value or the pointer at position n of a `wanted_facts`.
struct launch_facts {
  bool empty() const { return (known | isolated | aligned) == 0; }
  bool operator==(const launch_facts&) const = default;

  std::uint64_t known = 0;     // `values` has it; the others are 0 there
  std::uint32_t isolated = 0;  // no listed pointer shares its allocation, unless both only read
  std::uint32_t aligned = 0;   // to `assumed_alignment`
  std::array<std::uint64_t, wanted_facts::max_values> values{};
};

struct assumptions {
  wanted_facts about;
  launch_facts facts;
};

}  // namespace spoke
