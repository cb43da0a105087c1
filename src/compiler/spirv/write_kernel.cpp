#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <sycl/abi/builtins.hpp>

#include "compiler/jit/pass_runner.hpp"
#include "compiler/spirv/module_writer.hpp"
#include "compiler/spirv/opcodes.hpp"
#include "compiler/spirv/passes.hpp"
#include "support/error.hpp"

namespace spoke::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr unsigned oldest_version = 10;
constexpr unsigned newest_version = 14;

std::uint32_t literal(const Value* value) {
  return llvm::cast<llvm::ConstantInt>(value)->getZExtValue();
}

[[noreturn]] void refuse(const Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    fail(error_kind::build, "it calls {}, which the device does not have",
         call->getCalledOperand()->getName().str());
  std::string text;
  llvm::raw_string_ostream(text) << instruction;
  fail(error_kind::build, "it uses '{}', which Spoke cannot write as SPIR-V",
       llvm::StringRef(text).trim().str());
}

class function_writer {
 public:
  function_writer(module_writer& module, llvm::Function& entry)
      : module_(module), entry_(entry), types_(entry.getContext()) {}

  words write() {
    write_header();
    // Each block comes after those that dominate it, as SPIR-V asks.
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&entry_)) {
      append(code_, spv::OpLabel, {id_of(block)});
      if (block->isEntryBlock()) write_variables();
      for (Instruction& instruction : *block) write(instruction);
    }
    append(code_, spv::OpFunctionEnd, {});
    return code_;
  }

 private:
  id id_of(Value* value) {
    if (auto* constant = llvm::dyn_cast<llvm::Constant>(value);
        constant && !llvm::isa<llvm::GlobalVariable>(value))
      return module_.constant(constant);
    id& known = ids_[value];
    if (known == 0) known = module_.new_id();
    return known;
  }

  id emit(spv::Op op, id type, words arguments, id result = 0) {
    if (result == 0) result = module_.new_id();
    arguments.insert(arguments.begin(), {type, result});
    append(code_, op, arguments);
    return result;
  }

  void define(Value& value, spv::Op op, const words& arguments) {
    emit(op, module_.type(value.getType()), arguments, id_of(&value));
  }

  id pointer_to(llvm::Type* element, id bytes, unsigned space) {
    if (element->isIntegerTy(8)) return bytes;
    return emit(spv::OpBitcast, module_.pointer_type(element, space), {bytes});
  }

  id pointer_to(llvm::Type* element, Value* pointer) {
    return pointer_to(element, id_of(pointer), pointer->getType()->getPointerAddressSpace());
  }

  void write_header() {
    words signature = {module_.type(entry_.getReturnType())};
    for (const llvm::Argument& parameter : entry_.args())
      signature.push_back(parameter.hasByValAttr()
                              ? module_.pointer_type(parameter.getParamByValType(), private_space)
                              : module_.type(parameter.getType()));
    emit(spv::OpFunction, signature[0],
         {spv::FunctionControlMaskNone, module_.function_type(signature)}, module_.entry());
    for (llvm::Argument& parameter : entry_.args()) {
      const id result = emit(spv::OpFunctionParameter, signature[parameter.getArgNo() + 1], {});
      if (parameter.hasByValAttr()) {
        module_.decorate(result, spv::DecorationFuncParamAttr,
                         {spv::FunctionParameterAttributeByVal});
        module_.decorate(result, spv::DecorationAlignment, {alignof(std::uint64_t)});
        variables_.emplace_back(&parameter, result);
      } else {
        module_.decorate(result, spv::DecorationAlignment, {abi::builtin_memory_alignment});
        ids_[&parameter] = result;
      }
    }
  }

  void write_variables() {
    for (Instruction& instruction : entry_.getEntryBlock())
      if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        const id result =
            emit(spv::OpVariable, module_.pointer_type(variable->getAllocatedType(), private_space),
                 {spv::StorageClassFunction});
        module_.decorate(result, spv::DecorationAlignment,
                         {static_cast<std::uint32_t>(variable->getAlign().value())});
        variables_.emplace_back(variable, result);
      }
    for (llvm::GlobalVariable& global : entry_.getParent()->globals())
      variables_.emplace_back(&global, module_.variable(global));
    for (const auto& [value, variable] : variables_) define(*value, spv::OpBitcast, {variable});
  }

  // Each index keeps its scale as an element type, which is what vectorisers look for.
  void write_address(llvm::GetElementPtrInst& address) {
    llvm::SmallMapVector<Value*, llvm::APInt, 4> indices;
    llvm::APInt offset(64, 0);
    if (!address.collectOffset(entry_.getDataLayout(), 64, indices, offset)) refuse(address);
    if (!offset.isZero() || indices.empty())
      indices.insert({types_.getInt(offset), llvm::APInt(64, 1)});
    const unsigned space = address.getAddressSpace();
    const spv::Op op = address.isInBounds() && indices.size() == 1 ? spv::OpInBoundsPtrAccessChain
                                                                   : spv::OpPtrAccessChain;
    id pointer = id_of(address.getPointerOperand());
    for (const auto& [index, scale] : indices) {
      const std::uint64_t bytes = scale.getZExtValue();
      if (bytes == 0) continue;
      llvm::Type* element = types_.getIntNTy(llvm::MinAlign(bytes, 8) * 8);
      if (const std::uint64_t count = bytes / llvm::MinAlign(bytes, 8); count > 1)
        element = llvm::ArrayType::get(element, count);
      pointer = emit(op, module_.pointer_type(element, space),
                     {pointer_to(element, pointer, space), id_of(index)});
      if (bytes > 1) pointer = emit(spv::OpBitcast, module_.type(address.getType()), {pointer});
    }
    define(address, spv::OpCopyObject, {pointer});
  }

  void write_access(Instruction& access) {
    words arguments = {pointer_to(getLoadStoreType(&access), getLoadStorePointerOperand(&access))};
    if (llvm::isa<llvm::StoreInst>(access)) arguments.push_back(id_of(access.getOperand(0)));
    arguments.push_back(
        spv::MemoryAccessAlignedMask |
        (access.isVolatile() ? spv::MemoryAccessVolatileMask : spv::MemoryAccessMaskNone));
    // Drivers may align variables less than they are asked to.
    arguments.push_back(std::min<std::uint64_t>(getLoadStoreAlignment(&access).value(), 8));
    if (llvm::isa<llvm::StoreInst>(access))
      append(code_, spv::OpStore, arguments);
    else
      define(access, spv::OpLoad, arguments);
  }

  void write_variable_read(llvm::CallInst& call, spv::BuiltIn which) {
    if (call.arg_empty())
      return define(call, spv::OpLoad, {module_.variable(which, call.getType())});
    llvm::Type* axes = llvm::FixedVectorType::get(call.getType(), 3);
    const id all = emit(spv::OpLoad, module_.type(axes), {module_.variable(which, axes)});
    define(call, spv::OpCompositeExtract, {all, literal(call.getArgOperand(0))});
  }

  void write_call(llvm::CallInst& call, spirv_call what) {
    if (what.kind == call_kind::variable)
      return write_variable_read(call, static_cast<spv::BuiltIn>(what.number));
    words arguments;
    for (const auto [index, argument] : llvm::enumerate(call.args())) {
      llvm::Type* element = call.getParamByRefType(index);
      arguments.push_back(element ? pointer_to(element, argument) : id_of(argument));
      if (what.kind == call_kind::op && element && element->isIntegerTy(64))
        module_.require(spv::CapabilityInt64Atomics);
    }
    if (what.kind == call_kind::opencl) {
      arguments.insert(arguments.begin(), {module_.opencl_functions(), what.number});
      return define(call, spv::OpExtInst, arguments);
    }
    const auto op = static_cast<spv::Op>(what.number);
    if (op >= spv::OpGroupBroadcast && op <= spv::OpGroupSMax)
      module_.require(spv::CapabilityGroups);
    if (op >= spv::OpGroupIAdd && op <= spv::OpGroupSMax)
      arguments[1] = literal(call.getArgOperand(1));
    if (op == spv::OpSubgroupShuffleINTEL)
      module_.require(spv::CapabilitySubgroupShuffleINTEL, "SPV_INTEL_subgroups");
    if (op == spv::OpAssumeTrueKHR)
      module_.require(spv::CapabilityExpectAssumeKHR, "SPV_KHR_expect_assume");
    if (op == spv::OpAtomicFAddEXT)
      module_.require(spv::CapabilityAtomicFloat32AddEXT, "SPV_EXT_shader_atomic_float_add");
    if (call.getType()->isVoidTy())
      append(code_, op, arguments);
    else
      define(call, op, arguments);
  }

  void write_flags(Instruction& instruction, spv::Op op) {
    const id result = id_of(&instruction);
    if (module_.version() >= 14 &&
        llvm::is_contained({spv::OpIAdd, spv::OpISub, spv::OpIMul, spv::OpShiftLeftLogical}, op)) {
      const bool is_disjoint = instruction.getOpcode() == Instruction::Or;
      if (is_disjoint || instruction.hasNoSignedWrap())
        module_.decorate(result, spv::DecorationNoSignedWrap);
      if (is_disjoint || instruction.hasNoUnsignedWrap())
        module_.decorate(result, spv::DecorationNoUnsignedWrap);
    }
    if (instruction.isBinaryOp() && instruction.getType()->isFloatingPointTy() &&
        instruction.isFast())
      module_.decorate(result, spv::DecorationFPFastMathMode, {spv::FPFastMathModeFastMask});
  }

  void write_arithmetic(Instruction& instruction) {
    const spv::Op op = opcode_of(instruction);
    if (op == spv::OpNop || instruction.getType()->isVectorTy()) refuse(instruction);
    words arguments;
    for (Value* operand : instruction.operand_values()) {
      arguments.push_back(id_of(operand));
      if (llvm::isa<llvm::ICmpInst>(instruction) && operand->getType()->isPointerTy())
        arguments.back() =
            emit(spv::OpConvertPtrToU, module_.type(types_.getInt64Ty()), {arguments.back()});
    }
    define(instruction, op, arguments);
    write_flags(instruction, op);
  }

  void write(Instruction& instruction) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      words arguments;
      for (const auto [value, block] : llvm::zip(phi->incoming_values(), phi->blocks()))
        arguments.insert(arguments.end(), {id_of(value), id_of(block)});
      define(instruction, spv::OpPhi, arguments);
    } else if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction)) {
      const id first = id_of(branch->getSuccessor(0));
      if (branch->isConditional())
        append(code_, spv::OpBranchConditional,
               {id_of(branch->getCondition()), first, id_of(branch->getSuccessor(1))});
      else
        append(code_, spv::OpBranch, {first});
    } else if (llvm::isa<llvm::ReturnInst>(instruction)) {
      append(code_, spv::OpReturn, {});
    } else if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
      write_address(*address);
    } else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
      write_access(instruction);
    } else if (const std::optional<spirv_call> call = spirv_call_of(instruction)) {
      write_call(llvm::cast<llvm::CallInst>(instruction), *call);
    } else if (!llvm::isa<llvm::AllocaInst>(instruction)) {
      write_arithmetic(instruction);
    }
  }

  module_writer& module_;
  llvm::Function& entry_;
  llvm::IRBuilder<> types_;
  llvm::DenseMap<Value*, id> ids_;
  llvm::SmallVector<std::pair<Value*, id>> variables_;  // with pointers to their own types
  words code_;
};

words numbers_in(const llvm::Function& entry, llvm::StringRef attribute) {
  words numbers;
  for (const llvm::StringRef text :
       llvm::split(entry.getFnAttribute(attribute).getValueAsString(), ','))
    if (std::uint32_t number = 0; !text.getAsInteger(10, number)) numbers.push_back(number);
  return numbers;
}

// A driver fuses any product into a sum unless it is told not to.
bool has_product_to_round(const llvm::Function& entry) {
  return llvm::any_of(llvm::instructions(entry), [](const Instruction& product) {
    return product.getOpcode() == Instruction::FMul && !product.hasAllowContract() &&
           llvm::any_of(product.users(), [](const llvm::User* user) {
             const unsigned opcode = llvm::cast<Instruction>(user)->getOpcode();
             return opcode == Instruction::FAdd || opcode == Instruction::FSub;
           });
  });
}

}  // namespace

std::string write_kernel(kernel_module& kernel) {
  verify(kernel, "lowering");
  llvm::Function& entry = *kernel.entry;
  module_writer module(
      std::clamp(kernel.request.target.format_version, oldest_version, newest_version));
  if (const words size = numbers_in(entry, group_size_attribute); !size.empty())
    module.add_execution_mode(spv::ExecutionModeLocalSize, size);
  if (const words size = numbers_in(entry, sub_group_size_attribute); !size.empty()) {
    if (module.version() == oldest_version)
      fail(
          error_kind::kernel_not_supported,
          "it uses sub-groups, which need SPIR-V 1.1, and the driver reads 1.0. Update the driver");
    module.require(spv::CapabilitySubgroupDispatch);
    module.add_execution_mode(spv::ExecutionModeSubgroupSize, size);
  }
  if (has_product_to_round(entry)) module.add_execution_mode(spv::ExecutionModeContractionOff);
  return module.finish(function_writer(module, entry).write());
}

}  // namespace spoke::spirv
