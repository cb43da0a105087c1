// The bodies of functions.
#include <llvm/IR/CFG.h>

#include "compiler/import/spirv/reader.hpp"
#include "support/error.hpp"

namespace spoke::importer {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
using llvm::Value;

constexpr std::size_t no_literal = SIZE_MAX;

template <typename Meaning>
struct row {
  spv::Op code;
  Meaning meaning;
};

// clang-format off
constexpr row<Instruction::BinaryOps> binary_operators[] = {
    {spv::OpIAdd, Instruction::Add}, {spv::OpISub, Instruction::Sub},
    {spv::OpIMul, Instruction::Mul}, {spv::OpUDiv, Instruction::UDiv},
    {spv::OpSDiv, Instruction::SDiv}, {spv::OpUMod, Instruction::URem},
    {spv::OpSRem, Instruction::SRem}, {spv::OpFAdd, Instruction::FAdd},
    {spv::OpFSub, Instruction::FSub}, {spv::OpFMul, Instruction::FMul},
    {spv::OpFDiv, Instruction::FDiv}, {spv::OpFRem, Instruction::FRem},
    {spv::OpShiftLeftLogical, Instruction::Shl}, {spv::OpShiftRightLogical, Instruction::LShr},
    {spv::OpShiftRightArithmetic, Instruction::AShr}, {spv::OpBitwiseAnd, Instruction::And},
    {spv::OpBitwiseOr, Instruction::Or}, {spv::OpBitwiseXor, Instruction::Xor},
    {spv::OpLogicalAnd, Instruction::And}, {spv::OpLogicalOr, Instruction::Or}};

constexpr row<CmpInst::Predicate> comparisons[] = {
    {spv::OpIEqual, CmpInst::ICMP_EQ}, {spv::OpINotEqual, CmpInst::ICMP_NE},
    {spv::OpLogicalEqual, CmpInst::ICMP_EQ}, {spv::OpLogicalNotEqual, CmpInst::ICMP_NE},
    {spv::OpPtrEqual, CmpInst::ICMP_EQ}, {spv::OpPtrNotEqual, CmpInst::ICMP_NE},
    {spv::OpUGreaterThan, CmpInst::ICMP_UGT}, {spv::OpUGreaterThanEqual, CmpInst::ICMP_UGE},
    {spv::OpULessThan, CmpInst::ICMP_ULT}, {spv::OpULessThanEqual, CmpInst::ICMP_ULE},
    {spv::OpSGreaterThan, CmpInst::ICMP_SGT}, {spv::OpSGreaterThanEqual, CmpInst::ICMP_SGE},
    {spv::OpSLessThan, CmpInst::ICMP_SLT}, {spv::OpSLessThanEqual, CmpInst::ICMP_SLE},
    {spv::OpFOrdEqual, CmpInst::FCMP_OEQ}, {spv::OpFUnordEqual, CmpInst::FCMP_UEQ},
    {spv::OpFOrdNotEqual, CmpInst::FCMP_ONE}, {spv::OpFUnordNotEqual, CmpInst::FCMP_UNE},
    {spv::OpFOrdLessThan, CmpInst::FCMP_OLT}, {spv::OpFUnordLessThan, CmpInst::FCMP_ULT},
    {spv::OpFOrdGreaterThan, CmpInst::FCMP_OGT}, {spv::OpFUnordGreaterThan, CmpInst::FCMP_UGT},
    {spv::OpFOrdLessThanEqual, CmpInst::FCMP_OLE}, {spv::OpFUnordLessThanEqual, CmpInst::FCMP_ULE},
    {spv::OpFOrdGreaterThanEqual, CmpInst::FCMP_OGE},
    {spv::OpFUnordGreaterThanEqual, CmpInst::FCMP_UGE}};

// Whether the conversion takes its integers to be signed.
constexpr row<bool> casts[] = {
    {spv::OpConvertFToS, true}, {spv::OpConvertSToF, true}, {spv::OpSConvert, true},
    {spv::OpConvertFToU, false}, {spv::OpConvertUToF, false}, {spv::OpUConvert, false},
    {spv::OpFConvert, false}, {spv::OpConvertPtrToU, false}, {spv::OpConvertUToPtr, false},
    {spv::OpPtrCastToGeneric, false}, {spv::OpGenericCastToPtr, false},
    {spv::OpPtrCastToCrossWorkgroupINTEL, false}, {spv::OpCrossWorkgroupCastToPtrINTEL, false}};

constexpr auto hints = std::to_array({
    spv::OpNop, spv::OpFunctionParameter, spv::OpLifetimeStart, spv::OpLifetimeStop,
    spv::OpRestoreMemoryINTEL});
// clang-format on

template <typename Meaning, std::size_t Count>
std::optional<Meaning> look_up(const row<Meaning> (&table)[Count], spv::Op code) {
  const auto* found = std::ranges::find(table, code, &row<Meaning>::code);
  return found != std::end(table) ? std::optional(found->meaning) : std::nullopt;
}

// The operands of a load or a store that start with a mask.
struct memory_access {
  explicit memory_access(const instruction& operands) {
    const word mask = operands.operands.empty() ? 0 : operands[0];
    is_volatile = (mask & spv::MemoryAccessVolatileMask) != 0;
    if ((mask & spv::MemoryAccessAlignedMask) != 0)
      alignment = llvm::MaybeAlign(llvm::bit_floor(operands[1]));
  }

  bool is_volatile;
  llvm::MaybeAlign alignment;
};

// How many of the indices lead through structs and arrays. One more picks a vector's lane.
std::size_t aggregate_depth(llvm::Type* whole, llvm::ArrayRef<word> indices) {
  if (indices.empty()) return 0;
  const llvm::Type* innermost = llvm::ExtractValueInst::getIndexedType(whole, indices.drop_back());
  return indices.size() - (innermost != nullptr && innermost->isVectorTy() ? 1 : 0);
}

bool takes_group_operation(spv::Op code) {
  return (code >= spv::OpGroupIAdd && code <= spv::OpGroupSMax) ||
         (code >= spv::OpGroupNonUniformIAdd && code <= spv::OpGroupNonUniformLogicalXor) ||
         (code >= spv::OpGroupIMulKHR && code <= spv::OpGroupLogicalXorKHR);
}

}  // namespace

void spirv_reader::read_body(llvm::ArrayRef<operation> from_start) {
  auto* function = llvm::cast<llvm::Function>(value(from_start.front().id));
  const auto body = from_start.drop_front().take_until(
      [](const operation& each) { return each.code == spv::OpFunctionEnd; });
  for (const operation& each : body)
    if (each.code == spv::OpLabel)
      define(each.id, llvm::BasicBlock::Create(module_->getContext(), "", function));

  builder_.ClearInsertionPoint();
  for (const operation& each : body) {
    if (llvm::is_contained(hints, each.code)) continue;
    if (each.code == spv::OpLabel)
      builder_.SetInsertPoint(block(each.id));
    else if (builder_.GetInsertBlock() == nullptr)
      fail(error_kind::build, "the SPIR-V module is corrupt: an Op{} is in no block", each.name());
    else
      define(each.id, translate(each));
  }

  // LLVM wants a value for each edge, where SPIR-V has one for each block.
  for (const operation& each : body) {
    if (each.code != spv::OpPhi) continue;
    llvm::DenseMap<llvm::BasicBlock*, Value*> by_block;
    for (std::size_t at = 0; at < each.operands.size(); at += 2)
      by_block[block(each[at + 1])] = value(each[at]);
    auto* phi = llvm::cast<llvm::PHINode>(value(each.id));
    for (llvm::BasicBlock* source : llvm::predecessors(phi->getParent()))
      if (Value* incoming = by_block.lookup(source)) phi->addIncoming(incoming, source);
  }
}

llvm::BasicBlock* spirv_reader::block(word id) {
  auto* found = llvm::dyn_cast_or_null<llvm::BasicBlock>(ids_[id].value);
  if (found == nullptr)
    fail(error_kind::build, "the SPIR-V module is corrupt: id {} is not a block", id);
  return found;
}

Value* spirv_reader::translate(const operation& each) {
  for (const auto family :
       {&spirv_reader::memory, &spirv_reader::arithmetic, &spirv_reader::control,
        &spirv_reader::conversion, &spirv_reader::composite, &spirv_reader::rare_arithmetic})
    if (Value* result = (this->*family)(each)) return result;
  return builtin(each);
}

Value* spirv_reader::arithmetic(const operation& each) {
  if (const auto relation = look_up(comparisons, each.code))
    return builder_.CreateCmp(*relation, value(each[0]), value(each[1]));
  if (const auto operation_code = look_up(binary_operators, each.code)) {
    Value* left = value(each[0]);
    Value* right = value(each[1]);
    if (Instruction::isShift(*operation_code))
      right = builder_.CreateZExtOrTrunc(right, left->getType());
    Value* result = builder_.CreateBinOp(*operation_code, left, right);
    if (auto* made = llvm::dyn_cast<llvm::BinaryOperator>(result);
        made != nullptr && llvm::isa<llvm::OverflowingBinaryOperator>(made)) {
      made->setHasNoSignedWrap(decoration(each.id, spv::DecorationNoSignedWrap).has_value());
      made->setHasNoUnsignedWrap(decoration(each.id, spv::DecorationNoUnsignedWrap).has_value());
    }
    return result;
  }
  switch (each.code) {
    case spv::OpSNegate:
      return builder_.CreateNeg(value(each[0]));
    case spv::OpFNegate:
      return builder_.CreateFNeg(value(each[0]));
    case spv::OpNot:
    case spv::OpLogicalNot:
      return builder_.CreateNot(value(each[0]));
    case spv::OpSelect:
      return builder_.CreateSelect(value(each[0]), value(each[1]), value(each[2]));
    default:
      return nullptr;
  }
}

Value* spirv_reader::rare_arithmetic(const operation& each) {
  const auto pair_of = [&](Value* first, Value* second) {
    Value* pair = builder_.CreateInsertValue(llvm::PoisonValue::get(type(each.type_id)), first, 0);
    return builder_.CreateInsertValue(pair, builder_.CreateZExtOrTrunc(second, first->getType()),
                                      1);
  };
  switch (each.code) {
    case spv::OpSMod: {  // the sign is the divisor's
      Value* divisor = value(each[1]);
      Value* rest = builder_.CreateSRem(value(each[0]), divisor);
      Value* differs = builder_.CreateIsNeg(builder_.CreateXor(rest, divisor));
      Value* is_short = builder_.CreateAnd(differs, builder_.CreateIsNotNull(rest));
      return builder_.CreateSelect(is_short, builder_.CreateAdd(rest, divisor), rest);
    }
    case spv::OpFMod: {
      Value* divisor = value(each[1]);
      Value* rest = builder_.CreateFRem(value(each[0]), divisor);
      Value* signed_rest = builder_.CreateCopySign(rest, divisor);
      Value* is_short = builder_.CreateFCmpONE(rest, signed_rest);
      return builder_.CreateSelect(is_short, builder_.CreateFAdd(rest, divisor), signed_rest);
    }
    case spv::OpVectorTimesScalar: {
      const auto lanes = llvm::cast<llvm::VectorType>(type(each.type_id))->getElementCount();
      return builder_.CreateFMul(value(each[0]), builder_.CreateVectorSplat(lanes, value(each[1])));
    }
    case spv::OpIAddCarry: {
      Value* sum = builder_.CreateAdd(value(each[0]), value(each[1]));
      return pair_of(sum, builder_.CreateICmpULT(sum, value(each[0])));
    }
    case spv::OpISubBorrow: {
      Value* difference = builder_.CreateSub(value(each[0]), value(each[1]));
      return pair_of(difference, builder_.CreateICmpULT(value(each[0]), value(each[1])));
    }
    case spv::OpUMulExtended:
    case spv::OpSMulExtended: {
      llvm::Type* narrow = value(each[0])->getType();
      const unsigned bits = narrow->getScalarSizeInBits();
      const auto widen = [&](word id) {
        return builder_.CreateIntCast(value(id), narrow->getWithNewBitWidth(2 * bits),
                                      each.code == spv::OpSMulExtended);
      };
      Value* left = widen(each[0]);
      Value* product = builder_.CreateMul(left, widen(each[1]));
      Value* low = builder_.CreateTrunc(product, narrow);
      return pair_of(low, builder_.CreateLShr(product, bits));
    }
    case spv::OpPtrDiff:
      return builder_.CreateSExtOrTrunc(
          builder_.CreatePtrDiff(pointee(ids_[each[0]].type_id), value(each[0]), value(each[1])),
          type(each.type_id));
    default:
      return nullptr;
  }
}

Value* spirv_reader::conversion(const operation& each) {
  if (each.code == spv::OpCopyObject) return value(each[0]);
  if (each.code == spv::OpBitcast) {
    Value* source = value(each[0]);
    llvm::Type* result = type(each.type_id);
    if (source->getType()->isPointerTy() != result->isPointerTy())
      source = builder_.CreateBitOrPointerCast(source, builder_.getInt64Ty());
    return builder_.CreateBitOrPointerCast(source, result);
  }
  const std::optional<bool> is_signed = look_up(casts, each.code);
  if (!is_signed) return nullptr;

  std::string manner = decoration(each.id, spv::DecorationSaturatedConversion) ? "_sat" : "";
  if (const auto rounding = decoration(each.id, spv::DecorationFPRoundingMode))
    manner += std::array{"_rte", "_rtz", "_rtp", "_rtn"}[(*rounding)[0] % 4];
  if (!manner.empty()) return call("__spirv_" + each.name() + manner, each, no_literal);
  Value* source = value(each[0]);
  llvm::Type* result = type(each.type_id);
  return builder_.CreateCast(llvm::CastInst::getCastOpcode(source, *is_signed, result, *is_signed),
                             source, result);
}

Value* spirv_reader::composite(const operation& each) {
  const auto lanes_in = [&](llvm::ArrayRef<word> ids) {
    llvm::SmallVector<Value*> lanes;
    for (const word id : ids) {
      const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value(id)->getType());
      if (vector == nullptr) lanes.push_back(value(id));
      for (unsigned lane = 0; vector != nullptr && lane < vector->getNumElements(); ++lane)
        lanes.push_back(builder_.CreateExtractElement(value(id), lane));
    }
    return lanes;
  };
  switch (each.code) {
    case spv::OpUndef:
      return llvm::UndefValue::get(type(each.type_id));
    case spv::OpVectorExtractDynamic:
      return builder_.CreateExtractElement(value(each[0]), value(each[1]));
    case spv::OpVectorInsertDynamic:
      return builder_.CreateInsertElement(value(each[0]), value(each[1]), value(each[2]));
    case spv::OpVectorShuffle: {
      const auto lanes = lanes_in({each[0], each[1]});
      Value* whole = llvm::UndefValue::get(type(each.type_id));
      for (const auto [lane, source] : llvm::enumerate(each.from(2).operands))
        if (source < lanes.size()) whole = builder_.CreateInsertElement(whole, lanes[source], lane);
      return whole;
    }
    case spv::OpCompositeConstruct: {
      Value* whole = llvm::UndefValue::get(type(each.type_id));
      if (whole->getType()->isVectorTy())
        for (const auto [lane, element] : llvm::enumerate(lanes_in(each.operands)))
          whole = builder_.CreateInsertElement(whole, element, lane);
      else
        for (const auto [index, id] : llvm::enumerate(each.operands))
          whole = builder_.CreateInsertValue(whole, value(id), index);
      return whole;
    }
    case spv::OpCompositeExtract: {
      Value* part = value(each[0]);
      const llvm::ArrayRef<word> path = each.from(1).operands;
      const std::size_t depth = aggregate_depth(part->getType(), path);
      if (depth > 0) part = builder_.CreateExtractValue(part, path.take_front(depth));
      return depth < path.size() ? builder_.CreateExtractElement(part, path.back()) : part;
    }
    case spv::OpCompositeInsert: {
      Value* part = value(each[0]);
      Value* whole = value(each[1]);
      const llvm::ArrayRef<word> path = each.from(2).operands;
      const llvm::ArrayRef<word> outer = path.take_front(aggregate_depth(whole->getType(), path));
      if (outer.size() < path.size())
        part = builder_.CreateInsertElement(
            outer.empty() ? whole : builder_.CreateExtractValue(whole, outer), part, path.back());
      return outer.empty() ? part : builder_.CreateInsertValue(whole, part, outer);
    }
    default:
      return nullptr;
  }
}

Value* spirv_reader::memory(const operation& each) {
  switch (each.code) {
    case spv::OpVariable:
    case spv::OpVariableLengthArrayINTEL: {
      const bool has_length = each.code != spv::OpVariable;
      llvm::AllocaInst* variable =
          builder_.CreateAlloca(pointee(each.type_id), has_length ? value(each[0]) : nullptr);
      if (const auto alignment = decoration(each.id, spv::DecorationAlignment))
        variable->setAlignment(llvm::MaybeAlign(llvm::bit_floor((*alignment)[0])).valueOrOne());
      if (each.operands.size() > 1)
        builder_.CreateAlignedStore(value(each[1]), variable, variable->getAlign());
      return variable;
    }
    case spv::OpSaveMemoryINTEL:
      return llvm::Constant::getNullValue(type(each.type_id));
    case spv::OpLoad: {
      const memory_access access(each.from(1));
      return builder_.CreateAlignedLoad(type(each.type_id), value(each[0]), access.alignment,
                                        access.is_volatile);
    }
    case spv::OpStore: {
      const memory_access access(each.from(2));
      return builder_.CreateAlignedStore(value(each[1]), value(each[0]), access.alignment,
                                         access.is_volatile);
    }
    case spv::OpCopyMemory:
    case spv::OpCopyMemorySized: {
      const bool is_sized = each.code == spv::OpCopyMemorySized;
      const memory_access access(each.from(is_sized ? 3 : 2));
      const memory_access source_access = each.from(is_sized ? 5 : 4).operands.empty()
                                              ? access
                                              : memory_access(each.from(is_sized ? 5 : 4));
      Value* bytes = is_sized ? value(each[2])
                              : builder_.getInt64(module_->getDataLayout().getTypeAllocSize(
                                    pointee(ids_[each[0]].type_id)));
      return builder_.CreateMemCpy(value(each[0]), access.alignment, value(each[1]),
                                   source_access.alignment, bytes, access.is_volatile);
    }
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
    case spv::OpPtrAccessChain:
    case spv::OpInBoundsPtrAccessChain: {
      const bool has_element =
          each.code == spv::OpPtrAccessChain || each.code == spv::OpInBoundsPtrAccessChain;
      const bool is_in_bounds =
          each.code == spv::OpInBoundsAccessChain || each.code == spv::OpInBoundsPtrAccessChain;
      llvm::Type* held = pointee(ids_[each[0]].type_id);
      llvm::SmallVector<Value*> indices = {has_element ? value(each[1]) : builder_.getInt64(0)};
      for (const word id : each.from(has_element ? 2 : 1).operands) {
        const bool is_field = llvm::isa_and_nonnull<llvm::StructType>(
            llvm::GetElementPtrInst::getIndexedType(held, indices));
        indices.push_back(is_field ? builder_.CreateZExtOrTrunc(value(id), builder_.getInt32Ty())
                                   : value(id));
      }
      return builder_.CreateGEP(
          held, value(each[0]), indices, "",
          is_in_bounds ? llvm::GEPNoWrapFlags::inBounds() : llvm::GEPNoWrapFlags::none());
    }
    default:
      return nullptr;
  }
}

Value* spirv_reader::control(const operation& each) {
  switch (each.code) {
    case spv::OpPhi:
      return builder_.CreatePHI(type(each.type_id), each.operands.size() / 2);
    case spv::OpBranch:
      return builder_.CreateBr(block(each[0]));
    case spv::OpBranchConditional:
      return builder_.CreateCondBr(value(each[0]), block(each[1]), block(each[2]));
    case spv::OpSwitch: {
      llvm::SwitchInst* choice = builder_.CreateSwitch(value(each[0]), block(each[1]));
      const unsigned bits = value(each[0])->getType()->getScalarSizeInBits();
      const std::size_t label = (bits + 31) / 32;
      for (instruction rest = each.from(2); !rest.operands.empty(); rest = rest.from(label + 1))
        choice->addCase(builder_.getInt(bits_in(rest, bits)), block(rest[label]));
      return choice;
    }
    case spv::OpReturn:
      return builder_.CreateRetVoid();
    case spv::OpReturnValue:
      return builder_.CreateRet(value(each[0]));
    case spv::OpUnreachable:
      return builder_.CreateUnreachable();
    case spv::OpFunctionCall: {
      auto* callee = llvm::dyn_cast<llvm::Function>(value(each[0]));
      if (callee == nullptr)
        fail(error_kind::build, "the SPIR-V module is corrupt: id {} is not a function", each[0]);
      llvm::SmallVector<Value*> arguments;
      for (const word id : each.from(1).operands) arguments.push_back(value(id));
      return builder_.CreateCall(callee, arguments);
    }
    default:
      return nullptr;
  }
}

Value* spirv_reader::builtin(const operation& each) {
  if (each.code == spv::OpExtInst) {
    if (ids_[each[0]].name != "OpenCL.std")
      fail(error_kind::build, "the SPIR-V module uses the unsupported instruction set '{}'",
           ids_[each[0]].name);
    const std::string name = opencl_function_name(each[1]);
    const bool ends_in_literal = name.starts_with("vload")
                                     ? name.ends_with('n')
                                     : name.starts_with("vstore") && name.ends_with("_r");
    const operation rest{each.from(2), each.type_id, each.id};
    return call("__spirv_ocl_" + name, rest,
                ends_in_literal ? rest.operands.size() - 1 : no_literal);
  }
  // Clang gives these integers, as OpenCL C's functions take.
  if ((each.code == spv::OpAny || each.code == spv::OpAll) &&
      !value(each[0])->getType()->isIntOrIntVectorTy(1))
    return call(each.code == spv::OpAny ? "_Z3any" : "_Z3all", each, no_literal);
  if (each.code == spv::OpGroupAsyncCopy) {
    // As in a mangled name: where the destination is, and the size of its elements.
    const llvm::DataLayout& layout = module_->getDataLayout();
    llvm::Type* element = pointee(ids_[each[1]].type_id);
    const std::uint64_t bytes = layout.getTypeAllocSize(element->getScalarType());
    return call(fmt::format("_Z22__spirv_GroupAsyncCopyiPU3AS{}Dv{}_{}",
                            value(each[1])->getType()->getPointerAddressSpace(),
                            layout.getTypeAllocSize(element).getFixedValue() / bytes,
                            "csil"[llvm::Log2_64(bytes) % 4]),
                each, no_literal);
  }
  const bool has_literal =
      takes_group_operation(each.code) || each.code == spv::OpGenericCastToPtrExplicit;
  return call("__spirv_" + each.name(), each, has_literal ? 1 : no_literal);
}

Value* spirv_reader::call(const std::string& name, const operation& each,
                          std::size_t literal_position) {
  llvm::SmallVector<Value*> arguments;
  llvm::SmallVector<llvm::Type*> parameters;
  for (const auto [position, operand] : llvm::enumerate(each.operands)) {
    const bool is_literal = position == literal_position || ids_[operand].type_id == 0;
    arguments.push_back(is_literal ? builder_.getInt32(operand) : value(operand));
    parameters.push_back(arguments.back()->getType());
  }
  auto* signature = llvm::FunctionType::get(
      each.type_id != 0 ? type(each.type_id) : builder_.getVoidTy(), parameters, false);
  // The types are in the name, so that two modules' declarations do not clash when they are linked.
  std::string symbol = name + ".";
  llvm::raw_string_ostream(symbol) << *signature;
  return builder_.CreateCall(module_->getOrInsertFunction(symbol, signature), arguments);
}

}  // namespace spoke::importer
