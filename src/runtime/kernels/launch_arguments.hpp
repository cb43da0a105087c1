// Finds which of the facts that a kernel wants are true of one launch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "backend/stream.hpp"

namespace spoke::runtime {

// The memory that a kernel may reach through a pointer. By default, all of it.
struct address_range {
  static address_range of(const void* memory, std::size_t bytes) {
    const auto start = reinterpret_cast<std::uintptr_t>(memory);
    return {start, start + bytes};
  }

  bool overlaps(const address_range& other) const { return first < other.end && other.first < end; }
  bool is_known() const { return end != UINTPTR_MAX; }

  std::uintptr_t first = 0;
  std::uintptr_t end = UINTPTR_MAX;
};

class allocation_map {
 public:
  // Sets `found[n]` if `addresses[n]` is in or just past an allocation.
  virtual void locate(std::span<const std::uintptr_t> addresses,
                      std::span<address_range> found) = 0;

 protected:
  ~allocation_map() = default;
};

// An accessor in a closure, whose slot is filled in only after the code has been chosen.
struct accessor_place {
  std::size_t offset;
  address_range memory;
  bool is_aligned;  // to `assumed_alignment`, in a GPU's memory
};

struct launch_arguments {
  std::span<const accessor_place> accessors;
  allocation_map& allocations;
};

launch_facts facts_of(const wanted_facts& wanted, const backend::launch& work,
                      const launch_arguments& arguments);

// Whether all of `needed` is among `given`.
bool implies(const launch_facts& given, const launch_facts& needed);

launch_facts common_to(const launch_facts& one, const launch_facts& other);

}  // namespace spoke::runtime
