// Barriers, and the functions of work-groups and sub-groups.
#include "compiler/import/builtins/builtin_call.hpp"

namespace spoke::importer {
namespace {

using abi::operation;
using abi::scope;

// A function of a group, in terms that OpenCL C and SPIR-V share.
class group_function {
 public:
  group_function(builtin_call& call, scope group, unsigned first_operand)
      : call_(call), group_(group), first_(first_operand) {}

  // Takes OpenCL C's name without its "work_group_" or "sub_group_".
  Value* lower(llvm::StringRef name) {
    if (name.consume_front("reduce_")) return fold(builtin::reduce, name);
    if (name.consume_front("scan_inclusive_")) return fold(builtin::inclusive_scan, name);
    if (name.consume_front("scan_exclusive_")) return fold(builtin::exclusive_scan, name);
    if (name == "all" || name == "any")
      return call_.truth(vote(call_.CreateIsNotNull(operand(0)), name == "all"));
    if (name == "broadcast") return broadcast(operand(0), source_of_broadcast());
    if (group_ != scope::sub_group) return nullptr;

    if (name == "broadcast_first") return broadcast(operand(0), call_.getInt32(0));
    if (name == "elect") return call_.truth(call_.CreateIsNull(own_id()));
    if (name == "all_equal") return all_equal();
    if (name == "ballot") return as_ballot(call_, ballot(call_.CreateIsNotNull(operand(0))));
    if (name == "inverse_ballot") return bit_of_ballot(own_id());
    if (name == "ballot_bit_extract") return bit_of_ballot(index(1));
    if (name == "shuffle") return shuffle(operand(0), index(1));
    if (name == "shuffle_xor") return shuffle(operand(0), call_.CreateXor(own_id(), index(1)));
    if (name == "shuffle_down") return shift(llvm::Instruction::Add);
    if (name == "shuffle_up") return shift(llvm::Instruction::Sub);
    if (name.starts_with("block_read")) return block_read();
    return name.starts_with("block_write") ? block_write() : nullptr;
  }

  Value* fold(builtin which, llvm::StringRef operation_name) {
    const bool is_logical = operation_name.consume_front("logical_");
    const std::optional<operation> combining = operation_named(operation_name, call_);
    if (!combining || combining == operation::exchange) return nullptr;
    call_.is_unsigned = combining != operation::min && combining != operation::max;
    return call_.by_lanes(call_.type, operand(0), [&](const values& lane, unsigned) {
      Value* result =
          fold_scalar(which, is_logical ? call_.CreateIsNotNull(lane[0]) : lane[0], *combining);
      return call_.convert(result, lane[0]->getType());
    });
  }

 private:
  Value* operand(unsigned position) { return call_.argument(first_ + position); }
  unsigned operand_count() { return call_.original.arg_size() - first_; }
  Value* index(unsigned position) { return call_.convert(operand(position), call_.getInt32Ty()); }
  Value* own_id() { return call_builtin(call_, builtin::sub_group_local_id, call_.getInt32Ty()); }
  Value* width() { return call_builtin(call_, builtin::sub_group_max_size, call_.getInt32Ty()); }

  Value* fold_scalar(builtin which, Value* value, operation combining) {
    llvm::Type* type = value->getType();
    llvm::Type* wide = type->getScalarSizeInBits() >= 32 ? type
                       : type->isHalfTy()                ? call_.getFloatTy()
                                                         : call_.getInt32Ty();
    Value* result = call_builtin(
        call_, which, wide,
        {enumerator(call_, group_), call_.convert(value, wide), enumerator(call_, combining)});
    // The first member of an exclusive scan got the identity of the wider type.
    if (wide != type && which == builtin::exclusive_scan)
      result = combine(call_, combining, result, call_.convert(identity_of(combining, type), wide));
    return call_.convert(result, type);
  }

  Value* ballot(Value* predicate) {
    llvm::CallInst* bits = call_builtin(call_, builtin::ballot, call_.getInt64Ty(), predicate);
    bits->addParamAttr(0, llvm::Attribute::ZExt);
    return bits;
  }

  Value* bit_of_ballot(Value* member) {
    Value* word = call_.CreateExtractElement(operand(0), call_.CreateLShr(member, 5));
    Value* bit = call_.CreateLShr(word, call_.CreateAnd(member, 31));
    return call_.truth(call_.CreateTrunc(bit, call_.getInt1Ty()));
  }

  Value* vote(Value* predicate, bool needs_all) {
    if (group_ == scope::sub_group) {
      Value* found = ballot(needs_all ? call_.CreateNot(predicate) : predicate);
      return needs_all ? call_.CreateIsNull(found) : call_.CreateIsNotNull(found);
    }
    call_.is_unsigned = true;
    return fold_scalar(builtin::reduce, predicate,
                       needs_all ? operation::bit_and : operation::bit_or);
  }

  Value* all_equal() {
    Value* own = operand(0);
    Value* first = broadcast(own, call_.getInt32(0));
    Value* is_same = own->getType()->isFPOrFPVectorTy() ? call_.CreateFCmpOEQ(own, first)
                                                        : call_.CreateICmpEQ(own, first);
    return own->getType()->isVectorTy() ? nullptr : call_.truth(vote(is_same, true));
  }

  // Passes each element of `value` through `move` as an i32 or an i64.
  Value* move_bits(Value* value, llvm::function_ref<Value*(Value*)> move) {
    return call_.by_lanes(value->getType(), value, [&](const values& lane, unsigned) {
      llvm::Type* type = lane[0]->getType();
      const unsigned bits = type->isPointerTy() ? 64 : type->getScalarSizeInBits();
      if (bits == 0 || bits > 64) call_.refuse("with a type that it does not take");
      Value* integer = call_.CreateBitOrPointerCast(lane[0], call_.getIntNTy(bits));
      Value* moved = move(call_.CreateZExt(integer, call_.getIntNTy(bits <= 32 ? 32 : 64)));
      return call_.CreateBitOrPointerCast(call_.CreateTrunc(moved, integer->getType()), type);
    });
  }

  // The member's id comes as one number for each axis, or as a vector of them.
  Value* source_of_broadcast() {
    values ids = call_.arguments(first_ + 1);
    if (Value* vector = ids[0]; vector->getType()->isVectorTy()) {
      ids.clear();
      for (unsigned axis = 0; axis < lanes_of(vector->getType()); ++axis)
        ids.push_back(call_.CreateExtractElement(vector, axis));
    }
    Value* linear = call_.convert(ids.pop_back_val(), call_.getInt64Ty());
    while (!ids.empty()) {
      Value* id = call_.convert(ids.pop_back_val(), call_.getInt64Ty());
      Value* size =
          call_builtin(call_, builtin::local_size, call_.getInt64Ty(), call_.getInt32(ids.size()));
      linear = call_.CreateAdd(call_.CreateMul(linear, size), id);
    }
    return call_.CreateTrunc(linear, call_.getInt32Ty());
  }

  Value* broadcast(Value* value, Value* source) {
    return move_bits(value, [&](Value* bits) {
      return call_builtin(call_, builtin::broadcast, bits->getType(),
                          {enumerator(call_, group_), bits, source});
    });
  }

  Value* shuffle(Value* value, Value* source) {
    return move_bits(value, [&](Value* bits) {
      return call_builtin(call_, builtin::shuffle, bits->getType(), {bits, source});
    });
  }

  // Intel's form has a second value, which stands for the sub-group that comes next or before.
  Value* shift(llvm::Instruction::BinaryOps direction) {
    Value* distance = index(operand_count() - 1);
    Value* source = call_.CreateBinOp(direction, own_id(), distance);
    if (operand_count() < 3) return shuffle(operand(0), source);
    const bool is_down = direction == llvm::Instruction::Add;
    Value* wrapped = call_.CreateURem(source, width());
    Value* inside = shuffle(operand(is_down ? 0 : 1), wrapped);
    if (operand(0) == operand(1)) return inside;
    Value* outside = shuffle(operand(is_down ? 1 : 0), wrapped);
    return call_.CreateSelect(call_.CreateICmpEQ(source, wrapped), inside, outside);
  }

  Value* block_address(llvm::Type* element, unsigned lane) {
    Value* row = call_.CreateMul(width(), call_.getInt32(lane));
    return call_.CreateInBoundsGEP(element, operand(0), call_.CreateNSWAdd(own_id(), row));
  }

  Value* block_read() {
    if (operand_count() != 1) return nullptr;  // of an image
    llvm::Type* element = call_.type->getScalarType();
    return call_.by_lanes(call_.type, {}, [&](const values&, unsigned lane) {
      return call_.CreateLoad(element, block_address(element, lane));
    });
  }

  Value* block_write() {
    if (operand_count() != 2) return nullptr;
    return call_.by_lanes(operand(1)->getType(), operand(1),
                          [&](const values& data, unsigned lane) {
                            call_.CreateStore(data[0], block_address(data[0]->getType(), lane));
                            return data[0];
                          });
  }

  builtin_call& call_;
  scope group_;
  unsigned first_;
};

Value* barrier(builtin_call& call, scope group, scope memory) {
  const auto fence = [&](abi::order order) {
    if (memory > scope::work_group)
      call_builtin(call, builtin::fence, call.getVoidTy(),
                   {enumerator(call, order), enumerator(call, memory)});
  };
  fence(abi::order::release);
  call_builtin(call, builtin::barrier, call.getVoidTy(), enumerator(call, group));
  fence(abi::order::acquire);
  return call.done();
}

scope group_of_instruction(const builtin_call& call) {
  const scope group = scope_at(call, 0);
  if (group != scope::work_group && group != scope::sub_group)
    call.refuse("for a scope that is not always the work-group or always the sub-group");
  return group;
}

// "ShuffleXor" becomes "shuffle_xor".
std::string opencl_name(llvm::StringRef instruction) {
  return llvm::convertToSnakeFromCamelCase(instruction);
}

Value* lower_instruction(builtin_call& call) {
  llvm::StringRef name = call.name;
  if (name == "ControlBarrier") return barrier(call, group_of_instruction(call), scope_at(call, 1));
  if (name == "GroupWaitEvents")
    return barrier(call, group_of_instruction(call), scope::work_group);
  if (name.consume_front("Subgroup") && name.consume_back("INTEL"))
    return group_function(call, scope::sub_group, 0).lower(opencl_name(name));
  if (!name.consume_front("Group") || name == "AsyncCopy") return nullptr;
  name.consume_front("NonUniform");
  if (!operation_named(name, call))
    return group_function(call, group_of_instruction(call), 1).lower(opencl_name(name));

  static constexpr std::array kinds = {builtin::reduce, builtin::inclusive_scan,
                                       builtin::exclusive_scan};
  const std::uint64_t kind = call.constant(1).value_or(kinds.size());
  if (kind >= kinds.size()) call.refuse("for clusters, which Spoke does not support");
  return group_function(call, group_of_instruction(call), 2).fold(kinds[kind], name);
}

}  // namespace

Value* as_ballot(builtin_call& call, Value* bits) {
  return call.by_lanes(call.type, {}, [&](const values&, unsigned word) -> Value* {
    if (word >= 2) return call.getInt32(0);
    return call.CreateTrunc(call.CreateLShr(bits, word * 32), call.getInt32Ty());
  });
}

Value* lower_group_function(builtin_call& call) {
  if (is_spirv_instruction(call)) return lower_instruction(call);
  llvm::StringRef name = call.name;
  if (name == "barrier" || name == "wait_group_events")
    return barrier(call, scope::work_group, scope::work_group);
  name.consume_front("intel_");
  const scope group = name.starts_with("sub_") ? scope::sub_group : scope::work_group;
  if (!name.consume_front("sub_group_") && !name.consume_front("work_group_")) return nullptr;
  if (name == "barrier")
    return barrier(call, group, call.original.arg_size() > 1 ? scope_at(call, 1) : group);
  name.consume_front("non_uniform_");
  return group_function(call, group, 0).lower(name);
}

}  // namespace spoke::importer
