// The user's native programs and kernels, as a device image.
#pragma once

#include "runtime/bundles/bundle.hpp"
#include "runtime/interop/backends.hpp"

namespace spoke::runtime {

class native_image final : public device_image {
 public:
  using program_list = std::vector<std::shared_ptr<backend::native_program>>;

  // Compiles and links what has not reached `state`.
  static ref<device_image> of_programs(context& owner, program_list programs,
                                       std::span<abi::device* const> devices,
                                       abi::bundle_state state);
  // `known` are programs that the kernels may be from. The driver is asked for the others.
  static ref<device_image> of_kernels(context& owner, abi::list<abi::foreign> kernels,
                                      program_list known);

  const program_list& programs() const { return programs_; }

  std::span<const ref<kernel_id>> kernels() const override { return kernels_; }
  ref<device_image> translate(context& owner, std::span<abi::device* const> devices,
                              abi::bundle_state result) override;
  std::unique_ptr<kernel_code> open(context& owner, const kernel_id& id,
                                    const constant_values& values) const override;

 private:
  native_image(context& owner, program_list programs)
      : owner_(&owner), programs_(std::move(programs)) {}

  ref<context> owner_;
  program_list programs_;
  program_list parts_;  // those that were linked, which the user expects to be retained
  std::vector<ref<kernel_id>> kernels_;
};

// The same members, with all native programs in one image, so that they are linked together.
std::vector<bundle::member> gather_native_images(const bundle& source);

}  // namespace spoke::runtime
