#include "backends/level_zero/kernel.hpp"

#include <algorithm>
#include <cstring>

#include "backends/spirv/range_shape.hpp"
#include "support/spirv_entry.hpp"
#include "support/text.hpp"

namespace spoke::level_zero {
namespace {

std::string text_of(ze_module_build_log_handle_t log) {
  std::size_t bytes = 0;
  if (log == nullptr || ze.ModuleBuildLogGetString(log, &bytes, nullptr) != ZE_RESULT_SUCCESS)
    return {};
  std::string text(bytes, '\0');
  ze.ModuleBuildLogGetString(log, &bytes, text.data());
  return std::string(trim(text.c_str()));
}

std::string build_flags(const backend::device_info& device) {
  std::string flags;
  if (device.rounds_float_division) flags += " -ze-fp32-correctly-rounded-divide-sqrt";
  if (device.max_allocation_bytes > UINT32_MAX)
    flags += " -ze-opt-greater-than-4GB-buffer-required";
  return flags;
}

}  // namespace

held_module build_module(ze_context_handle_t context, const device& owner,
                         ze_module_format_t format, const std::string& code,
                         std::string_view kernel_name) {
  const std::string flags = build_flags(owner.info());
  auto source = tagged<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
  source.format = format;
  source.inputSize = code.size();
  source.pInputModule = reinterpret_cast<const std::uint8_t*>(code.data());
  source.pBuildFlags = flags.c_str();
  ze_module_handle_t module = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  const ze_result_t result = ze.ModuleCreate(context, owner.handle(), &source, &module, &log);
  const held_log kept_log(log);
  if (result == ZE_RESULT_SUCCESS) return held_module(module);
  const std::string action =
      fmt::format("build kernel '{}' for {}", kernel_name, owner.info().name);
  const std::string text = text_of(log);
  fail(error_kind::build, "{}{}{}", describe(result, error_kind::build, action).what(),
       text.empty() ? "" : " Its log:\n", text);
}

held_kernel create_kernel(ze_module_handle_t module, const char* name, std::string_view action) {
  auto entry = tagged<ze_kernel_desc_t>(ZE_STRUCTURE_TYPE_KERNEL_DESC);
  entry.flags = ZE_KERNEL_FLAG_FORCE_RESIDENCY;
  entry.pKernelName = name;
  auto made = create<held_kernel>(action, ze.KernelCreate, module, &entry);
  allow_indirect_access(made.get(), action);
  return made;
}

void allow_indirect_access(ze_kernel_handle_t kernel, std::string_view action) {
  check(ze.KernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST |
                                               ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                                               ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED),
        action);
}

ze_kernel_properties_t properties_of(ze_kernel_handle_t kernel, std::string_view action) {
  auto found = tagged<ze_kernel_properties_t>(ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  check(ze.KernelGetProperties(kernel, &found), action, error_kind::invalid);
  return found;
}

void append_launch(ze_command_list_handle_t list, const device& target, ze_kernel_handle_t kernel,
                   const std::string& name, const extent& global, const extent& local) {
  const auto check_launch = [&](ze_result_t result, error_kind kind) {
    if (result != ZE_RESULT_SUCCESS) [[unlikely]]
      throw describe(result, kind,
                     fmt::format("launch kernel '{}' on {}", name, target.info().name));
  };
  std::uint32_t counts[3];
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t count = global[axis] / local[axis];
    if (count > target.facts().max_group_count[axis])
      fail(error_kind::nd_range,
           "kernel '{}' needs {} work-groups in one dimension; '{}' can run {}. Use larger groups, "
           "more dimensions or several launches.",
           name, count, target.info().name, target.facts().max_group_count[axis]);
    counts[axis] = static_cast<std::uint32_t>(count);
  }
  check_launch(ze.KernelSetGroupSize(kernel, local[0], local[1], local[2]), error_kind::nd_range);
  const ze_group_count_t groups{counts[0], counts[1], counts[2]};
  check_launch(ze.CommandListAppendLaunchKernel(list, kernel, &groups, nullptr, 0, nullptr),
               error_kind::runtime);
}

kernel::kernel(const device& owner, held_module module, const compile_request& request,
               const kernel_properties& properties)
    : name_(request.source_name),
      variant_(request.variant),
      properties_(properties),
      module_(std::move(module)),
      closure_(spirv_closure_bytes(request.closure_size), '\0') {
  const std::string action = fmt::format("load kernel '{}' on {}", name_, owner.info().name);
  handle_ = create_kernel(module_.get(), compiled_entry_name, action);
  // A kernel with many registers has fewer hardware threads to a group.
  const ze_kernel_properties_t found = properties_of(handle_.get(), action);
  const std::uint64_t limit = std::uint64_t{found.maxSubgroupSize} * found.maxNumSubgroups;
  if (limit != 0) max_group_size = limit;
}

std::string kernel::driver_binary() const {
  std::size_t bytes = 0;
  if (ze.ModuleGetNativeBinary(module_.get(), &bytes, nullptr) != ZE_RESULT_SUCCESS) return {};
  std::string binary(bytes, '\0');
  const ze_result_t result = ze.ModuleGetNativeBinary(
      module_.get(), &bytes, reinterpret_cast<std::uint8_t*>(binary.data()));
  return result == ZE_RESULT_SUCCESS ? binary : std::string();
}

std::uint64_t kernel::private_bytes() const {
  return properties_of(handle_.get(), "ask for a kernel's private memory").privateMemSize;
}

void kernel::append(ze_command_list_handle_t list, const device& target,
                    const backend::launch& work, const spirv::working_memory& given) {
  const spirv_frame frame = spirv::spirv_frame_for(work, given);
  const spirv::work_sizes sizes =
      spirv::sizes_of(work, variant_, properties_, target.info(),
                      std::min<std::uint64_t>(max_group_size, target.info().max_group_size));

  const std::scoped_lock lock(mutex_);
  if (!work.closure.empty()) std::memcpy(closure_.data(), work.closure.data(), work.closure.size());
  set_argument(spirv_frame_parameter, sizeof frame, &frame);
  set_argument(spirv_closure_parameter, closure_.size(), closure_.data());
  if (variant_.kind == launch_kind::nd_range)
    set_argument(spirv_local_parameter, std::max<std::size_t>(work.local_memory_bytes, 1), nullptr);
  append_launch(list, target, handle_.get(), name_, sizes.global, *sizes.local);
}

void kernel::set_argument(std::uint32_t index, std::size_t bytes, const void* value) {
  if (const ze_result_t result = ze.KernelSetArgumentValue(handle_.get(), index, bytes, value))
    throw describe(result, error_kind::runtime,
                   fmt::format("set the arguments of kernel '{}'", name_));
}

}  // namespace spoke::level_zero
