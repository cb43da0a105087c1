// What each source of kernels implements: the application's own code, a native program, or code
// that is given at run time. All of it is thread-safe.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sycl/abi/bundles.hpp>

#include "backend/stream.hpp"
#include "runtime/object.hpp"

namespace spoke::runtime {

class constant_values;
class context;
struct kernel_signature;

// There is one object for each kernel, so ids compare by address.
class kernel_id : public abi::object {
 public:
  explicit kernel_id(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  virtual bool is_compatible(abi::device& device) const = 0;

  // False if programs know the kernel by its name alone.
  virtual bool is_listed() const { return true; }

 private:
  std::string name_;
};

// One kernel of an executable image. The devices given are compatible, and of its context.
class kernel_code {
 public:
  virtual ~kernel_code() = default;

  virtual std::string attributes() const = 0;
  virtual std::uint64_t number(abi::device& device, abi::kernel_fact fact) const = 0;

  // A kernel that takes parameters can be launched as a sycl::kernel: by its signature, or else
  // with the closure of "backend/arguments.hpp". The others throw errc::invalid from
  // `parameter_count`.
  virtual bool takes_parameters() const = 0;
  virtual std::uint32_t parameter_count() const = 0;
  // A null device stands for any. This one may be incompatible.
  virtual const kernel_signature* signature(const abi::device* /*device*/) const { return nullptr; }

  // Lives as long as this object.
  virtual backend::kernel& loaded_on(abi::device& device) const = 0;
};

class device_image : public abi::object {
 public:
  virtual std::span<const ref<kernel_id>> kernels() const = 0;
  virtual kernel_id* find_by_name(std::string_view /*name*/) const { return nullptr; }

  // The image in a later state, which may be itself. Throws errc::build.
  virtual ref<device_image> translate(context& owner, std::span<abi::device* const> devices,
                                      abi::bundle_state result) = 0;

  // `id` is one of its kernels. The arguments and the image outlive the result.
  virtual std::unique_ptr<kernel_code> open(context& /*owner*/, const kernel_id& /*id*/,
                                            const constant_values& /*values*/) const {
    return nullptr;
  }

  // A null `id` stands for any specialisation constant.
  virtual bool uses_constant(const void* /*id*/) const { return false; }
};

}  // namespace spoke::runtime
