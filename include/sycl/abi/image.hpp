// What the compiler embeds in an object file. Users keep such binaries, so a change to a layout
// here needs a new format version, and the runtime must go on reading the old ones.
#pragma once

#include <cstdint>

namespace spoke::abi {

inline constexpr std::uint32_t image_format_version = 1;

struct image;

struct kernel {
  const image* owner;
  const char* symbol;       // the entry in the owner's bitcode: void(const void* closure)
  const char* source_name;  // for messages
  std::uint32_t closure_size;
  std::uint32_t closure_alignment;
  std::uint32_t required_sub_group_size;  // 0 if any will do
  std::uint32_t required_local_size[3];   // by axis; all 0 if any will do
};

// The device code of one translation unit.
struct image {
  std::uint32_t format_version;
  std::uint32_t kernel_count;
  const kernel* kernels;
  const char* bitcode;
  std::uint64_t bitcode_size;
  std::uint64_t bitcode_hash[2];
};

}  // namespace spoke::abi

#pragma GCC visibility push(default)
extern "C" {

// Called when the binary that holds the image is loaded and unloaded.
void __spoke_register_image(const spoke::abi::image*) noexcept;
void __spoke_unregister_image(const spoke::abi::image*) noexcept;

// The host's body for a built-in that has a meaning only in kernels. Throws.
[[noreturn]] void __spoke_called_on_host(const char* builtin);
}
#pragma GCC visibility pop
