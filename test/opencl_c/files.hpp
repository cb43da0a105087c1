// The kernels of this folder, and the SPIR-V that the build makes from them.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>

#include "support/files.hpp"

namespace test {

inline std::string contents_of(const std::string& path) {
  std::optional<std::string> bytes = spoke::read_file(path);
  if (!bytes) throw std::runtime_error("cannot read " + path);
  return *bytes;
}

// Found from the program, so that scripts/pack can carry them to another machine.
inline const std::string modules =
    std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../opencl_c";
inline const std::string kernels = modules + "/kernels";

inline std::string kernel_source(const std::string& file) {
  return contents_of(kernels + "/" + file);
}
inline std::string made_module(const std::string& file) {
  return contents_of(modules + "/" + file);
}

// Empty if scripts/install-test-drivers could not install it. Then no SPIR-V was made from OpenCL
// C. Where the tests were packed for another machine, Spoke's own reader stands in for it.
inline const std::string translator =
    std::string(TRANSLATOR).empty() || std::filesystem::exists(TRANSLATOR) ? TRANSLATOR : "none";

inline void read_spirv_with(const std::string& choice) {
  setenv("SPOKE_SPIRV_TRANSLATOR", choice.c_str(), 1);
}

// Adding a variable moves the environment, which a driver's threads may be reading by then.
inline const bool has_room_for_the_choice = (read_spirv_with(""), true);

}  // namespace test
