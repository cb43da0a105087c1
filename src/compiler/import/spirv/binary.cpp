#include "compiler/import/spirv/binary.hpp"

#include <spirv-tools/libspirv.h>

#include "support/error.hpp"

namespace spoke::importer {
namespace {

struct named_number {
  word number;
  const char* name;
};

// The build lists these from SPIR-V's headers.
constexpr named_number capabilities[] = {
#include "capabilities.inc"
};
constexpr named_number builtin_variables[] = {
#include "builtin_variables.inc"
};
constexpr named_number opencl_functions[] = {
#include "opencl_functions.inc"
};

std::string name_in(llvm::ArrayRef<named_number> table, word number) {
  const auto* found = std::ranges::find(table, number, &named_number::number);
  return found != table.end() ? found->name : std::to_string(number);
}

}  // namespace

word instruction::operator[](std::size_t index) const {
  if (index >= operands.size())
    fail(error_kind::build, "the SPIR-V module is corrupt: an Op{} lacks an operand", name());
  return operands[index];
}

instruction instruction::from(std::size_t first) const {
  return {code, operands.drop_front(std::min(first, operands.size()))};
}

std::string instruction::text_at(std::size_t first) const {
  const llvm::ArrayRef<word> rest = from(first).operands;
  const std::string_view bytes(reinterpret_cast<const char*>(rest.data()), rest.size() * 4);
  return std::string(bytes.substr(0, bytes.find('\0')));
}

std::string instruction::name() const { return spvOpcodeString(code); }

std::vector<instruction> instructions_in(llvm::ArrayRef<word> module) {
  std::vector<instruction> all;
  for (std::size_t at = header_words; at < module.size();) {
    const std::size_t length = module[at] >> spv::WordCountShift;
    if (length == 0)
      fail(error_kind::build, "the SPIR-V module is corrupt: the instruction at byte {} is empty",
           at * 4);
    if (length > module.size() - at)
      fail(
          error_kind::build,
          "the SPIR-V module is truncated or corrupt: the instruction at byte {} runs past its end",
          at * 4);
    all.push_back(
        {static_cast<spv::Op>(module[at] & spv::OpCodeMask), module.slice(at + 1, length - 1)});
    at += length;
  }
  return all;
}

std::string capability_name(word capability) { return name_in(capabilities, capability); }
std::string builtin_variable_name(word variable) { return name_in(builtin_variables, variable); }
std::string opencl_function_name(word function) { return name_in(opencl_functions, function); }

}  // namespace spoke::importer
