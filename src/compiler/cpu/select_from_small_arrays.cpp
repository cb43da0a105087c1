#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/cpu/shape_analysis.hpp"
#include "compiler/cpu/widen/access_groups.hpp"

namespace spoke::cpu {
namespace {

// Bounds the code's growth.
constexpr std::uint64_t max_selects = 256;

llvm::Value* array_of(llvm::Value* address) {
  while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(address))
    address = step->getPointerOperand();
  return address;
}

// 0 unless `array` is private or constant, and the access is to a whole element of it.
std::uint64_t count_elements(const llvm::Value* array, const llvm::Instruction& access) {
  const llvm::DataLayout& layout = access.getDataLayout();
  const std::uint64_t element = layout.getTypeStoreSize(llvm::getLoadStoreType(&access));
  if (llvm::getLoadStoreAlignment(&access) < element ||
      array->getPointerAlignment(layout) < element)
    return 0;
  if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(array))
    return size_of(*variable) / element;
  const auto* table = llvm::dyn_cast<llvm::GlobalVariable>(array);
  return table != nullptr && table->isConstant() && table->hasDefinitiveInitializer()
             ? layout.getTypeAllocSize(table->getValueType()) / element
             : 0;
}

void select_among_elements(llvm::Instruction& access, std::uint64_t count) {
  llvm::IRBuilder<> builder(&access);
  llvm::Value* array = llvm::getLoadStorePointerOperand(&access);
  llvm::Value* offset = builder.getInt32(0);
  while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(array)) {
    offset = builder.CreateAdd(
        offset,
        builder.CreateTrunc(llvm::emitGEPOffset(&builder, access.getDataLayout(), step, true),
                            offset->getType()));
    array = step->getPointerOperand();
  }
  llvm::Type* type = llvm::getLoadStoreType(&access);
  const std::uint64_t bytes = access.getDataLayout().getTypeStoreSize(type);
  llvm::Value* result = nullptr;
  for (std::uint64_t index = 0; index < count; ++index) {
    llvm::Value* place = builder.CreateConstInBoundsGEP1_64(type, array, index);
    llvm::Value* is_meant = builder.CreateICmpEQ(offset, builder.getInt32(index * bytes));
    llvm::Value* element = builder.CreateLoad(type, place);
    if (llvm::isa<llvm::StoreInst>(access))
      builder.CreateStore(builder.CreateSelect(is_meant, access.getOperand(0), element), place);
    else
      result = index == 0 ? element : builder.CreateSelect(is_meant, element, result);
  }
  if (result != nullptr) access.replaceAllUsesWith(result);
  access.eraseFromParent();
}

}  // namespace

void select_from_small_arrays(kernel_module& kernel) {
  const unsigned width = plan_of(*kernel.entry).width;
  if (width == 1) return;
  const flow_graph graph(*kernel.entry);
  const shape_analysis shapes = forecast_lanes(graph, width);
  llvm::SmallVector<std::pair<llvm::Instruction*, std::uint64_t>> chosen;
  std::uint64_t selects = 0;
  for (llvm::Instruction& access : llvm::instructions(kernel.entry)) {
    if (!is_plain_access(access)) continue;
    llvm::Value* address = llvm::getLoadStorePointerOperand(&access);
    const std::uint64_t count = count_elements(array_of(address), access);
    if (count == 0 || count > native_width(kernel.request.target) ||
        shapes.of(address).stride == shapes.of(array_of(address)).stride)
      continue;
    chosen.emplace_back(&access, count);
    selects += count;
  }
  if (selects > max_selects) return;
  for (const auto& [access, count] : chosen) select_among_elements(*access, count);
}

}  // namespace spoke::cpu
