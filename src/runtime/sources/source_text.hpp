// What a program hands over to be compiled.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <sycl/abi/sources.hpp>

namespace spoke::runtime {

// For source code with its include files.
inline constexpr std::size_t source_byte_limit = std::size_t{16} << 20U;

struct named_text {
  std::string name;
  std::string contents;
};

struct source_text {
  abi::source_language language = abi::source_language::opencl;
  std::string code;
  std::vector<named_text> includes;
};

inline std::string_view view_of(abi::text text) { return {text.first, text.count}; }

inline const char* name_of(abi::source_language language) {
  constexpr const char* names[] = {"OpenCL C source", "SPIR-V module", "SYCL source", "LLVM IR"};
  return names[static_cast<std::size_t>(language)];
}

inline bool is_compiled_by_clang(abi::source_language language) {
  return language == abi::source_language::opencl || language == abi::source_language::sycl;
}

}  // namespace spoke::runtime
