// The kernels that were built from source code, as a device image.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/bundles/device_image.hpp"
#include "runtime/sources/linked_code.hpp"

namespace spoke::runtime {

// It does not change once a bundle has it.
class linked_image final : public device_image {
 public:
  explicit linked_image(context& owner) : owner_(&owner) {}
  ~linked_image() override;

  // Each device may have other code for a kernel of one name.
  void add(std::unique_ptr<linked_code> code, std::span<abi::device* const> devices);

  std::span<const ref<kernel_id>> kernels() const override { return kernels_; }
  kernel_id* find_by_name(std::string_view name) const override;
  ref<device_image> translate(context& owner, std::span<abi::device* const> devices,
                              abi::bundle_state result) override;
  std::unique_ptr<kernel_code> open(context& owner, const kernel_id& id,
                                    const constant_values& values) const override;

 private:
  ref<context> owner_;
  std::vector<std::unique_ptr<linked_code>> code_;
  std::vector<void*> variables_;
  std::vector<ref<kernel_id>> kernels_;
  std::map<std::string, kernel_id*, std::less<>> names_;
};

}  // namespace spoke::runtime
