// What a command group says about its kernel beyond the launch: a bundle, the values of
// specialisation constants, or a kernel object with its arguments.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "runtime/bundles/bundle.hpp"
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

  kernel_setup(const lane& target, const lane* secondary) : lane_(target), secondary_(secondary) {}

  void use_bundle(bundle& chosen);
  constant_values& own_values();  // throws if there is a bundle

  // Throws if there is a bundle without this kernel for that lane's device.
  const constant_values& values_for(const abi::kernel& entry, const lane& target) const;

  void set_argument(int index, const abi::argument& given);
  void set_kernel(kernel& chosen, const abi::launch& shape, const std::size_t (&offset)[3]);
  kernel* kernel_object() const { return kernel_.get(); }

  // Both need a kernel object. `closure` is a copy of what `pack` gave.
  packed_arguments pack() const;
  device_work prepare(std::span<const std::byte> closure, std::size_t local_memory_bytes) const;

 private:
  struct argument {
    abi::argument given;
    std::string value;
  };

  const lane& lane_;
  const lane* secondary_;
  ref<bundle> bundle_;
  constant_values values_;

  ref<kernel> kernel_;
  abi::launch shape_;
  extent offset_{};
  std::map<std::uint32_t, argument> arguments_;
};

}  // namespace spoke::runtime
