// What one translation unit has for devices.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class CallBase;
class Constant;
class Function;
class GlobalVariable;
}  // namespace llvm

namespace spoke::plugin {

// Of a function and all that it reaches.
struct requirements {
  std::uint64_t aspects = 0;
  std::vector<std::uint32_t> imports;  // both hold positions in the lists of `device_code`
  std::vector<std::uint32_t> constants;
};

// A function at which device code starts.
struct device_root {
  llvm::Function* host_entry = nullptr;    // as clang made it, in either parse
  llvm::Function* device_entry = nullptr;  // once it is cloned
  std::string source_name;
  requirements needs;
};

struct kernel : device_root {
  llvm::CallBase* marker = nullptr;  // the call to __spoke_kernel
  llvm::Constant* name_tag = nullptr;
  std::uint32_t closure_size = 0;
  std::uint32_t closure_alignment = 1;
  std::uint32_t required_sub_group_size = 0;
  std::array<std::uint32_t, 3> required_local_size{};  // by axis
  std::uint32_t required_dimensions = 0;
  std::uint8_t launch_dimensions = 0;
  std::uint8_t launch_kind = 0;
  std::string attributes;
  std::string identity;  // both are empty unless the file is parsed twice
  std::string captures;
};

struct exported_function : device_root {
  std::string symbol;     // of `host_entry`, or of an alias of it
  std::string violation;  // if there is one, `device_entry` is null again
};

struct specialization_constant {
  llvm::Constant* id;
  llvm::GlobalVariable* placeholder;  // until the code is cloned
  std::uint64_t size;
};

struct device_code {
  std::vector<kernel> kernels;
  std::vector<exported_function> exports;
  std::vector<std::string> imports;
  std::vector<specialization_constant> constants;

  // The kernels, then the exports that have no violation.
  std::vector<device_root*> roots() {
    std::vector<device_root*> all;
    all.reserve(kernels.size() + exports.size());
    for (kernel& each : kernels) all.push_back(&each);
    for (exported_function& each : exports)
      if (each.violation.empty()) all.push_back(&each);
    return all;
  }
};

}  // namespace spoke::plugin
