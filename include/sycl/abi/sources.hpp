// Bundles made at run time from source code or SPIR-V, and the signatures of their kernels.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/bundles.hpp>

namespace spoke::abi {

enum class source_language : std::uint32_t { opencl, spirv, sycl, llvm_ir };

using text = list<char>;

struct source_file {
  text name;
  text contents;
};

// `is_binary` says which overload the code came through. Compiles nothing.
SPOKE_EXPORT object* create_source_bundle(object* context, source_language, text code,
                                          bool is_binary, list<source_file> includes);

struct build_request {
  list<text> options;
  list<text> registered_names;
  void (*save_log)(void* log, text) = nullptr;
  void* log = nullptr;
};

// Compiles or builds. Without `devices`, for all of the bundle's.
SPOKE_EXPORT object* translate_source(object* bundle, const list<device*>* devices,
                                      bundle_state result, const build_request&);

SPOKE_EXPORT bool can_build(device*, source_language) noexcept;

// Versions are packed as OpenCL's cl_version is. That of a missing extension is 0.
SPOKE_EXPORT bool has_opencl_c_version(device*, std::uint32_t version) noexcept;
SPOKE_EXPORT bool has_opencl_c_feature(device*, text name) noexcept;
SPOKE_EXPORT std::uint32_t opencl_c_extension_version(device*, text name) noexcept;

// `name` is a kernel's own, or a registered one. The id is borrowed, and null if there is none.
SPOKE_EXPORT object* find_source_kernel(object* bundle, text name) noexcept;
// The same, but it throws if there is none.
SPOKE_EXPORT object* require_source_kernel(object* bundle, text name);
SPOKE_EXPORT list<object*> source_kernel_ids(object* bundle) noexcept;

enum class parameter_kind : std::uint32_t { value, pointer, local_memory };

// SPIR-V and LLVM IR do not say whether an integer is signed.
enum class number_kind : std::uint32_t {
  none,
  integer,
  signed_integer,
  unsigned_integer,
  floating_point
};

struct parameter {
  const char* name;  // both may be empty
  const char* type;
  parameter_kind kind;
  number_kind number;  // of a value
  std::size_t bytes;   // of a value, or of the pointer itself
  bool is_const;       // the kernel cannot write through the pointer
};

// It lives as long as the kernel. Empty for a kernel made from a backend's own objects.
SPOKE_EXPORT list<parameter> parameters_of(object* kernel) noexcept;

}  // namespace spoke::abi
