// Ids and sizes. OpenCL's dimension n is Spoke's axis n.
#include "compiler/import/builtins/builtin_call.hpp"
#include "compiler/import/steps.hpp"
#include "compiler/ir/group_builtins.hpp"

namespace spoke::importer {
namespace {

template <builtin Which>
Value* ask(builtin_call& call, unsigned axis) {
  return call_builtin(call, Which, call.getInt64Ty(), call.getInt32(axis));
}

template <builtin Which>
Value* ask_sub_group(builtin_call& call) {
  return call_builtin(call, Which, call.getInt32Ty());
}

Value* global_offset(builtin_call& call, unsigned axis) {
  llvm::Type* size = call.getInt64Ty();
  Value* given = load_from_launch(
      call, size, offsetof(imported_launch, global_offset) + axis * sizeof(std::uint64_t));
  return call.CreateCall(
      call.original.getModule()->getOrInsertFunction(group_builtin::offset, size, size), given);
}

Value* global_id(builtin_call& call, unsigned axis) {
  Value* from_zero = ask<builtin::global_id>(call, axis);
  return call.CreateAdd(from_zero, global_offset(call, axis));
}

template <builtin Id, builtin Size>
Value* linear_id(builtin_call& call) {
  Value* id = ask<Id>(call, 2);
  for (const unsigned axis : {1, 0}) {
    Value* scaled = call.CreateMul(id, ask<Size>(call, axis), "", true, true);
    id = call.CreateAdd(scaled, ask<Id>(call, axis), "", true, true);
  }
  return id;
}

Value* work_dimensions(builtin_call& call) {
  return load_from_launch(call, call.getInt64Ty(), offsetof(imported_launch, dimensions));
}

Value* sub_group_size(builtin_call& call) {
  Value* most = ask_sub_group<builtin::sub_group_max_size>(call);
  Value* before = call.CreateMul(ask_sub_group<builtin::sub_group_id>(call), most);
  Value* items = call.CreateTrunc(local_linear_size(call), call.getInt32Ty());
  return call.CreateBinaryIntrinsic(llvm::Intrinsic::umin, most, call.CreateSub(items, before));
}

Value* sub_group_count(builtin_call& call) {
  Value* most = ask_sub_group<builtin::sub_group_max_size>(call);
  Value* items = call.CreateTrunc(local_linear_size(call), call.getInt32Ty());
  Value* full = call.CreateUDiv(call.CreateSub(items, call.getInt32(1)), most);
  return call.CreateAdd(full, call.getInt32(1));
}

struct query_by_axis {
  llvm::StringRef function, variable;
  Value* (*answer)(builtin_call&, unsigned axis);
  std::uint64_t beyond_three_axes;
};

constexpr auto queries_by_axis = std::to_array<query_by_axis>({
    {"get_global_id", "GlobalInvocationId", global_id, 0},
    {"get_global_size", "GlobalSize", ask<builtin::global_size>, 1},
    {"get_global_offset", "GlobalOffset", global_offset, 0},
    {"get_local_id", "LocalInvocationId", ask<builtin::local_id>, 0},
    {"get_local_size", "WorkgroupSize", ask<builtin::local_size>, 1},
    {"get_enqueued_local_size", "EnqueuedWorkgroupSize", ask<builtin::local_size>, 1},
    {"get_group_id", "WorkgroupId", ask<builtin::group_id>, 0},
    {"get_num_groups", "NumWorkgroups", ask<builtin::group_count>, 1},
});

struct plain_query {
  llvm::StringRef function, variable;
  Value* (*answer)(builtin_call&);
};

constexpr auto plain_queries = std::to_array<plain_query>({
    {"get_work_dim", "WorkDim", work_dimensions},
    {"get_global_linear_id", "GlobalLinearId", linear_id<builtin::global_id, builtin::global_size>},
    {"get_local_linear_id", "LocalInvocationIndex", local_linear_id},
    {"get_sub_group_size", "SubgroupSize", sub_group_size},
    {"get_max_sub_group_size", "SubgroupMaxSize", ask_sub_group<builtin::sub_group_max_size>},
    {"get_num_sub_groups", "NumSubgroups", sub_group_count},
    {"get_enqueued_num_sub_groups", "NumEnqueuedSubgroups", sub_group_count},
    {"get_sub_group_id", "SubgroupId", ask_sub_group<builtin::sub_group_id>},
    {"get_sub_group_local_id", "SubgroupLocalInvocationId",
     ask_sub_group<builtin::sub_group_local_id>},
});

// The axis is a lane of the result, the end of the name, or an argument.
Value* answer(builtin_call& call, const query_by_axis& query, std::optional<unsigned> named_axis) {
  const auto on = [&](std::uint64_t axis) {
    return call.convert(
        axis < 3 ? query.answer(call, axis) : call.getInt64(query.beyond_three_axes),
        call.type->getScalarType());
  };
  if (call.type->isVectorTy())
    return call.by_lanes(call.type, {}, [&](const values&, unsigned lane) { return on(lane); });
  if (named_axis) return on(*named_axis);
  if (const std::optional<std::uint64_t> axis = call.constant(0)) return on(*axis);
  Value* result = on(3);
  for (unsigned axis = 0; axis < 3; ++axis) {
    Value* is_asked = call.CreateICmpEQ(call.argument(0),
                                        llvm::ConstantInt::get(call.argument(0)->getType(), axis));
    result = call.CreateSelect(is_asked, on(axis), result);
  }
  return result;
}

// A bit for each member of the sub-group whose id compares so with the work-item's own.
Value* sub_group_mask(builtin_call& call, llvm::StringRef relation) {
  const auto bits_below = [&](Value* count) {  // from 1 to 64
    return call.CreateLShr(
        call.getInt64(UINT64_MAX),
        call.CreateZExt(call.CreateSub(call.getInt32(64), count), call.getInt64Ty()));
  };
  Value* id = ask_sub_group<builtin::sub_group_local_id>(call);
  Value* up_to = bits_below(call.CreateAdd(id, call.getInt32(1)));
  Value* below = call.CreateLShr(up_to, 1);
  Value* members = bits_below(sub_group_size(call));
  Value* bits = relation == "le"   ? up_to
                : relation == "lt" ? below
                : relation == "eq" ? call.CreateXor(up_to, below)
                                   : call.CreateXor(members, relation == "ge" ? below : up_to);
  return as_ballot(call, bits);
}

}  // namespace

Value* local_linear_id(builtin_call& call) {
  return linear_id<builtin::local_id, builtin::local_size>(call);
}

Value* local_linear_size(builtin_call& call) {
  Value* size = ask<builtin::local_size>(call, 0);
  for (const unsigned axis : {1, 2})
    size = call.CreateMul(size, ask<builtin::local_size>(call, axis), "", true, true);
  return size;
}

Value* lower_work_item_query(builtin_call& call) {
  llvm::StringRef name = call.name;
  name.consume_front("BuiltIn");
  std::optional<unsigned> named_axis;
  for (const auto [axis, ending] : llvm::enumerate(std::array{"_x", "_y", "_z"}))
    if (name.consume_back(ending)) named_axis = axis;

  for (const query_by_axis& query : queries_by_axis)
    if (name == query.function || name == query.variable) return answer(call, query, named_axis);
  for (const plain_query& query : plain_queries)
    if (name == query.function || name == query.variable)
      return call.convert(query.answer(call), call.type);

  name.consume_back("KHR");
  if ((name.consume_front("Subgroup") && name.consume_back("Mask")) ||
      (name.consume_front("get_sub_group_") && name.consume_back("_mask")))
    return sub_group_mask(call, name.lower());
  return nullptr;
}

}  // namespace spoke::importer
