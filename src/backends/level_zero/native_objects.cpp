#include "backends/level_zero/native_objects.hpp"

#include <algorithm>
#include <functional>
#include <mutex>

#include "backend/arguments.hpp"
#include "backends/level_zero/kernel.hpp"

namespace spoke::level_zero {
namespace {

// A kernel holds the arguments of its next launch, and several objects may share one.
std::mutex arguments_mutex;

template <typename Held>
Held borrow(backend::foreign passed, const char* type) {
  if (passed.value == 0) fail(error_kind::invalid, "the {} is null.", type);
  return {reinterpret_cast<typename Held::pointer>(passed.value), {false}};
}

template <typename Holder>
class native_event final : public backend::native_event {
 public:
  explicit native_event(Holder event) : event_(std::move(event)) {}

  backend::handle event_handle() const override { return to_number(event_.get()); }

  bool reached() override {
    const ze_result_t result = ze.EventQueryStatus(event_.get());
    if (result != ZE_RESULT_NOT_READY) check(result, "ask about an event", error_kind::event);
    return result == ZE_RESULT_SUCCESS;
  }

  void wait() override {
    check(ze.EventHostSynchronize(event_.get(), forever), "wait for an event", error_kind::event);
  }

 private:
  Holder event_;
};

class native_memory final : public backend::native_memory {
 public:
  native_memory(held_memory memory, std::size_t bytes, device* home)
      : memory_(std::move(memory)), bytes_(bytes), home_(home) {}

  std::size_t bytes() const override { return bytes_; }
  void* address() const override { return memory_.get(); }
  backend::device* home() const override { return home_; }
  backend::handle part_handle(std::size_t offset, std::size_t) override {
    return to_number(memory_.get()) + offset;
  }

 private:
  held_memory memory_;
  std::size_t bytes_;
  device* home_;
};

class native_program final : public backend::native_program {
 public:
  explicit native_program(backend::foreign passed)
      : module_(borrow<held_module>(passed, "ze_module_handle_t")) {
    for (const char* name : ask_list("list a module's kernels", static_cast<const char*>(nullptr),
                                     std::bind_front(ze.ModuleGetKernelNames, module_.get())))
      names_.emplace_back(name);
    module_.get_deleter().is_owned = passed.is_owned;
  }

  backend::handle program_handle() const override { return to_number(module_.get()); }
  backend::program_state state() const override { return backend::program_state::executable; }
  std::vector<std::string> kernel_names() const override { return names_; }

  // Level Zero does not say which device a module was built for.
  bool runs_on(const backend::device&) const override { return true; }

 private:
  held_module module_;
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<backend::native_event> make_native_event(backend::foreign event) {
  auto adopted = borrow<held_event>(event, "ze_event_handle_t");
  if (const ze_result_t result = ze.EventQueryStatus(adopted.get()); result != ZE_RESULT_NOT_READY)
    check(result, "use the ze_event_handle_t", error_kind::invalid);
  adopted.get_deleter().is_owned = event.is_owned;
  return std::make_unique<native_event<held_event>>(std::move(adopted));
}

std::unique_ptr<backend::native_event> make_native_event(pooled_event event) {
  return std::make_unique<native_event<pooled_event>>(std::move(event));
}

std::unique_ptr<backend::native_memory> make_native_memory(held_memory memory, std::size_t bytes,
                                                           device* home) {
  return std::make_unique<native_memory>(std::move(memory), bytes, home);
}

std::unique_ptr<backend::native_program> make_native_program(backend::foreign module) {
  return std::make_unique<native_program>(module);
}

native_kernel::native_kernel(backend::foreign kernel)
    : kernel_(borrow<held_kernel>(kernel, "ze_kernel_handle_t")) {
  describe_kernel();
  allow_indirect_access(kernel_.get(), "let a kernel use USM");
  kernel_.get_deleter().is_owned = kernel.is_owned;
}

native_kernel::native_kernel(const backend::native_program& program, const std::string& entry)
    : kernel_(create_kernel(reinterpret_cast<ze_module_handle_t>(program.program_handle()),
                            entry.c_str(), fmt::format("load kernel '{}'", entry))) {
  describe_kernel();
}

void native_kernel::describe_kernel() {
  constexpr std::string_view action = "use the ze_kernel_handle_t";
  properties_ = properties_of(kernel_.get(), action);
  parameter_count = properties_.numKernelArgs;
  std::size_t bytes = 0;
  check(ze.KernelGetName(kernel_.get(), &bytes, nullptr), action);
  name.resize(bytes);
  check(ze.KernelGetName(kernel_.get(), &bytes, name.data()), action);
  name.resize(std::min(name.find('\0'), name.size()));
}

native_kernel::limits native_kernel::limits_on(const backend::device& target) const {
  const std::uint64_t own =
      std::uint64_t{properties_.maxSubgroupSize} * properties_.maxNumSubgroups;
  const std::uint64_t any = target.info().max_group_size;
  return {own != 0 ? std::min(own, any) : any,
          std::max(properties_.maxSubgroupSize, 1U),
          properties_.privateMemSize,
          {properties_.requiredGroupSizeX, properties_.requiredGroupSizeY,
           properties_.requiredGroupSizeZ}};
}

void native_kernel::set_arguments(std::span<const std::byte> closure) {
  for (std::size_t position = 0; position < backend::list_in(closure).count; ++position) {
    const backend::packed_argument argument = backend::argument_in(closure, position);
    std::size_t bytes = sizeof argument.address;
    const void* value = static_cast<const void*>(&argument.address);
    if (argument.kind == backend::argument_kind::value) {
      bytes = argument.bytes;
      value = closure.data() + argument.value_offset;
    } else if (argument.kind == backend::argument_kind::local_memory) {
      bytes = std::max<std::size_t>(argument.bytes, 1);
      value = nullptr;
    }
    if (const ze_result_t result =
            ze.KernelSetArgumentValue(kernel_.get(), argument.index, bytes, value))
      throw describe(result, error_kind::kernel_argument,
                     fmt::format("set argument {} of kernel '{}'", argument.index, name));
  }
}

// The kernel does not test its range, so the groups must divide it.
extent native_kernel::choose_groups(const extent& global) const {
  if (properties_.requiredGroupSizeX != 0)
    return {properties_.requiredGroupSizeX, properties_.requiredGroupSizeY,
            properties_.requiredGroupSizeZ};
  if (std::ranges::max(global) > UINT32_MAX)
    fail(error_kind::nd_range,
         "Level Zero chooses the groups of kernel '{}' only for ranges up to {}. Use an nd_range.",
         name, UINT32_MAX);
  std::uint32_t x = 1, y = 1, z = 1;
  check(ze.KernelSuggestGroupSize(kernel_.get(), global[0], global[1], global[2], &x, &y, &z),
        "choose a kernel's groups", error_kind::nd_range);
  return {x, y, z};
}

void native_kernel::append(ze_command_list_handle_t list, const device& target,
                           const backend::launch& work) {
  const backend::argument_list given = backend::list_in(work.closure);
  const std::scoped_lock lock(arguments_mutex);
  const extent local =
      given.has_local_size != 0 ? work.local_size : choose_groups(work.global_size);
  for (int axis = 0; axis < 3; ++axis)
    if (work.global_size[axis] % local[axis] != 0 || given.global_offset[axis] > UINT32_MAX)
      fail(
          error_kind::nd_range,
          "kernel '{}' has a range of {} from {} in one dimension. On Level Zero the range must be "
          "a multiple of {}, the kernel's group size, and the offset must fit 32 bits.",
          name, work.global_size[axis], given.global_offset[axis], local[axis]);
  set_arguments(work.closure);
  // An offset is an extension, and lasts for later launches.
  const extent& offset = given.global_offset;
  if (has_offset_ || offset != extent{})
    check(ze.KernelSetGlobalOffsetExp(kernel_.get(), offset[0], offset[1], offset[2]),
          "launch a kernel with an offset", error_kind::feature_not_supported);
  has_offset_ = offset != extent{};
  append_launch(list, target, kernel_.get(), name, work.global_size, local);
}

}  // namespace spoke::level_zero
