// Kernel ids, device images, kernel bundles and kernels. Each is an `object`.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/devices.hpp>
#include <sycl/abi/launch.hpp>
#include <sycl/abi/object.hpp>

namespace spoke::abi {

struct command_group;

// The two arguments that name a kernel in <sycl/detail/kernel_entry.hpp>.
struct kernel_name {
  const void* tag;
  const char* spelling;
};

// Throws if no loaded binary defines the kernel.
SPOKE_EXPORT object* get_kernel_id(kernel_name);
SPOKE_EXPORT const char* name_of_kernel_id(object* id) noexcept;
SPOKE_EXPORT bool is_compatible(list<object*> ids, device*);

// With a device, the kernel must also be compatible with it.
SPOKE_EXPORT bool image_has_kernel(object* image, object* id, device*) noexcept;
SPOKE_EXPORT bool bundle_has_kernel(object* bundle, object* id, device*) noexcept;
SPOKE_EXPORT bool bundle_has_named_kernel(object* bundle, kernel_name, device*) noexcept;

enum class bundle_state : std::uint32_t { input, object, executable, source };

struct bundle_facts {
  object* context;
  list<device*> devices;
  list<object*> images;
  list<object*> kernel_ids;
  std::size_t hash;
};

// Every kernel of the loaded binaries, in a bundle that has neither context nor devices.
SPOKE_EXPORT object* application_bundle();

// Without `ids`, both take every kernel that is compatible with one of the devices.
SPOKE_EXPORT object* get_bundle(object* context, list<device*>, bundle_state,
                                const list<object*>* ids);
SPOKE_EXPORT bool has_bundle(object* context, list<device*>, bundle_state,
                             const list<object*>* ids);
SPOKE_EXPORT object* select_bundle(object* context, list<device*>, bundle_state,
                                   bool (*wants)(void* selector, object* const* image),
                                   void* selector);

// `bundles` is not empty.
SPOKE_EXPORT object* join_bundles(list<object*> bundles);
// Compiles, links or builds. Without `devices`, for those that the bundles have in common.
SPOKE_EXPORT object* translate_bundles(list<object*> bundles, const list<device*>* devices,
                                       bundle_state result);

SPOKE_EXPORT const bundle_facts& facts_of_bundle(object* bundle) noexcept;
SPOKE_EXPORT bool are_equal_bundles(object*, object*) noexcept;

SPOKE_EXPORT void set_bundle_constant(object* bundle, specialization_constant, const void* value);
SPOKE_EXPORT void get_bundle_constant(object* bundle, specialization_constant, void* value);
// A null `id` stands for any.
SPOKE_EXPORT bool bundle_uses_constant(object* bundle, const void* id) noexcept;

struct kernel_facts {
  object* bundle;
  object* id;
  const char* attributes;
};

enum class kernel_fact : std::uint32_t {
  max_group_size,
  preferred_group_multiple,
  private_bytes,
  max_sub_groups,
  required_sub_groups,
  max_sub_group_size,
  required_sub_group_size,
  required_local_size_0,  // by SYCL dimension; all 0 if any will do
  required_local_size_1,
  required_local_size_2,
  max_global_size_0,
  max_global_size_1,
  max_global_size_2
};

SPOKE_EXPORT object* get_kernel(object* bundle, object* id);
SPOKE_EXPORT const kernel_facts& facts_of_kernel(object* kernel) noexcept;
SPOKE_EXPORT std::uint32_t parameter_count(object* kernel);
SPOKE_EXPORT std::uint64_t kernel_number(object* kernel, device*, kernel_fact);

SPOKE_EXPORT void use_bundle(command_group*, object* bundle);
SPOKE_EXPORT void set_group_constant(command_group*, specialization_constant, const void* value);
SPOKE_EXPORT void get_group_constant(command_group*, specialization_constant, void* value);

// The last three are values too: of any type, and of the two kinds of number.
enum class argument_kind : std::uint32_t {
  value,
  pointer,
  accessor,
  local_memory,
  bytes,
  integer,
  floating_point
};

struct argument {
  argument_kind kind;
  const void* data;   // the value's bytes, the pointer itself, or the accessor's state
  std::size_t bytes;  // of a value or of local memory
};

// For a kernel that takes a list of parameters. `offset` is by axis.
SPOKE_EXPORT void set_argument(command_group*, int index, const argument&);
SPOKE_EXPORT void set_kernel_object(command_group*, object* kernel, const launch&,
                                    const std::size_t (&offset)[3]);

}  // namespace spoke::abi
