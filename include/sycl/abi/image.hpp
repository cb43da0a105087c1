// What the compiler embeds in an object file. Users keep such binaries, so a change to a layout
// here needs a new format version, and the runtime must go on reading the old ones.
#pragma once

#include <cstdint>

namespace spoke::abi {

// Version 1 is an `image` alone. Version 2 is a `detailed_image`.
inline constexpr std::uint32_t image_format_version = 2;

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

// What a function needs, along with all that it reaches in its own image.
struct requirements {
  std::uint64_t aspects;  // a bit for each sycl::aspect
  std::uint32_t import_count;
  std::uint32_t constant_count;
  const std::uint32_t* imports;  // both hold positions in the image's tables
  const std::uint32_t* constants;
};

struct kernel_details {
  const void* name_tag;    // an address that stands for the kernel's name
  const char* attributes;  // as they would be written
  requirements needs;
  std::uint32_t required_dimensions;  // of `required_local_size`
  std::uint8_t launch_dimensions;     // of all its launches; 0 if that is not recorded
  std::uint8_t launch_kind;           // an abi::launch_kind, but for the offset
};

// A SYCL_EXTERNAL function. Its host address makes the host's linker find its object file.
struct external_function {
  const char* symbol;
  const void* host_address;
};

struct exported_function {
  external_function function;
  const char* violation;  // why no device can run it; null if it is in the bitcode
  requirements needs;
};

// The bitcode declares the one at position N as the constant "spoke.constant.N".
struct specialization_constant {
  const void* id;  // the specialization_id, which starts with its default value
  std::uint64_t size;
};

// With this bit in its size, an entry of that table is a variable of which each device has a copy,
// and `id` is the host's. The compiler takes for one each variable that has the mark as a member.
inline constexpr std::uint64_t device_variable_bit = std::uint64_t{1} << 63;
struct device_variable_mark {
  char unused;
};

struct detailed_image {
  image base;
  const kernel_details* details;  // one for each kernel
  const external_function* imports;
  const exported_function* exports;
  const specialization_constant* constants;
  std::uint64_t export_count;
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
