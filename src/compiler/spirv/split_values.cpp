// Drivers vectorise across work-items, or have scalar lanes, so scalars cost no speed.
#include <map>

#include "compiler/jit/pass_runner.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"

namespace spoke::spirv {
namespace {

using llvm::Value;
using path = std::vector<unsigned>;

// Computes the innermost members of structs and arrays without building the whole.
class member_finder {
 public:
  Value* find(Value* whole, const path& indices) {
    if (indices.empty()) return whole;
    Value*& known = members_[{whole, indices}];
    if (known == nullptr) known = compute(whole, indices, known);
    return known;
  }

  void split(llvm::StoreInst& store, llvm::Type* type, path indices = {}) {
    if (type->isAggregateType()) {
      indices.push_back(0);
      for (; llvm::Type* member = llvm::ExtractValueInst::getIndexedType(type, indices.back());
           ++indices.back())
        split(store, member, indices);
      return;
    }
    llvm::IRBuilder<> builder(&store);
    const auto [address, alignment] = locate(builder, store, indices);
    builder.CreateAlignedStore(find(store.getValueOperand(), indices), address, alignment,
                               store.isVolatile());
  }

 private:
  static std::pair<Value*, llvm::Align> locate(llvm::IRBuilderBase& builder,
                                               llvm::Instruction& access, const path& indices) {
    llvm::SmallVector<Value*> steps = {builder.getInt32(0)};
    for (const unsigned index : indices) steps.push_back(builder.getInt32(index));
    const std::int64_t offset =
        access.getDataLayout().getIndexedOffsetInType(getLoadStoreType(&access), steps);
    return {builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(offset)),
            commonAlignment(getLoadStoreAlignment(&access), offset)};
  }

  // A phi is put in `early` before its operands are looked for, as they may lead back to it.
  Value* compute(Value* whole, const path& indices, Value*& early) {
    if (auto* constant = llvm::dyn_cast<llvm::Constant>(whole)) {
      for (const unsigned index : indices) constant = constant->getAggregateElement(index);
      return constant;
    }
    if (auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(whole)) {
      const auto [given, rest] = std::ranges::mismatch(insert->getIndices(), indices);
      return given == insert->idx_end()
                 ? find(insert->getInsertedValueOperand(), {rest, indices.end()})
                 : find(insert->getAggregateOperand(), indices);
    }
    if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(whole)) {
      path longer = extract->getIndices();
      llvm::append_range(longer, indices);
      return find(extract->getAggregateOperand(), longer);
    }
    if (auto* freeze = llvm::dyn_cast<llvm::FreezeInst>(whole))
      return find(freeze->getOperand(0), indices);

    auto* instruction = llvm::cast<llvm::Instruction>(whole);
    llvm::Type* type = llvm::ExtractValueInst::getIndexedType(whole->getType(), indices);
    llvm::IRBuilder<> builder(instruction);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(whole)) {
      llvm::PHINode* member = builder.CreatePHI(type, phi->getNumIncomingValues());
      early = member;
      for (const auto [value, block] : llvm::zip(phi->incoming_values(), phi->blocks()))
        member->addIncoming(find(value, indices), block);
      return member;
    }
    if (auto* select = llvm::dyn_cast<llvm::SelectInst>(whole)) {
      Value* if_true = find(select->getTrueValue(), indices);
      return builder.CreateSelect(select->getCondition(), if_true,
                                  find(select->getFalseValue(), indices));
    }
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(whole)) {
      const auto [address, alignment] = locate(builder, *load, indices);
      return builder.CreateAlignedLoad(type, address, alignment);
    }
    builder.SetInsertPoint(instruction->getNextNode());
    return builder.CreateExtractValue(whole, indices);
  }

  std::map<std::pair<Value*, path>, Value*> members_;
};

void split_aggregates(llvm::Function& entry) {
  member_finder members;
  llvm::SmallVector<std::pair<llvm::Instruction*, llvm::WeakTrackingVH>> replacements;
  for (llvm::Instruction* instruction : instructions_of(entry)) {
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction);
        store && store->getValueOperand()->getType()->isAggregateType()) {
      members.split(*store, store->getValueOperand()->getType());
      store->eraseFromParent();
    } else if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(instruction);
               extract && !extract->getType()->isAggregateType()) {
      replacements.emplace_back(
          extract, members.find(extract->getAggregateOperand(), extract->getIndices()));
    } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction);
               load && load->getType()->isAggregateType() && load->isVolatile()) {
      load->setVolatile(false);  // or it would outlive its members
    }
  }
  for (const auto& [instruction, value] : replacements) replace(*instruction, value);
}

// Through an integer, so that `expand_vector_cast` takes both halves.
void split_cast(llvm::BitCastInst& cast) {
  if (cast.getSrcTy()->isVectorTy() && cast.getDestTy()->isVectorTy() &&
      cast.getSrcTy()->getScalarSizeInBits() != cast.getDestTy()->getScalarSizeInBits()) {
    auto* whole = new llvm::BitCastInst(
        cast.getOperand(0),
        llvm::Type::getIntNTy(cast.getContext(), cast.getSrcTy()->getPrimitiveSizeInBits()), "",
        cast.getIterator());
    cast.setOperand(0, whole);
    expand_vector_cast(*whole);
  }
  expand_vector_cast(cast);
}

}  // namespace

void split_values(kernel_module& kernel) {
  split_aggregates(*kernel.entry);
  for (llvm::Instruction* instruction : instructions_of(*kernel.entry))
    if (auto* cast = llvm::dyn_cast<llvm::BitCastInst>(instruction)) split_cast(*cast);
  run_llvm_passes(
      kernel, "function(adce,scalarizer<load-store;variable-insert-extract>,instsimplify,adce)");
}

}  // namespace spoke::spirv
