#include "compiler/plugin/adopt_device_parse.hpp"

#include <dlfcn.h>

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "compiler/plugin/device_parse.hpp"
#include "compiler/plugin/find_kernels.hpp"
#include "compiler/plugin/specialization_constants.hpp"
#include "compiler/plugin/symbols.hpp"

namespace spoke::plugin {
namespace {

std::string layout_of(const kernel& described) {
  return described.captures + std::to_string(described.closure_size) + " bytes in all";
}

void adopt_kernel(kernel& on_host, const kernel* on_device) {
  if (on_device == nullptr)
    return report_warning(*on_host.host_entry,
                          "the kernel '" + on_host.source_name +
                              "' is missing when __SYCL_DEVICE_ONLY__ is defined, so it runs the "
                              "host's branches; define and launch it outside such tests");
  if (layout_of(on_host) != layout_of(*on_device))
    return report_error(*on_host.host_entry, nullptr,
                        "the kernel '" + on_host.source_name +
                            "' captures different things when __SYCL_DEVICE_ONLY__ is defined; "
                            "name its captures, or use each on both sides of the test\n  host: " +
                            layout_of(on_host) + "\n  device: " + layout_of(*on_device));
  kernel adopted = *on_device;
  adopted.marker = on_host.marker;
  adopted.name_tag = on_host.name_tag;
  adopted.source_name = on_host.source_name;
  on_host = std::move(adopted);
}

// The host's module lacks an id that only device branches name.
llvm::Constant* id_in(llvm::Module& host, llvm::Constant* id) {
  auto* variable = llvm::cast<llvm::GlobalVariable>(id->stripPointerCasts());
  if (llvm::GlobalVariable* same = host.getNamedGlobal(variable->getName())) return same;
  const bool can_copy =
      variable->hasInitializer() && !variable->getInitializer()->needsRelocation();
  auto* copy = new llvm::GlobalVariable(
      host, variable->getValueType(), /*isConstant=*/true,
      can_copy ? variable->getLinkage() : llvm::GlobalValue::ExternalLinkage,
      can_copy ? variable->getInitializer() : nullptr, variable->getName());
  copy->setAlignment(variable->getAlign());
  return copy;
}

}  // namespace

std::unique_ptr<llvm::Module> adopt_device_parse(llvm::Module& host, device_code& code) {
  // The front-end plugin has it, and opt does not load that.
  auto* parse = reinterpret_cast<decltype(&spoke_parse_for_device)>(
      dlsym(RTLD_DEFAULT, "spoke_parse_for_device"));
  std::unique_ptr<llvm::Module> second;
  std::string problem;
  if (parse != nullptr) parse(host.getContext(), !code.roots().empty(), second, problem);
  if (!problem.empty() && !code.roots().empty())
    report_warning(*code.roots().front()->host_entry,
                   "this file does not compile when __SYCL_DEVICE_ONLY__ is defined, so its "
                   "kernels run the host's branches\n  " +
                       problem);
  if (!second) return nullptr;

  device_code found = find_kernels(*second);
  llvm::StringMap<const kernel*> by_identity;
  for (const kernel& each : found.kernels) by_identity[each.identity] = &each;
  for (kernel& each : code.kernels) adopt_kernel(each, by_identity.lookup(each.identity));
  code.exports = std::move(found.exports);

  const std::size_t known = code.constants.size();
  declare_constants(*second, code.constants);
  for (specialization_constant& each : llvm::drop_begin(code.constants, known))
    each.id = id_in(host, each.id);
  return second;
}

}  // namespace spoke::plugin
