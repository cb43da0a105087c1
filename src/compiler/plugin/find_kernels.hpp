// Reads what the headers and the front-end plugin say of each kernel.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class CallBase;
class Function;
class Module;
}  // namespace llvm

namespace spoke::plugin {

struct kernel {
  llvm::CallBase* marker = nullptr;  // the call to __spoke_kernel
  llvm::Function* host_entry = nullptr;
  llvm::Function* device_entry = nullptr;  // once it is cloned
  std::string source_name;
  std::uint32_t closure_size = 0;
  std::uint32_t closure_alignment = 1;
  std::uint32_t required_sub_group_size = 0;
  std::array<std::uint32_t, 3> required_local_size{};  // by axis
};

// Lists the kernels in the order of the module.
// Leaves: no kernel attribute among the module's annotations, where it would keep code alive.
std::vector<kernel> find_kernels(llvm::Module& host);

}  // namespace spoke::plugin
