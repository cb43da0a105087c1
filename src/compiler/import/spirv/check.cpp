// What a SPIR-V module must pass before anything else reads it.
#include <cstring>

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/bit.h>
#include <spirv-tools/libspirv.h>

#include "compiler/import/spirv/binary.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace spoke::importer {
namespace {

// clang-format off
constexpr auto supported_capabilities = std::to_array<llvm::StringRef>({
    "Addresses", "Linkage", "Kernel", "GenericPointer", "Vector16", "VectorAnyINTEL",
    "Int8", "Int16", "Int64", "ArbitraryPrecisionIntegersINTEL", "BitInstructions",
    "Float16Buffer", "Float16", "Float64", "DenormPreserve", "SignedZeroInfNanPreserve",
    "RoundingModeRTE", "Int64Atomics", "AtomicFloat32AddEXT", "AtomicFloat64AddEXT",
    "AtomicFloat32MinMaxEXT", "AtomicFloat64MinMaxEXT",
    "Groups", "SubgroupDispatch", "GroupNonUniform", "GroupNonUniformVote",
    "GroupNonUniformArithmetic", "GroupNonUniformBallot", "GroupNonUniformShuffle",
    "GroupNonUniformShuffleRelative", "GroupUniformArithmeticKHR", "SubgroupShuffleINTEL",
    "SubgroupBufferBlockIOINTEL", "VariableLengthArrayINTEL", "USMStorageClassesINTEL",
    // These add only hints.
    "ExpectAssumeKHR", "OptNoneINTEL", "OptNoneEXT", "UnstructuredLoopControlsINTEL",
    "KernelAttributesINTEL", "FPFastMathModeINTEL", "MemoryAccessAliasingINTEL",
    "RuntimeAlignedAttributeINTEL", "DebugInfoModuleINTEL", "FPGAMemoryAttributesINTEL",
    "FPGAMemoryAccessesINTEL", "FPGALoopControlsINTEL", "FPGAKernelAttributesINTEL",
    "FPGABufferLocationINTEL"});
// clang-format on

std::vector<word> words_of(std::string_view code) {
  if (code.empty()) fail(error_kind::build, "the SPIR-V module is empty");
  std::vector<word> words((code.size() + 3) / 4);
  std::memcpy(words.data(), code.data(), code.size());
  if (words[0] == llvm::byteswap(word{spv::MagicNumber}))
    for (word& each : words) each = llvm::byteswap(each);
  if (words[0] != spv::MagicNumber && code.size() >= 4)
    fail(error_kind::build,
         "the module is corrupt or is not SPIR-V: it does not start with the magic number "
         "{:#010x}{}",
         spv::MagicNumber,
         code.starts_with("BC\xC0\xDE") ? ". It is LLVM bitcode"
         : code.starts_with("; SPIR-V") ? ". Assemble this text with spirv-as"
                                        : "");
  if (code.size() % 4 != 0 || words.size() <= header_words)
    fail(error_kind::build, "the SPIR-V module is truncated: it ends after {} bytes, in {}",
         code.size(), words.size() <= header_words ? "its header" : "the middle of a word");
  if (const word major = words[1] >> 16U, minor = words[1] >> 8U & 0xFFU; major != 1 || minor > 6)
    fail(error_kind::build,
         "the SPIR-V module has the unsupported version {}.{}. Spoke reads 1.0 to 1.6", major,
         minor);
  return words;
}

void check_environment(const std::vector<instruction>& all) {
  for (const instruction& each : all)
    if ((each.code == spv::OpCapability && each[0] == spv::CapabilityShader) ||
        (each.code == spv::OpEntryPoint && each[0] != spv::ExecutionModelKernel))
      fail(error_kind::build,
           "the SPIR-V module is a graphics shader, for Vulkan or OpenGL. Spoke runs modules with "
           "the Kernel capability and execution model, as OpenCL's compilers make them");
  for (const instruction& each : all) {
    if (each.code == spv::OpCapability &&
        !llvm::is_contained(supported_capabilities, capability_name(each[0])))
      fail(error_kind::build, "the SPIR-V module needs the unsupported capability {}",
           capability_name(each[0]));
    if (each.code == spv::OpMemoryModel && each[0] != spv::AddressingModelPhysical64)
      fail(error_kind::build,
           "the SPIR-V module has an unsupported addressing model. Make it for spir64, which gives "
           "Physical64");
  }
  const auto count = [&](spv::Op code) {
    return std::ranges::count(all, code, &instruction::code);
  };
  if (count(spv::OpMemoryModel) == 0 || count(spv::OpFunction) > count(spv::OpFunctionEnd))
    fail(error_kind::build, "the SPIR-V module is truncated or corrupt: it lacks {}",
         count(spv::OpMemoryModel) == 0 ? "a memory model" : "the end of a function");
}

// Throws for damage, which the validator looks for first. Returns any other fault.
std::string validate(const std::vector<word>& module) {
  const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(
      spvContextCreate(SPV_ENV_UNIVERSAL_1_6), spvContextDestroy);
  spv_diagnostic diagnostic = nullptr;
  const spv_result_t verdict =
      spvValidateBinary(context.get(), module.data(), module.size(), &diagnostic);
  if (verdict == SPV_SUCCESS) return "";
  std::string fault(diagnostic != nullptr ? trim(diagnostic->error) : "it does not validate");
  spvDiagnosticDestroy(diagnostic);

  const auto mentions = [&](std::string_view part) {
    return fault.find(part) != std::string::npos;
  };
  if (mentions("not been defined"))
    fail(error_kind::build, "the SPIR-V module is invalid, truncated or corrupt: {}", fault);
  if (verdict == SPV_ERROR_INVALID_BINARY || mentions("more than once") || mentions("ID bound"))
    fail(error_kind::build, "the SPIR-V module is invalid or corrupt: {}", fault);
  return fault;
}

}  // namespace

checked_module checked_spirv(std::string_view code) {
  checked_module module{without_hints(words_of(code)), ""};
  check_environment(instructions_in(module.words));
  module.fault = validate(module.words);
  return module;
}

}  // namespace spoke::importer
