// Compilers often write debug information and hints wrongly, or in forms that are newer than the
// validator and the translator. Nothing here needs them. This also mends their known slips.
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "compiler/import/spirv/binary.hpp"

namespace spoke::importer {
namespace {

constexpr std::size_t id_bound_position = 3;

// These allow only decorations. SPIR-V's older headers lack them.
enum hint_capability : word {
  global_variable_decorations = 6146,
  fp_max_error = 6169,
  global_variable_host_access = 6187,
  cache_controls = 6441
};

constexpr auto hint_extensions = std::to_array<std::string_view>(
    {"SPV_INTEL_global_variable_decorations", "SPV_INTEL_fp_max_error",
     "SPV_INTEL_global_variable_host_access", "SPV_INTEL_cache_controls"});

// Of the decorations that extensions add, only those on overflow matter.
bool is_hint(word decoration) { return decoration > spv::DecorationNoUnsignedWrap; }

class tidier {
 public:
  explicit tidier(llvm::ArrayRef<word> module) : kept_(module.take_front(header_words)) {
    for (const instruction& each : instructions_in(module))
      if (!is_dropped(each)) keep(each);
  }

  std::vector<word> result() && { return std::move(kept_); }

 private:
  bool is_dropped(const instruction& each) {
    switch (each.code) {
      case spv::OpLine:
      case spv::OpNoLine:
      case spv::OpAliasDomainDeclINTEL:
      case spv::OpAliasScopeDeclINTEL:
      case spv::OpAliasScopeListDeclINTEL:
      case spv::OpLoopControlINTEL:
      case spv::OpLoopMerge:
      case spv::OpSelectionMerge:
        return true;
      case spv::OpCapability:
        return llvm::is_contained({global_variable_decorations, fp_max_error,
                                   global_variable_host_access, cache_controls},
                                  each[0]);
      case spv::OpExtension:  // a translator refuses one that it does not know
        return llvm::is_contained(hint_extensions, each.text_at(0));
      case spv::OpDecorate:
      case spv::OpDecorateId:
      case spv::OpDecorateString:
        return is_hint(each[1]);
      case spv::OpMemberDecorate:
      case spv::OpMemberDecorateString:
        return is_hint(each[2]);
      case spv::OpExtInstImport:
        if (const std::string set = each.text_at(1);
            llvm::StringRef(set).contains_insensitive("debug") || set.starts_with("NonSemantic."))
          dropped_sets_.insert(each[0]);
        return dropped_sets_.contains(each[0]);
      case spv::OpExtInst:
        return dropped_sets_.contains(each[2]);
      default:
        return false;
    }
  }

  void keep(const instruction& each) {
    if (each.code == spv::OpTypeInt && each[1] == 32) index_types_.insert(each[0]);
    // Clang picks a struct's first field with a null integer, which only newer validators take.
    if (each.code == spv::OpConstantNull && index_types_.contains(each[0]))
      add(spv::OpConstant, {each[0], each[1], 0});

    else if (each.code == spv::OpSpecConstantOp && each.operands.size() == 5 &&
             (each[2] == spv::OpPtrAccessChain || each[2] == spv::OpInBoundsPtrAccessChain))
      add_step_by_result_type(each);
    else if (each.code == spv::OpLoad || each.code == spv::OpCopyMemorySized)
      add_without_alias_lists(each, 3);
    else if (each.code == spv::OpStore || each.code == spv::OpCopyMemory)
      add_without_alias_lists(each, 2);
    else
      add(each.code, each.operands);
  }

  // The translator counts a constant address's offset in bytes, and forgets to cast the pointer.
  void add_step_by_result_type(const instruction& step) {
    const word cast = kept_[id_bound_position]++;
    add(step.code, {step[0], cast, spv::OpBitcast, step[3]});
    add(step.code, {step[0], step[1], step[2], cast, step[4]});
  }

  // The operands for a mask's bits follow it, lowest bit first.
  void add_without_alias_lists(const instruction& access, std::size_t mask_position) {
    constexpr word lists = word{spv::MemoryAccessAliasScopeINTELMaskMask} |
                           word{spv::MemoryAccessNoAliasINTELMaskMask};
    llvm::SmallVector<word> operands(access.operands);
    if (mask_position < operands.size()) {
      const word mask = operands[mask_position];
      const std::size_t first =
          mask_position + ((mask & spv::MemoryAccessAlignedMask) != 0 ? 2 : 1);
      const std::size_t end = first + llvm::popcount(mask & lists);
      if (end <= operands.size()) {
        operands[mask_position] &= ~lists;
        operands.erase(operands.begin() + first, operands.begin() + end);
      }
    }
    add(access.code, operands);
  }

  void add(spv::Op code, llvm::ArrayRef<word> operands) {
    kept_.push_back((operands.size() + 1) << spv::WordCountShift | code);
    llvm::append_range(kept_, operands);
  }

  std::vector<word> kept_;
  llvm::DenseSet<std::uint64_t> dropped_sets_;
  llvm::DenseSet<std::uint64_t> index_types_;
};

}  // namespace

std::vector<word> without_hints(llvm::ArrayRef<word> module) { return tidier(module).result(); }

}  // namespace spoke::importer
