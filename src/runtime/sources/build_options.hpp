// Reads the options of a build as people type them.
#pragma once

#include <string>
#include <vector>

#include <sycl/abi/sources.hpp>

namespace spoke::runtime {

struct build_options {
  std::vector<std::string> for_compiler;
  std::vector<std::string> include_folders;
  std::string notes;  // for the log: what was ignored
};

// Each of `given` may hold several options. Throws errc::invalid for one that the language lacks.
build_options read_build_options(abi::source_language language, abi::list<abi::text> given);

}  // namespace spoke::runtime
