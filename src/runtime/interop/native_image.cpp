#include "runtime/interop/native_image.hpp"

#include <algorithm>
#include <mutex>

namespace spoke::runtime {
namespace {

using backend::program_state;
using program_list = native_image::program_list;

static_assert(static_cast<int>(program_state::executable) ==
              static_cast<int>(abi::bundle_state::executable));

class native_id final : public kernel_id {
 public:
  // It has at least one of the last two.
  native_id(context& owner, std::string name, program_list sources,
            std::unique_ptr<backend::native_kernel> code)
      : kernel_id(std::move(name)),
        owner_(&owner),
        sources_(std::move(sources)),
        code_(std::move(code)) {}

  bool is_compatible(abi::device& device) const override {
    const auto runs = [&](const auto& each) { return each->runs_on(device.native); };
    return std::ranges::count(owner_->devices(), &device) != 0 &&
           (sources_.empty() || std::ranges::any_of(sources_, runs));
  }

  backend::native_kernel& code() const {
    const std::lock_guard lock(mutex_);
    if (!code_) code_ = interop_of(*owner_).create_kernel(*sources_.front(), name());
    return *code_;
  }

 private:
  ref<context> owner_;
  program_list sources_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<backend::native_kernel> code_;
};

class native_code final : public kernel_code {
 public:
  explicit native_code(backend::native_kernel& code) : code_(code) {}

  std::string attributes() const override { return code_.attributes; }
  bool takes_parameters() const override { return true; }
  std::uint32_t parameter_count() const override { return code_.parameter_count; }
  backend::kernel& loaded_on(abi::device& /*device*/) const override { return code_; }

  std::uint64_t number(abi::device& device, abi::kernel_fact fact) const override {
    const backend::native_kernel::limits limits = code_.limits_on(device.native);
    using enum abi::kernel_fact;
    switch (fact) {
      case max_group_size:
        return limits.max_group_size;
      case preferred_group_multiple:
        return limits.preferred_multiple;
      case private_bytes:
        return limits.private_bytes;
      case max_sub_groups:
        return (limits.max_group_size - 1) / device.info.sub_group_sizes.front() + 1;
      case max_sub_group_size:
        return device.info.sub_group_sizes.back();
      case required_local_size_0:
      case required_local_size_1:
      case required_local_size_2:
        return limits
            .required_local_size[static_cast<int>(required_local_size_2) - static_cast<int>(fact)];
      default:
        return 0;
    }
  }

 private:
  backend::native_kernel& code_;
};

// Returns those that were linked into another.
program_list bring_to(program_state wanted, program_list& programs,
                      backend::context_interop& driver, std::span<backend::device* const> devices) {
  program_list behind;
  for (const auto& each : programs)
    if (each->state() < wanted) behind.push_back(each);
  if (behind.size() == 1 && behind.front()->state() == program_state::input) {
    driver.advance(*behind.front(), wanted, devices);
    return {};
  }
  std::vector<backend::native_program*> objects;
  for (const auto& each : behind) {
    if (each->state() == program_state::input)
      driver.advance(*each, program_state::object, devices);
    objects.push_back(each.get());
  }
  if (wanted != program_state::executable || behind.empty()) return {};
  std::erase_if(programs, [&](const auto& each) { return std::ranges::count(behind, each) != 0; });
  programs.push_back(driver.link(objects, devices));
  return behind;
}

}  // namespace

ref<device_image> native_image::of_programs(context& owner, program_list programs,
                                            std::span<abi::device* const> devices,
                                            abi::bundle_state state) {
  std::vector<backend::device*> targets;
  for (abi::device* each : devices) targets.push_back(&each->native);
  auto image = ref<native_image>::adopt(new native_image(owner, std::move(programs)));
  image->parts_ =
      bring_to(static_cast<program_state>(state), image->programs_, interop_of(owner), targets);
  if (state == abi::bundle_state::executable)
    for (const auto& program : image->programs_)
      for (std::string& name : program->kernel_names())
        image->kernels_.push_back(
            ref<kernel_id>::adopt(new native_id(owner, std::move(name), {program}, nullptr)));
  return ref<device_image>::adopt(image.detach());
}

ref<device_image> native_image::of_kernels(context& owner, abi::list<abi::foreign> kernels,
                                           program_list known) {
  auto image = ref<native_image>::adopt(new native_image(owner, known));
  for (const abi::foreign& passed : kernels) {
    std::unique_ptr<backend::native_kernel> code =
        interop_of(owner).adopt_kernel(to_backend(passed));
    program_list sources = known;
    if (std::shared_ptr source = interop_of(owner).program_of(*code)) {
      sources = {source};
      const auto is_same = [&](const auto& each) {
        return each->program_handle() == source->program_handle();
      };
      if (std::ranges::none_of(image->programs_, is_same)) image->programs_.push_back(source);
    }
    std::string name = code->name;
    image->kernels_.push_back(ref<kernel_id>::adopt(
        new native_id(owner, std::move(name), std::move(sources), std::move(code))));
  }
  return ref<device_image>::adopt(image.detach());
}

ref<device_image> native_image::translate(context& owner, std::span<abi::device* const> devices,
                                          abi::bundle_state result) {
  return of_programs(owner, programs_, devices, result);
}

std::unique_ptr<kernel_code> native_image::open(context& /*owner*/, const kernel_id& id,
                                                const constant_values& /*values*/) const {
  return std::make_unique<native_code>(static_cast<const native_id&>(id).code());
}

std::vector<bundle::member> gather_native_images(const bundle& source) {
  std::vector<bundle::member> members;
  program_list programs;
  for (const bundle::member& each : source.members()) {
    if (const auto* native = dynamic_cast<const native_image*>(each.image.get()))
      programs.insert(programs.end(), native->programs().begin(), native->programs().end());
    else
      members.push_back(each);
  }
  if (!programs.empty())
    members.push_back({native_image::of_programs(source.owner(), std::move(programs),
                                                 source.devices(), source.state())});
  return members;
}

}  // namespace spoke::runtime
