// Kernels: their arguments, group sizes and launches.
#include <cstring>

#include "ze_test_driver/memory.hpp"
#include "ze_test_driver/modules.hpp"

namespace spoke::ze_test {
namespace {

using kernel_handle = ze_kernel_handle_t;
using triple = std::array<std::size_t, 3>;

struct kernel : object {
  static constexpr const char* name = "kernel";
  using handle_type = kernel_handle;

  std::size_t group_limit() const {
    return std::min<std::size_t>(code->max_group_size, max_group_size);
  }

  entry_point entry;
  std::shared_ptr<runnable> code;
  std::vector<std::optional<argument>> arguments;
  triple group_size{1, 1, 1};
  triple offset{};
  ze_kernel_indirect_access_flags_t indirect_access = 0;
};

ze_result_t create(ze_module_handle_t source, const ze_kernel_desc_t* shape, kernel_handle* out) {
  const auto parent = get<code_module>(source);
  const char* name = &required(typed(shape, ZE_STRUCTURE_TYPE_KERNEL_DESC).pKernelName);
  required(out);
  const auto found = std::ranges::find(parent->summary.kernels, name, &entry_point::name);
  if (found == parent->summary.kernels.end()) return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  auto code = make_runnable(parent->program, found->name);
  const auto added = add<kernel>(parent);
  added->entry = *found;
  added->code = std::move(code);
  added->arguments.resize(found->parameters.size());
  *out = handle_of(*added);
  return ZE_RESULT_SUCCESS;
}

ze_result_t set_group_size(kernel_handle handle, std::uint32_t x, std::uint32_t y,
                           std::uint32_t z) {
  const auto which = get<kernel>(handle);
  const auto& needed = which->entry.required_group_size;
  if (std::min({x, y, z}) == 0 || std::max({x, y, z}) > max_group_size ||
      x * y * z > which->group_limit() || (needed[0] != 0 && needed != std::array{x, y, z}))
    return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
  which->group_size = {x, y, z};
  return ZE_RESULT_SUCCESS;
}

ze_result_t suggest_group_size(kernel_handle handle, std::uint32_t x, std::uint32_t y,
                               std::uint32_t z, std::uint32_t* group_x, std::uint32_t* group_y,
                               std::uint32_t* group_z) {
  std::uint32_t room = std::min<std::size_t>(get<kernel>(handle)->group_limit(), 256);
  require(std::min({x, y, z}) != 0, ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION, "a size is 0");
  const auto largest_divisor = [&](std::uint32_t size) {
    std::uint32_t divisor = std::min(size, room);
    while (size % divisor != 0) --divisor;
    room /= divisor;
    return divisor;
  };
  required(group_x) = largest_divisor(x);
  required(group_y) = largest_divisor(y);
  required(group_z) = largest_divisor(z);
  return ZE_RESULT_SUCCESS;
}

// A null value stands for zeros, unless the parameter is local memory.
ze_result_t set_argument(kernel_handle handle, std::uint32_t index, std::size_t bytes,
                         const void* value) {
  const auto which = get<kernel>(handle);
  if (index >= which->arguments.size()) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
  const parameter_kind kind = which->entry.parameters[index];
  if (bytes == 0 || (kind == parameter_kind::pointer && bytes != sizeof(void*)))
    return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
  if (kind == parameter_kind::local)
    which->arguments[index] = {kind, {}, bytes};
  else if (value == nullptr)
    which->arguments[index] = {kind, std::string(bytes, '\0')};
  else
    which->arguments[index] = {kind, std::string(static_cast<const char*>(value), bytes)};
  return ZE_RESULT_SUCCESS;
}

ze_result_t set_indirect_access(kernel_handle handle, ze_kernel_indirect_access_flags_t flags) {
  get<kernel>(handle)->indirect_access = flags;
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_indirect_access(kernel_handle handle, ze_kernel_indirect_access_flags_t* out) {
  required(out) = get<kernel>(handle)->indirect_access;
  return ZE_RESULT_SUCCESS;
}

ze_result_t set_offset(kernel_handle handle, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  get<kernel>(handle)->offset = {x, y, z};
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_properties(kernel_handle handle, ze_kernel_properties_t* out) {
  const auto which = get<kernel>(handle);
  const entry_point& entry = which->entry;
  cleared(out, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES).numKernelArgs = entry.parameters.size();
  out->requiredGroupSizeX = entry.required_group_size[0];
  out->requiredGroupSizeY = entry.required_group_size[1];
  out->requiredGroupSizeZ = entry.required_group_size[2];
  out->requiredSubgroupSize = entry.required_sub_group_size;
  out->maxSubgroupSize = entry.required_sub_group_size != 0 ? entry.required_sub_group_size
                         : has_sub_groups()                 ? 16
                                                            : 1;
  out->maxNumSubgroups = which->group_limit() / out->maxSubgroupSize;
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_name(kernel_handle handle, std::size_t* size, char* out) {
  const std::string& name = get<kernel>(handle)->entry.name;
  return give_bytes({name.c_str(), name.size() + 1}, size, out);
}

const void* pointer_in(const std::string& bytes, std::size_t offset) {
  const void* pointer = nullptr;
  std::memcpy(static_cast<void*>(&pointer), bytes.data() + offset, sizeof pointer);
  return pointer;
}

// A GPU would fault on a pointer inside a value, unless the kernel has asked for indirect access.
void require_indirect_access(const std::string& value, ze_kernel_indirect_access_flags_t allowed) {
  for (std::size_t offset = 0; offset + sizeof(void*) <= value.size(); offset += sizeof(void*))
    if (const auto found = allocation_at(pointer_in(value, offset))) {
      const auto needed = found->type == ZE_MEMORY_TYPE_HOST ? ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST
                          : found->type == ZE_MEMORY_TYPE_DEVICE
                              ? ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE
                              : ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED;
      require((allowed & needed) != 0 || found->is_made_resident, ZE_RESULT_ERROR_INVALID_ARGUMENT,
              "a value holds a pointer to memory that is not resident, and the kernel lacks "
              "zeKernelSetIndirectAccess for it");
    }
}

void count_launch() {
  static std::atomic<std::uint64_t> launches = 0;
  if (++launches == machine().launches_until_lost)
    throw std::runtime_error("as SPOKE_ZE_TEST_LOST_AT_LAUNCH asks");
}

}  // namespace

command launch_command(kernel_handle code, const ze_group_count_t& groups, const object& scope,
                       const device& target) {
  const auto which = get<kernel>(code);
  require_context(*which, scope);
  require(target.is_within(*static_cast<code_module&>(*which->parent).target),
          ZE_RESULT_ERROR_INVALID_ARGUMENT, "the kernel's module was built for another device");
  const triple& local = which->group_size;
  launch work{
      which->code,
      {},
      which->offset,
      {groups.groupCountX * local[0], groups.groupCountY * local[1], groups.groupCountZ * local[2]},
      local};
  command made;
  made.used = {which};
  std::size_t local_bytes = 0;
  for (const std::optional<argument>& each : which->arguments) {
    require(each.has_value(), ZE_RESULT_ERROR_INVALID_ARGUMENT, "an argument has not been set");
    work.arguments.push_back(*each);
    local_bytes += each->local_bytes;
    if (each->kind == parameter_kind::value)
      require_indirect_access(each->bytes, which->indirect_access);
    else if (each->kind == parameter_kind::pointer && pointer_in(each->bytes, 0) != nullptr)
      made.used.push_back(reachable(pointer_in(each->bytes, 0), 0, scope, target));
  }
  require(local_bytes <= local_memory_bytes(), ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY,
          "the kernel asks for more local memory than the device has");
  if (std::ranges::min(work.global) != 0)
    made.work = [work = std::move(work)] {
      count_launch();
      execute(work);
    };
  return made;
}

SPOKE_TABLE(Kernel, kernel) {
  SPOKE_ENTRY(Kernel, Create, create);
  SPOKE_EXCLUSIVE_ENTRY(Kernel, Destroy, destroy<kernel>);
  SPOKE_EXCLUSIVE_ENTRY(Kernel, SetGroupSize, set_group_size);
  SPOKE_EXCLUSIVE_ENTRY(Kernel, SetArgumentValue, set_argument);
  SPOKE_EXCLUSIVE_ENTRY(Kernel, SetIndirectAccess, set_indirect_access);
  SPOKE_ENTRY(Kernel, GetIndirectAccess, get_indirect_access);
  SPOKE_ENTRY(Kernel, SuggestGroupSize, suggest_group_size);
  SPOKE_ENTRY(Kernel, GetProperties, get_properties);
  SPOKE_ENTRY(Kernel, GetName, get_name);
  return ZE_RESULT_SUCCESS;
}

SPOKE_TABLE(KernelExp, kernel_exp) {
  SPOKE_EXCLUSIVE_ENTRY(Kernel, SetGlobalOffsetExp, set_offset);
  return ZE_RESULT_SUCCESS;
}

}  // namespace spoke::ze_test
