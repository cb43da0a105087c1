#include "backends/cpu/kernel.hpp"

#include <dlfcn.h>

#include "support/library_loader.hpp"

namespace spoke::cpu {

std::unique_ptr<kernel> load_kernel(const compile_request& request, const compiled_kernel& compiled,
                                    const std::filesystem::path& file) {
  library_loader loader;
  void* const handle = loader.load(compiled.code, file);
  if (handle == nullptr)
    fail(error_kind::build,
         "cannot load the code of kernel '{}': {}. If the system forbids running it, set "
         "SPOKE_CACHE_DIR to a folder from which programs may run.",
         request.source_name, loader.reason());

  std::shared_ptr<void> library(handle, dlclose);
  const auto entry = reinterpret_cast<cpu_entry>(dlsym(handle, compiled_entry_name));
  if (entry == nullptr)
    fail(error_kind::build, "the code of kernel '{}' lacks its entry, {}. Reinstall Spoke.",
         request.source_name, compiled_entry_name);
  return std::make_unique<kernel>(request, compiled.properties, entry, std::move(library));
}

}  // namespace spoke::cpu
