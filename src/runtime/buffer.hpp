// Buffers and sub-buffers: the views of a storage that the user holds.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/storage.hpp"

namespace spoke::runtime {

// Where a sub-buffer that a device uses may start: the alignment of a GPU's widest load.
inline constexpr std::size_t sub_buffer_alignment = 16;

// What becomes of a buffer's contents when it is destroyed.
struct buffer_ending {
  ref<storage> memory;
  interval bytes;
  bool closes_storage = false;
  bool uses_user_data = false;              // which may be gone once the destructor returns
  void* user_data = nullptr;                // to write back to
  std::optional<user_function> final_data;  // replaces `user_data`, even if it is empty
  bool write_back = true;
  bool has_first_contents = false;
  bool forced = false;      // to write those back even if nothing has changed them
  bool is_adopted = false;  // made over native memory
};

class buffer final : public object_with_properties {
 public:
  buffer(buffer_ending ending, buffer* parent)
      : object_with_properties(ending.memory->properties()),
        parent_(parent),
        ending_(std::move(ending)) {}
  ~buffer() override;

  const ref<storage>& memory() const { return ending_.memory; }
  interval bytes() const { return ending_.bytes; }
  bool has_first_contents() const { return ending_.has_first_contents; }
  bool is_sub_buffer() const { return static_cast<bool>(parent_); }

  void set_final_data(user_function write);
  void set_write_back(bool enabled);

 private:
  ref<buffer> parent_;
  buffer_ending ending_;
};

// Throws unless the accessed part lies within the buffer. `what` names the part, as "an accessor".
void check_bounds(const abi::box& box, std::string_view what);

}  // namespace spoke::runtime
