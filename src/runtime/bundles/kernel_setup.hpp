// What a command group says about its kernel beyond the launch: a bundle, the values of
// specialisation constants, or a kernel object with its arguments.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/bundles/bundle.hpp"
#include "runtime/bundles/kernel_signature.hpp"
#include "runtime/lane.hpp"

namespace spoke::runtime {

class kernel_setup {
 public:
  // The place of a pointer in the closure that must become an accessor's address.
  struct buffer_argument {
    std::size_t offset;
    const abi::object* accessor;
  };

  struct packed_arguments {
    std::vector<std::byte> closure;
    std::vector<buffer_argument> buffers;
    std::size_t local_memory_bytes = 0;
  };

  // `arena` keeps the arguments, and frees them all at once.
  kernel_setup(const lane& target, const lane* secondary, std::pmr::memory_resource& arena)
      : lane_(target), secondary_(secondary), arguments_(&arena) {}

  void use_bundle(bundle& chosen);
  constant_values& own_values();  // throws if there is a bundle

  // Throws if there is a bundle without this kernel for that lane's device.
  const constant_values& values_for(const abi::kernel& entry, const lane& target) const;

  void set_argument(int index, const abi::argument& given);
  void set_kernel(kernel& chosen, const abi::launch& shape, const std::size_t (&offset)[3]);
  kernel* kernel_object() const { return kernel_.get(); }

  std::span<const indexed_argument> arguments() const { return arguments_; }

  // Null unless the kernel object is of Spoke's own form. Then `bind` fills its closure.
  const kernel_signature* signature() const { return signature_; }
  abi::launch bind(std::byte* closure) const;

  // Both need a native kernel object. `closure` is a copy of what `pack` gave.
  packed_arguments pack() const;
  device_work prepare(std::span<const std::byte> closure, std::size_t local_memory_bytes) const;

 private:
  const lane& lane_;
  const lane* secondary_;
  ref<bundle> bundle_;
  constant_values values_;

  ref<kernel> kernel_;
  const kernel_signature* signature_ = nullptr;
  abi::launch shape_;
  extent offset_{};
  std::pmr::vector<indexed_argument> arguments_;  // sorted
};

}  // namespace spoke::runtime
