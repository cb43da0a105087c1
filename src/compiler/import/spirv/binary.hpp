// SPIR-V as words and instructions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

namespace spoke::importer {

using word = std::uint32_t;

inline constexpr std::size_t header_words = 5;

struct instruction {
  word operator[](std::size_t index) const;  // throws if there is no such operand
  instruction from(std::size_t first) const;
  std::string text_at(std::size_t first) const;
  std::string name() const;  // without "Op"

  spv::Op code;
  llvm::ArrayRef<word> operands;
};

// They refer to `module`, which has a header. Throws if the last one is cut short.
std::vector<instruction> instructions_in(llvm::ArrayRef<word> module);

// A number's name in the specification, or else its digits.
std::string capability_name(word capability);
std::string builtin_variable_name(word variable);
std::string opencl_function_name(word function);

// Drops debug information, and the hints that extensions add.
std::vector<word> without_hints(llvm::ArrayRef<word> module);

struct checked_module {
  std::vector<word> words;  // in the host's byte order, and without hints

  // The first rule that it breaks, or empty. Common compilers break some that do no harm, and
  // drivers let them.
  std::string fault;
};

// Throws, and says what is wrong, unless it is an undamaged module of kernels that Spoke has the
// capabilities for.
checked_module checked_spirv(std::string_view code);

}  // namespace spoke::importer
