// What each source of kernels implements: the application's own code, or a native program.
// All of it is thread-safe.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <sycl/abi/bundles.hpp>

#include "backend/stream.hpp"
#include "runtime/object.hpp"

namespace spoke::runtime {

class constant_values;
class context;

// There is one object for each kernel, so ids compare by address.
class kernel_id : public abi::object {
 public:
  explicit kernel_id(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  virtual bool is_compatible(abi::device& device) const = 0;

 private:
  std::string name_;
};

// One kernel of an executable image. The devices given are compatible, and of its context.
class kernel_code {
 public:
  virtual ~kernel_code() = default;

  virtual std::string attributes() const = 0;
  virtual std::uint64_t number(abi::device& device, abi::kernel_fact fact) const = 0;

  // A kernel that takes parameters can be launched as a sycl::kernel, with the closure of
  // "backend/arguments.hpp". The others throw errc::invalid from `parameter_count`.
  virtual bool takes_parameters() const = 0;
  virtual std::uint32_t parameter_count() const = 0;

  // Lives as long as this object.
  virtual backend::kernel& loaded_on(abi::device& device) const = 0;
};

class device_image : public abi::object {
 public:
  virtual std::span<const ref<kernel_id>> kernels() const = 0;

  // The image in a later state, which may be itself. Throws errc::build.
  virtual ref<device_image> translate(context& owner, std::span<abi::device* const> devices,
                                      abi::bundle_state result) = 0;

  // `id` is one of its kernels. The arguments and the image outlive the result.
  virtual std::unique_ptr<kernel_code> open(context& owner, const kernel_id& id,
                                            const constant_values& values) const = 0;

  // A null `id` stands for any specialisation constant.
  virtual bool uses_constant(const void* /*id*/) const { return false; }
};

}  // namespace spoke::runtime
