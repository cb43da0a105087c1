#include "random_kernel.hpp"

#include <array>
#include <cstddef>
#include <random>

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/builtins.hpp"

namespace test {
namespace {

using llvm::BasicBlock;
using llvm::Value;
using spoke::builtin;
using spoke::abi::operation;
using spoke::abi::scope;

constexpr unsigned variable_count = 4;
constexpr unsigned array_length = 8;

// A `scope` here names the widest set of work-items that agree on a value, or on being here.
class generator : llvm::IRBuilder<> {
 public:
  generator(llvm::Function& kernel, unsigned seed, bool has_groups, bool uses_sub_groups)
      : llvm::IRBuilder<>(BasicBlock::Create(kernel.getContext(), "", &kernel)),
        kernel_(kernel),
        random_(seed),
        has_groups_(has_groups),
        uses_sub_groups_(uses_sub_groups) {
    std::tie(id_, items_) = linear_position(builtin::global_id, builtin::global_size);
    if (has_groups)
      std::tie(local_id_, group_size_) = linear_position(builtin::local_id, builtin::local_size);
    array_ = CreateAlloca(llvm::ArrayType::get(getInt32Ty(), array_length));
    CreateMemSet(array_, getInt8(1), std::uint64_t{array_length} * 4, llvm::Align(4));
    for (Value*& variable : variables_) variable = new_variable(pick(2) ? id_ : getInt32(pick(9)));
    const scope everyone = has_groups ? scope::work_group : scope::work_item;
    exits_.push_back({new_block(), everyone});
    statements(6, 3, everyone);
    continue_at(exits_.front().target);
    for (unsigned slot = 0; slot < variable_count; ++slot)
      CreateStore(read(variables_[slot]),
                  output(CreateAdd(id_, CreateMul(items_, getInt32(12 + slot)))));
    CreateRetVoid();
  }

 private:
  struct exit {
    BasicBlock* target;
    scope together;
  };
  struct counter {
    Value* variable;
    scope agreement;
  };

  unsigned pick(unsigned choices) { return random_() % choices; }
  BasicBlock* new_block() { return BasicBlock::Create(getContext(), "", &kernel_); }
  Value* read(Value* address) { return CreateLoad(getInt32Ty(), address); }
  Value* constant(auto enumerator) { return getInt32(static_cast<unsigned>(enumerator)); }
  Value* ask(builtin which) { return spoke::call_builtin(*this, which, getInt32Ty()); }
  Value* ask(builtin which, unsigned axis) {
    return CreateTrunc(spoke::call_builtin(*this, which, getInt64Ty(), {getInt32(axis)}),
                       getInt32Ty());
  }

  void continue_at(BasicBlock* block) {
    CreateBr(block);
    SetInsertPoint(block);
  }

  Value* new_variable(Value* initial) {
    BasicBlock& entry = kernel_.getEntryBlock();
    Value* variable = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(getInt32Ty());
    CreateStore(initial, variable);
    return variable;
  }

  std::pair<Value*, Value*> linear_position(builtin id, builtin size) {
    Value* linear = getInt32(0);
    Value* count = getInt32(1);
    for (unsigned axis = 0; axis < 3; ++axis) {
      linear = CreateNSWAdd(linear, CreateNSWMul(ask(id, axis), count));
      count = CreateNSWMul(count, ask(size, axis));
    }
    return {linear, count};
  }

  Value* field(std::size_t offset) { return CreatePtrAdd(kernel_.getArg(0), getInt64(offset)); }
  Value* word(Value* base, Value* index) {
    return CreateInBoundsGEP(getInt32Ty(), base, CreateIntCast(index, getInt64Ty(), pick(2) != 0));
  }
  Value* word_of(std::size_t offset, Value* index) {
    return word(CreateLoad(getPtrTy(), field(offset)), index);
  }
  Value* output(Value* index) { return word_of(offsetof(random_closure, output), index); }

  Value* leaf(scope agreement) {
    switch (pick(agreement == scope::work_item ? 11 : 6)) {
      case 0:
        return getInt32(
            std::array{0U, 1U, 3U, 16U, 31U, 64U, 100U, -1U, -20U, 0x7ffffff0U}[pick(10)]);
      case 1:
        return read(field(offsetof(random_closure, parameters) + std::size_t{4} * pick(4)));
      case 2:
        return read(word_of(offsetof(random_closure, same_for_all), pick(2) ? id_ : getInt32(0)));
      case 3:
        if (!has_groups_) return items_;
        return uses_sub_groups_ && agreement <= scope::sub_group ? ask(builtin::sub_group_id)
                                                                 : ask(builtin::group_id, 0);
      case 4:
      case 5:
        if (counters_.empty()) return getInt32(pick(40));
        if (const counter& loop = counters_[pick(counters_.size())]; loop.agreement >= agreement)
          return read(loop.variable);
        return getInt32(2);
      case 6:
        return id_;
      case 7:
        return has_groups_ ? ask(builtin::local_id, pick(2)) : ask(builtin::global_id, pick(2));
      default:
        return read(variables_[pick(variable_count)]);
    }
  }

  // Mostly near-linear in the id, which is what the guesses about strides are for.
  Value* input_index(scope agreement) {
    const bool from_id = agreement == scope::work_item && pick(3) != 0;
    if (from_id && pick(3) == 0)
      return CreateNSWAdd(CreateNSWMul(id_, getInt32(1 + pick(6))), getInt32(pick(3)));
    Value* index = from_id ? (pick(2) ? id_ : CreateNeg(id_)) : expression(1, agreement);
    for (unsigned steps = from_id ? 1 + pick(2) : 0; steps != 0; --steps)
      index = arithmetic(index, leaf(scope::work_group));
    Value* limit = getInt32(random_input_words - 1);
    switch (pick(4)) {
      case 0:
        return CreateAnd(index, limit);
      case 1:
        return CreateURem(index, items_);
      case 2:
        return CreateSelect(CreateICmpULT(index, limit), index, getInt32(5));
      default:
        return CreateBinaryIntrinsic(llvm::Intrinsic::smax,
                                     CreateBinaryIntrinsic(llvm::Intrinsic::smin, index, limit),
                                     getInt32(0));
    }
  }

  Value* compare(Value* left, Value* right) {
    return CreateICmp(
        static_cast<llvm::CmpInst::Predicate>(llvm::CmpInst::FIRST_ICMP_PREDICATE + pick(10)), left,
        right);
  }

  Value* arithmetic(Value* left, Value* right) {
    using op = llvm::Instruction;
    switch (pick(9)) {
      case 0:
      case 1:
        return CreateBinOp(pick(2) ? op::Add : op::Sub, left, right);
      case 2:
        return CreateBinOp(std::array{op::Mul, op::And, op::Or, op::Xor}[pick(4)], left, right);
      case 3: {
        const auto shift = std::array{op::Shl, op::LShr, op::AShr}[pick(3)];
        return CreateBinOp(shift, left, getInt32(pick(7)));
      }
      case 4: {
        Value* divisor = CreateAdd(CreateAnd(right, 127), getInt32(1));
        if (pick(3) == 0)
          left = CreateMul(CreateSExt(left, getInt64Ty()), getInt64(1 + pick(1000)));
        const auto division = std::array{op::UDiv, op::URem, op::SDiv, op::SRem}[pick(4)];
        return CreateTrunc(CreateBinOp(division, left, CreateZExt(divisor, left->getType())),
                           getInt32Ty());
      }
      case 5:
        return spoke::combine(*this, static_cast<operation>(2 + pick(4)), left, right);
      case 6:
        return CreateSelect(compare(left, right), left, right);
      case 7: {
        Value* narrow = CreateTrunc(left, pick(2) ? getInt8Ty() : getInt16Ty());
        return CreateIntCast(narrow, getInt32Ty(), pick(2) != 0);
      }
      default: {
        Value* product = CreateFMul(CreateUIToFP(CreateAnd(left, 1023), getFloatTy()),
                                    llvm::ConstantFP::get(getFloatTy(), 1.5));
        return CreateAdd(CreateFPToSI(product, getInt32Ty()), right);
      }
    }
  }

  Value* expression(unsigned depth, scope agreement) {
    const unsigned choice = depth == 0 ? 0 : pick(8);
    if (choice == 0) return leaf(agreement);
    if (choice <= 2) {
      Value* address = word_of(offsetof(random_closure, input), input_index(agreement));
      if (pick(4) != 0) return read(address);
      llvm::Type* part = pick(2) ? getInt8Ty() : getInt16Ty();
      return CreateZExt(CreateLoad(part, CreateConstGEP1_32(part, address, pick(2))), getInt32Ty());
    }
    if (choice == 3 && agreement == scope::work_item) return read(array_element());
    Value* left = expression(depth - 1, agreement);
    return arithmetic(left, expression(depth - 1, agreement));
  }

  Value* array_element() {
    return word(array_, CreateAnd(leaf(scope::work_item), array_length - 1));
  }

  Value* condition(scope agreement) {
    Value* left = expression(1, agreement);
    if (pick(2)) return CreateIsNull(CreateAnd(left, 1U << pick(5)));
    return compare(left, leaf(agreement));
  }

  scope pick_scope() {
    return std::array{scope::work_item, scope::work_item, scope::sub_group,
                      scope::work_group}[pick(4)];
  }

  void store_output() {
    Value* value = expression(2, scope::work_item);
    const unsigned slot = pick(4);
    const std::array<Value*, 3> layouts = {
        CreateNSWAdd(id_, CreateNSWMul(items_, getInt32(slot))),
        CreateAdd(CreateMul(id_, getInt32(4)),
                  CreateAdd(CreateMul(items_, getInt32(4)), getInt32(slot))),
        CreateSub(CreateMul(items_, getInt32(9 + slot)), CreateAdd(id_, getInt32(1)))};
    CreateStore(value, output(layouts[pick(3)]));
  }

  // Some fields of a record in the input, in any order, to those of the item's own in the output.
  void copy_fields() {
    Value* from =
        word_of(offsetof(random_closure, input), CreateNSWMul(id_, getInt32(2 + pick(5))));
    Value* to = CreateGEP(getInt32Ty(), output(CreateNSWMul(id_, getInt32(4))),
                          CreateMul(items_, getInt32(4)));
    llvm::SmallVector<Value*> fields(2 + pick(3));
    for (Value*& field : fields)
      field = read(CreateConstGEP1_32(getInt32Ty(), pick(4) ? from : to, pick(3)));
    for (Value* field : fields) CreateStore(field, CreateConstGEP1_32(getInt32Ty(), to, pick(4)));
  }

  void barrier(scope members) {
    spoke::call_builtin(*this, builtin::barrier, getVoidTy(), {constant(members)});
  }

  Value* exchange_through_local_memory(Value* value) {
    Value* memory = spoke::call_builtin(*this, builtin::local_memory, getPtrTy());
    CreateStore(value, word(memory, local_id_));
    barrier(scope::work_group);
    Value* source = CreateURem(CreateAdd(local_id_, leaf(scope::work_item)), group_size_);
    Value* result = read(word(memory, source));
    barrier(scope::work_group);
    return result;
  }

  Value* collective(scope members, Value* value) {
    if (!uses_sub_groups_ || (members == scope::work_group && pick(3) == 0))
      return exchange_through_local_memory(value);
    Value* full_size = ask(builtin::sub_group_max_size);
    Value* size =
        spoke::combine(*this, operation::min, full_size,
                       CreateSub(group_size_, CreateMul(ask(builtin::sub_group_id), full_size)));
    if (pick(3) == 0) value = CreateMul(CreateZExt(value, getInt64Ty()), getInt64(0x100000003));
    llvm::Type* type = value->getType();
    const auto call = [&](builtin which, llvm::ArrayRef<Value*> arguments) {
      Value* result = spoke::call_builtin(*this, which, type, arguments);
      return CreateTrunc(CreateXor(result, CreateLShr(result, type->getScalarSizeInBits() / 2)),
                         getInt32Ty());
    };
    switch (const unsigned choice = pick(6)) {
      case 0:
        return call(builtin::shuffle, {value, CreateURem(leaf(scope::work_item), size)});
      case 1:
        type = getInt64Ty();
        return call(builtin::ballot, {CreateTrunc(value, getInt1Ty())});
      case 2:
        return call(builtin::broadcast,
                    {constant(members), value,
                     CreateURem(leaf(members), members == scope::work_group ? group_size_ : size)});
      default:
        return call(std::array{builtin::reduce, builtin::inclusive_scan,
                               builtin::exclusive_scan}[choice - 3],
                    {constant(members), value, constant(pick(9))});
    }
  }

  void branch(unsigned depth, scope together) {
    const scope agreement = pick_scope();
    const std::array blocks = {new_block(), new_block(), new_block()};
    if (pick(4) == 0) {
      llvm::SwitchInst* choice = CreateSwitch(CreateAnd(expression(1, agreement), 3), blocks[2]);
      for (const unsigned side : {0U, 1U}) choice->addCase(getInt32(side), blocks[side]);
    } else {
      Value* taken = condition(agreement);
      CreateCondBr(taken, blocks[0], blocks[1]);
    }
    const scope inside = std::min(together, agreement);
    for (const unsigned side : {0U, 1U}) {
      SetInsertPoint(blocks[side]);
      statements(2 - side, depth, inside);
      const exit& way_out = exits_[pick(exits_.size())];
      const bool falls_through = side == 0 && pick(5) == 0;
      CreateBr(inside >= way_out.together && pick(3) == 0 ? way_out.target
                                                          : blocks[falls_through ? 1 : 2]);
    }
    SetInsertPoint(blocks[2]);
  }

  void loop(unsigned depth, scope together) {
    const scope agreement = pick_scope();
    const scope inside = std::min(together, agreement);
    Value* trips = CreateAnd(expression(1, agreement), 3);
    Value* count = new_variable(getInt32(0));
    const std::array blocks = {new_block(), new_block(), new_block(), new_block()};
    const auto [top, middle, latch, after] = blocks;
    // Now and then a second way in makes the loop irreducible.
    const bool is_irreducible = inside == scope::work_item && pick(6) == 0;
    CreateCondBr(is_irreducible ? condition(agreement) : getFalse(), middle, top);
    counters_.push_back({count, inside});
    exits_.insert(exits_.end(), {{latch, inside}, {after, inside}});
    SetInsertPoint(top);
    statements(2, depth, inside);
    continue_at(middle);
    statements(1, depth, inside);
    continue_at(latch);
    Value* done = read(count);
    CreateStore(CreateNSWAdd(done, getInt32(1)), count);
    CreateCondBr(CreateICmpSLT(done, trips), top, after);
    SetInsertPoint(after);
    exits_.pop_back_n(2);
    counters_.pop_back();
  }

  void statement(unsigned depth, scope together) {
    const unsigned choice = pick(depth == 0 ? 7 : 13);
    Value* variable = variables_[pick(variable_count)];
    const bool can_exchange = together >= (uses_sub_groups_ ? scope::sub_group : scope::work_group);
    if (choice >= 10) {
      loop(depth - 1, together);
    } else if (choice >= 7) {
      branch(depth - 1, together);
    } else if (choice >= 5 && can_exchange) {
      CreateStore(collective(together, expression(1, scope::work_item)), variable);
    } else if (choice == 0) {
      pick(3) ? store_output() : copy_fields();
    } else if (choice == 1 && pick(2)) {
      Value* address = word_of(offsetof(random_closure, counters),
                               CreateAnd(leaf(pick_scope()), random_counters - 1));
      CreateAtomicRMW(llvm::AtomicRMWInst::Add, address, leaf(scope::work_item), llvm::Align(4),
                      llvm::AtomicOrdering::Monotonic);
    } else {
      Value* value = expression(2, pick(4) == 0 ? scope::work_group : scope::work_item);
      if (pick(2)) value = CreateAdd(value, read(variable));
      CreateStore(value, choice == 1 ? array_element() : variable);
    }
  }

  void statements(unsigned count, unsigned depth, scope together) {
    while (count-- != 0) statement(depth, together);
  }

  llvm::Function& kernel_;
  std::mt19937 random_;
  bool has_groups_;
  bool uses_sub_groups_;
  Value* id_;
  Value* items_;
  Value* local_id_ = nullptr;
  Value* group_size_ = nullptr;
  Value* array_;
  std::array<Value*, variable_count> variables_{};
  llvm::SmallVector<counter> counters_;
  llvm::SmallVector<exit> exits_;
};

}  // namespace

std::string random_bitcode(unsigned seed, spoke::launch_kind kind, bool uses_sub_groups) {
  llvm::LLVMContext context;
  auto module = std::make_unique<llvm::Module>("random", context);
  const llvm::Triple host("x86_64-pc-linux-gnu");
  module->setTargetTriple(host);
  module->setDataLayout(host.computeDataLayout());
  llvm::IRBuilder<> types(context);
  llvm::Function* kernel =
      llvm::Function::Create(llvm::FunctionType::get(types.getVoidTy(), {types.getPtrTy()}, false),
                             llvm::GlobalValue::ExternalLinkage, "kernel", *module);
  const generator fill(*kernel, seed, kind == spoke::launch_kind::nd_range, uses_sub_groups);
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*module, stream);
  return bitcode;
}

}  // namespace test
