// What the copies of one accessor share, and how they are found in a closure.
#pragma once

#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "runtime/buffer.hpp"

namespace spoke::runtime {

class accessor final : public object_with_properties {
 public:
  accessor(buffer& source, const abi::box& box, abi::access use, const abi::properties& values,
           bool placeholder, bool on_device = false);

  const requirement& need() const { return need_; }
  bool is_placeholder() const { return placeholder_; }
  bool is_for_device() const { return on_device_; }
  const byte_layout& layout() const { return layout_; }
  std::byte* first_in(std::byte* storage_address) const { return storage_address + first_byte_; }

  // For a copy of it at `offset` in a closure.
  accessor_place place_at(std::size_t offset) const {
    const address_range memory = need_.memory->footprint();
    return {offset, memory, memory.is_known() && first_byte_ % assumed_alignment == 0};
  }

  // Throws if a command may not use it.
  void check_origin() const;

  // What a kernel sees as its slot's `state`.
  std::uintptr_t marked_state() const;

  abi::accessor_slot slot() { return {static_cast<void*>(&host_address_), this}; }
  void show_on_host(std::byte* storage_address);

  // Makes it a host accessor. Its buffer's write-back then waits until it is gone.
  void acquire_host_access(buffer& source);

 private:
  requirement need_;
  byte_layout layout_;
  std::size_t first_byte_;
  bool placeholder_;
  bool on_device_;
  void* host_address_ = nullptr;
  ref<buffer> host_source_;
  std::optional<host_access> host_access_;
};

// Notes the accessors that its thread copies into `closure` while it exists.
class accessor_finder {
 public:
  accessor_finder(std::span<const std::byte> closure, std::pmr::vector<std::size_t>& offsets);
  accessor_finder(const accessor_finder&) = delete;
  ~accessor_finder();

  bool saw_local_accessor() const { return saw_local_accessor_; }

  static void note(const abi::accessor_slot* copy);
  static void note_local();

 private:
  std::span<const std::byte> closure_;
  std::pmr::vector<std::size_t>& offsets_;
  bool saw_local_accessor_ = false;
  accessor_finder* outer_;
};

}  // namespace spoke::runtime
