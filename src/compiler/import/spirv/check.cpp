// What a SPIR-V module must pass before anything else reads it.
#include <cstring>

#include <llvm/ADT/DenseSet.h>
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

// Parts of the validator's complaints about what common compilers write, and drivers take.
constexpr auto tolerated_faults = std::to_array<std::string_view>({
    "before its dominator", "multiple times", "does not match block's predecessor count"});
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

// Compilers often write it wrongly, and nothing uses it.
std::vector<word> without_debug_information(const std::vector<word>& module) {
  std::vector<word> kept(module.begin(), module.begin() + header_words);
  llvm::DenseSet<std::uint64_t> dropped;
  for (const instruction& each : instructions_in(module)) {
    if (each.code == spv::OpExtInstImport) {
      const std::string set = each.text_at(1);
      if (llvm::StringRef(set).contains_insensitive("debug") || set.starts_with("NonSemantic."))
        dropped.insert(each[0]);
    }
    const bool is_for_debugging =
        each.code == spv::OpLine || each.code == spv::OpNoLine ||
        (each.code == spv::OpExtInstImport && dropped.contains(each[0])) ||
        (each.code == spv::OpExtInst && dropped.contains(each[2]));
    if (!is_for_debugging) kept.insert(kept.end(), each.operands.begin() - 1, each.operands.end());
  }
  return kept;
}

// After a fault that is tolerated, the rest is left to the reader and to LLVM's verifier.
void validate(const std::vector<word>& module) {
  const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(
      spvContextCreate(SPV_ENV_UNIVERSAL_1_6), spvContextDestroy);
  spv_diagnostic diagnostic = nullptr;
  if (spvValidateBinary(context.get(), module.data(), module.size(), &diagnostic) == SPV_SUCCESS)
    return;
  const std::string fault = diagnostic != nullptr ? diagnostic->error : "it does not validate";
  spvDiagnosticDestroy(diagnostic);

  const auto mentions = [&](std::string_view part) {
    return fault.find(part) != std::string::npos;
  };
  const bool has_odd_widths = llvm::any_of(instructions_in(module), [](const instruction& each) {
    return each.code == spv::OpCapability &&
           each[0] == spv::CapabilityArbitraryPrecisionIntegersINTEL;
  });
  if (llvm::any_of(tolerated_faults, mentions) || (has_odd_widths && mentions("for OpTypeInt")))
    return;
  fail(error_kind::build, "the SPIR-V module is invalid, or {}: {}",
       mentions("have not been defined") ? "truncated" : "corrupt", trim(fault));
}

}  // namespace

std::vector<word> checked_spirv(std::string_view code) {
  const std::vector<word> given = words_of(code);
  check_environment(instructions_in(given));
  std::vector<word> module = without_debug_information(given);
  validate(module);
  return module;
}

}  // namespace spoke::importer
