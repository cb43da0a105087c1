// Source code that is compiled but not yet linked.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/bundles/bundle.hpp"
#include "runtime/sources/source_text.hpp"

namespace spoke::runtime {

// OpenCL C is compiled again for devices whose features differ, so there may be several results.
class source_objects final : public device_image {
 public:
  struct object {
    abi::source_language language;  // that of `code`: LLVM IR if it came from OpenCL C
    std::string code;
    std::vector<abi::device*> devices;
  };
  using object_list = std::vector<std::shared_ptr<const object>>;

  explicit source_objects(object_list objects) : objects_(std::move(objects)) {}

  // Both add their warnings to `log`.
  static object_list compile(const source_text& source, std::span<abi::device* const> devices,
                             const abi::build_request& request, std::string& log);
  ref<device_image> link(context& owner, std::span<abi::device* const> devices,
                         std::string& log) const;

  const object_list& objects() const { return objects_; }

  std::span<const ref<kernel_id>> kernels() const override { return {}; }
  ref<device_image> translate(context& owner, std::span<abi::device* const> devices,
                              abi::bundle_state result) override;

 private:
  object_list objects_;
};

// The same members, with all source objects in one image, so that they are linked together.
std::vector<bundle::member> gather_source_objects(std::vector<bundle::member> members);

}  // namespace spoke::runtime
