#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/jit/target.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"

namespace spoke::spirv {
namespace {

using llvm::AtomicOrdering;
using llvm::Value;
using update = llvm::AtomicRMWInst;

std::optional<spv::Op> op_for(update::BinOp operation) {
  switch (operation) {
    case update::Xchg:
      return spv::OpAtomicExchange;
    case update::Add:
      return spv::OpAtomicIAdd;
    case update::Sub:
      return spv::OpAtomicISub;
    case update::And:
      return spv::OpAtomicAnd;
    case update::Or:
      return spv::OpAtomicOr;
    case update::Xor:
      return spv::OpAtomicXor;
    case update::Max:
      return spv::OpAtomicSMax;
    case update::Min:
      return spv::OpAtomicSMin;
    case update::UMax:
      return spv::OpAtomicUMax;
    case update::UMin:
      return spv::OpAtomicUMin;
    default:
      return std::nullopt;
  }
}

class atomic_builder : llvm::IRBuilder<> {
 public:
  atomic_builder(llvm::Instruction& atomic, const spirv_features& device)
      : llvm::IRBuilder<>(&atomic), atomic_(atomic), device_(device) {}

  void lower() {
    if (auto* fence = llvm::dyn_cast<llvm::FenceInst>(&atomic_))
      return replace(atomic_, call_op(*this, spv::OpMemoryBarrier, getVoidTy(),
                                      {scope(), semantics(fence->getOrdering())}));
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&atomic_);
    address_ = atomic_.getOperand(store ? 1 : 0);
    const unsigned space = address_->getType()->getPointerAddressSpace();
    const bool is_shared = space != private_space && space != constant_space;
    if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&atomic_)) {
      lower(*exchange, is_shared);
    } else if (auto* change = llvm::dyn_cast<update>(&atomic_)) {
      replace(atomic_, is_shared ? lower(*change) : update_plainly(*change));
    } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&atomic_)) {
      if (!is_shared) return load->setAtomic(AtomicOrdering::NotAtomic);
      replace(atomic_,
              CreateBitOrPointerCast(read(load->getType(), load->getOrdering()), load->getType()));
    } else {
      if (!is_shared) return store->setAtomic(AtomicOrdering::NotAtomic);
      Value* bits = to_bits(store->getValueOperand());
      replace(atomic_, call(spv::OpAtomicStore, bits->getType(), store->getOrdering(), {bits}));
    }
  }

 private:
  Value* scope() {
    const llvm::SyncScope::ID id = getAtomicSyncScopeID(&atomic_).value_or(llvm::SyncScope::System);
    if (id == llvm::SyncScope::SingleThread ||
        id == getContext().getOrInsertSyncScopeID(group_sync_scope))
      return getInt32(spv::ScopeWorkgroup);
    return getInt32(id == llvm::SyncScope::System && device_.system_scope ? spv::ScopeCrossDevice
                                                                          : spv::ScopeDevice);
  }

  Value* semantics(AtomicOrdering order) {
    switch (order) {
      case AtomicOrdering::Acquire:
        return getInt32(spv::MemorySemanticsAcquireMask | all_memory);
      case AtomicOrdering::Release:
        return getInt32(spv::MemorySemanticsReleaseMask | all_memory);
      case AtomicOrdering::AcquireRelease:
        return getInt32(spv::MemorySemanticsAcquireReleaseMask | all_memory);
      case AtomicOrdering::SequentiallyConsistent:
        return getInt32(spv::MemorySemanticsSequentiallyConsistentMask | all_memory);
      default:
        return getInt32(spv::MemorySemanticsMaskNone);
    }
  }

  llvm::Type* bits_of(llvm::Type* type) {
    return getIntNTy(atomic_.getDataLayout().getTypeSizeInBits(type));
  }
  Value* to_bits(Value* value) { return CreateBitOrPointerCast(value, bits_of(value->getType())); }

  Value* call(spv::Op op, llvm::Type* type, AtomicOrdering order, operands rest) {
    llvm::SmallVector<Value*> arguments = {address_, scope(), semantics(order)};
    llvm::append_range(arguments, rest);
    llvm::CallInst* result =
        call_op(*this, op, op == spv::OpAtomicStore ? getVoidTy() : type, arguments);
    result->addParamAttr(0, llvm::Attribute::getWithByRefType(getContext(), type));
    return result;
  }

  Value* read(llvm::Type* type, AtomicOrdering order) {
    return call(spv::OpAtomicLoad, bits_of(type), order, {});
  }

  Value* compare_exchange(Value* expected, Value* desired, AtomicOrdering success,
                          AtomicOrdering failure) {
    return call(spv::OpAtomicCompareExchange, expected->getType(), success,
                {semantics(failure), desired, expected});
  }

  void lower(llvm::AtomicCmpXchgInst& exchange, bool is_shared) {
    Value* expected = to_bits(exchange.getCompareOperand());
    Value* desired = to_bits(exchange.getNewValOperand());
    Value* found =
        is_shared ? compare_exchange(expected, desired, exchange.getMergedOrdering(),
                                     exchange.getFailureOrdering())
                  : llvm::buildCmpXchgValue(*this, address_, expected, desired, exchange.getAlign())
                        .first;
    for (llvm::User* user : llvm::make_early_inc_range(exchange.users())) {
      auto& member = llvm::cast<llvm::ExtractValueInst>(*user);
      replace(member, member.getIndices()[0] == 0 ? CreateBitOrPointerCast(found, member.getType())
                                                  : CreateICmpEQ(found, expected));
    }
    exchange.eraseFromParent();
  }

  Value* updated(update& change, Value* old) {
    const update::BinOp operation = change.getOperation();
    if (operation != update::FMin && operation != update::FMax)
      return llvm::buildAtomicRMWValue(operation, *this, old, change.getValOperand());
    return call_opencl(*this, operation == update::FMin ? OpenCLLIB::Fmin : OpenCLLIB::Fmax,
                       old->getType(), {old, change.getValOperand()});
  }

  Value* update_plainly(update& change) {
    Value* old = CreateLoad(change.getType(), address_);
    CreateStore(updated(change, old), address_);
    return old;
  }

  Value* lower(update& change) {
    llvm::Type* type = change.getType();
    const AtomicOrdering order = change.getOrdering();
    if (const std::optional<spv::Op> op = op_for(change.getOperation()))
      return CreateBitOrPointerCast(
          call(*op, bits_of(type), order, {to_bits(change.getValOperand())}), type);
    if (change.getOperation() == update::FAdd && type->isFloatTy() && device_.float_atomic_add)
      return call(spv::OpAtomicFAddEXT, type, order, {change.getValOperand()});

    Value* first_guess = read(type, AtomicOrdering::Monotonic);
    llvm::BasicBlock* before = change.getParent();
    llvm::BasicBlock* loop = before->splitBasicBlock(&change, "retry");
    llvm::BasicBlock* after = loop->splitBasicBlock(&change, "updated");
    loop->getTerminator()->eraseFromParent();
    SetInsertPoint(loop);
    llvm::PHINode* guess = CreatePHI(bits_of(type), 2);
    Value* old = CreateBitCast(guess, type);
    Value* found =
        compare_exchange(guess, to_bits(updated(change, old)), order, AtomicOrdering::Monotonic);
    guess->addIncoming(first_guess, before);
    guess->addIncoming(found, loop);
    CreateCondBr(CreateICmpEQ(found, guess), after, loop);
    return old;
  }

  llvm::Instruction& atomic_;
  const spirv_features& device_;
  Value* address_ = nullptr;
};

}  // namespace

void lower_atomics(kernel_module& kernel) {
  llvm::SmallVector<llvm::Instruction*> atomics = instructions_of(*kernel.entry);
  llvm::erase_if(atomics, [](const llvm::Instruction* each) { return !each->isAtomic(); });
  for (llvm::Instruction* atomic : atomics)
    atomic_builder(*atomic, kernel.request.target.spirv).lower();
}

}  // namespace spoke::spirv
