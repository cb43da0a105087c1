// Atomics and fences: OpenCL 1.2's, those in the style of C11, and SPIR-V's.
#include <spirv/unified1/spirv.hpp>

#include "compiler/import/builtins/builtin_call.hpp"

namespace spoke::importer {
namespace {

using abi::operation;
using abi::order;
using abi::scope;

// An order that is not a constant is the strongest.
order order_at(const builtin_call& call, unsigned index) {
  using enum order;
  const std::optional<std::uint64_t> given = call.constant(index);
  if (!given) return seq_cst;
  if (!is_spirv_instruction(call)) {
    static constexpr std::array orders = {relaxed, acquire, acquire, release, acq_rel};
    return *given < orders.size() ? orders[*given] : seq_cst;
  }
  if ((*given & spv::MemorySemanticsSequentiallyConsistentMask) != 0) return seq_cst;
  if ((*given & spv::MemorySemanticsAcquireReleaseMask) != 0) return acq_rel;
  const bool acquires = (*given & spv::MemorySemanticsAcquireMask) != 0;
  const bool releases = (*given & spv::MemorySemanticsReleaseMask) != 0;
  return acquires ? (releases ? acq_rel : acquire) : (releases ? release : relaxed);
}

Value* fence(builtin_call& call, order ordering, scope reach) {
  return call_builtin(call, builtin::fence, call.getVoidTy(),
                      {enumerator(call, ordering), enumerator(call, reach)});
}

// The object is the call's first argument.
struct atomic {
  // Takes OpenCL C's name for an operation that has one value or none, or SPIR-V's.
  Value* lower(llvm::StringRef name, unsigned value_position) {
    const auto value = [&] { return call.argument(value_position); };
    if (name.equals_insensitive("load")) return load();
    if (name.equals_insensitive("store") || name == "init") return store(value());
    if (name == "flag_clear" || name == "FlagClear") return store(call.getInt32(0));
    if (name == "flag_test_and_set" || name == "FlagTestAndSet")
      return call.truth(call.CreateIsNotNull(update(operation::exchange, call.getInt32(1))));
    if (name == "inc" || name == "IIncrement") return add_constant(1);
    if (name == "dec" || name == "IDecrement") return add_constant(-1);
    if (name == "sub" || name == "ISub")
      return update(operation::add, call.type->isFloatingPointTy() ? call.CreateFNeg(value())
                                                                   : call.CreateNeg(value()));
    const std::optional<operation> which = operation_named(name, call);
    return which && which != operation::multiply ? update(*which, value()) : nullptr;
  }

  // Returns the value found.
  Value* compare_exchange(Value* expected, Value* desired, order failure) {
    llvm::Type* bits = bits_for(expected->getType());
    Value* found = call_builtin(
        call, builtin::atomic_compare_exchange, bits,
        {call.argument(0), cast(expected, bits), cast(desired, bits), enumerator(call, ordering),
         enumerator(call, failure), enumerator(call, reach)});
    return cast(found, expected->getType());
  }

  llvm::Type* bits_for(const llvm::Type* type) {
    const unsigned bits = type->isPointerTy() ? 64 : type->getScalarSizeInBits();
    if (type->isVectorTy() || (bits != 32 && bits != 64))
      call.refuse("on a type that has neither 32 nor 64 bits, which Spoke does not support");
    return call.getIntNTy(bits);
  }

  Value* cast(Value* value, llvm::Type* type) { return call.CreateBitOrPointerCast(value, type); }

  Value* load() {
    return cast(
        call_builtin(call, builtin::atomic_load, bits_for(call.type),
                     {call.argument(0), enumerator(call, ordering), enumerator(call, reach)}),
        call.type);
  }

  Value* store(Value* value) {
    llvm::Type* bits = bits_for(value->getType());
    const llvm::FunctionCallee function = call.original.getModule()->getOrInsertFunction(
        "__spoke_atomic_store_" + library_suffix(bits, false), call.getVoidTy(), call.getPtrTy(),
        bits, call.getInt32Ty(), call.getInt32Ty());
    return call.CreateCall(function, {call.argument(0), cast(value, bits),
                                      enumerator(call, ordering), enumerator(call, reach)});
  }

  Value* add_constant(int step) {
    return update(operation::add, llvm::ConstantInt::getSigned(bits_for(call.type), step));
  }

  Value* update(operation which, Value* value) {
    llvm::Type* bits = bits_for(value->getType());
    llvm::Type* type = which == operation::exchange ? bits : value->getType();
    return cast(call_builtin(call, builtin::atomic_update, type,
                             {call.argument(0), cast(value, type), enumerator(call, which),
                              enumerator(call, ordering), enumerator(call, reach)}),
                value->getType());
  }

  builtin_call& call;
  order ordering;
  scope reach;
};

Value* lower_instruction(builtin_call& call, llvm::StringRef name) {
  // Translators give OpenCL 1.2's atomics the scope of a work-group, and drivers widen it.
  atomic access{call, order_at(call, 2), std::max(scope_at(call, 1), scope::device)};
  if (name.starts_with("CompareExchange"))
    return access.compare_exchange(call.argument(5), call.argument(4), order_at(call, 3));
  return access.lower(name, 3);
}

Value* lower_c11_style(builtin_call& call, llvm::StringRef name) {
  const bool is_explicit = name.consume_back("_explicit");
  const bool compares = name.starts_with("compare_exchange");
  const unsigned first_order = compares ? 3 : name == "load" || name.starts_with("flag") ? 1 : 2;
  const unsigned scope_position = first_order + (compares ? 2 : 1);
  const auto order_or_default = [&](unsigned position) {
    return is_explicit ? order_at(call, position) : order::seq_cst;
  };
  atomic access{
      call, name == "init" ? order::relaxed : order_or_default(first_order),
      scope_position < call.original.arg_size() ? scope_at(call, scope_position) : scope::device};
  name.consume_front("fetch_");
  if (!compares) return access.lower(name, 1);

  llvm::Type* bits = access.bits_for(call.argument(2)->getType());
  Value* expected = call.CreateLoad(bits, call.argument(1));
  Value* found = access.compare_exchange(expected, call.argument(2), order_or_default(4));
  call.CreateStore(found, call.argument(1));
  return call.truth(call.CreateICmpEQ(found, expected));
}

}  // namespace

Value* lower_atomic(builtin_call& call) {
  llvm::StringRef name = call.name;
  if (name == "MemoryBarrier") return fence(call, order_at(call, 1), scope_at(call, 0));
  if (name == "atomic_work_item_fence") return fence(call, order_at(call, 1), scope_at(call, 2));
  if (name == "mem_fence") return fence(call, order::acq_rel, scope::work_group);
  if (name == "read_mem_fence") return fence(call, order::acquire, scope::work_group);
  if (name == "write_mem_fence") return fence(call, order::release, scope::work_group);
  if (name.consume_front("Atomic")) return lower_instruction(call, name);
  if (!name.consume_front("atomic_") && !name.consume_front("atom_")) return nullptr;

  if (name.contains('_') || llvm::is_contained({"init", "load", "store", "exchange"}, name))
    return lower_c11_style(call, name);
  atomic access{call, order::relaxed, scope::device};
  if (name == "cmpxchg")
    return access.compare_exchange(call.argument(1), call.argument(2), order::relaxed);
  return access.lower(name, 1);
}

}  // namespace spoke::importer
