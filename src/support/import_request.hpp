// How SPIR-V, or LLVM IR for spir64, becomes an image that compiles like any other.
//
// The importer is a program of its own, `importer_name` beside the compiler library, so that no
// input can harm the caller.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spoke {

inline constexpr std::string_view importer_name = "spoke-import";
inline constexpr std::size_t import_byte_limit = std::size_t{64} << 20U;

// LLVM IR may be bitcode or text.
enum class import_format : std::uint8_t { spirv, llvm_ir };

struct import_input {
  import_format format = import_format::spirv;
  std::string_view code;
};

struct import_request {
  std::vector<import_input> inputs;  // linked into one program
};

// The start of every imported kernel's closure. OpenCL's dimension n is axis n.
struct imported_launch {
  std::array<std::uint64_t, 3> global_offset;  // 0 unless the launch is an `offset_nd_range`
  void* variables;                             // see `imported_module::variables`
  std::uint64_t dimensions;
};

// What the closure holds for a parameter:
//
//   value           its `size` bytes
//   global_pointer  the address, and then 8 bytes that the kernel ignores: an `accessor_slot` fits.
//                   So are pointers to the constant and the generic address space.
//   local_pointer   a uint64_t: where its memory starts in the launch's local memory, which is a
//                   multiple of `alignment` and at least `imported_kernel::local_bytes`
enum class parameter_kind : std::uint8_t { value, global_pointer, local_pointer };

// Of a scalar that is passed by value. SPIR-V does not say whether an `integer` is signed.
enum class number_kind : std::uint8_t { none, integer, signed_integer, unsigned_integer, floating };

struct imported_parameter {
  std::string name;  // may be empty
  std::string type;  // for messages
  parameter_kind kind = parameter_kind::value;
  number_kind number = number_kind::none;
  bool is_const = false;        // a pointer that is declared not to be written through
  std::uint32_t size = 0;       // of a value; 8 for pointers
  std::uint32_t alignment = 1;  // of a value, or of local memory
  std::uint32_t offset = 0;     // in the closure
};

struct imported_kernel {
  std::string name;
  std::string symbol;  // the entry in the bitcode: void(const void* closure)
  std::vector<imported_parameter> parameters;
  std::uint32_t closure_size = 0;
  std::uint32_t closure_alignment = 1;
  std::uint32_t required_sub_group_size = 0;           // 0 if any will do
  std::array<std::uint32_t, 3> required_local_size{};  // by axis; all 0 if any will do
  std::uint64_t aspects = 0;                           // a bit for each sycl::aspect
  std::uint64_t local_bytes = 0;  // its own `local` variables, which start the local memory

  // False if it cannot tell how it is split into groups, and so may also run as a `range`.
  bool needs_groups = false;
  bool uses_variables = false;
};

struct imported_module {
  std::string bitcode;  // all that its kernels reach is defined in it
  std::vector<imported_kernel> kernels;

  // The first contents of the program-scope variables that kernels can change. Each device needs
  // one copy in its memory, aligned to 128 bytes, for all launches from one bundle. To the
  // uint64_t at each of `variable_pointers` in that copy, add the copy's address.
  std::string variables;
  std::vector<std::uint64_t> variable_pointers;

  std::string log;  // warnings
};

// Runs the program `importer`. Bad input throws `error_kind::build`, and says what is wrong.
imported_module import_module(const std::filesystem::path& importer, const import_request& request);

// For the cache, whose key is the request and the importer's build.
std::string encode(const imported_module& module);
std::optional<imported_module> decode_imported_module(std::string_view bytes);

}  // namespace spoke
