// The kernels of this folder, and the SPIR-V that the build makes from them.
#pragma once

#include <cstdlib>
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

inline std::string kernel_source(const std::string& file) {
  return contents_of(KERNELS "/" + file);
}
inline std::string made_module(const std::string& file) { return contents_of(MODULES "/" + file); }

// Empty if scripts/install-test-drivers could not install it. Then no SPIR-V was made from OpenCL
// C.
inline const std::string translator = TRANSLATOR;

inline void read_spirv_with(const std::string& choice) {
  setenv("SPOKE_SPIRV_TRANSLATOR", choice.c_str(), 1);
}

// Adding a variable moves the environment, which a driver's threads may be reading by then.
inline const bool has_room_for_the_choice = (read_spirv_with(""), true);

}  // namespace test
