#include "backends/cpu/kernel.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "support/files.hpp"
#include "support/settings.hpp"

namespace spoke::cpu {
namespace {

std::atomic<std::uint64_t> copies_loaded = 0;

// Each way of opening a library returns null, and leaves its reason here, if it fails.
class opener {
 public:
  void* from_file(const std::string& path) {
    void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) reason = dlerror();
    return library;
  }

  void* from_memory(std::string_view code) {
    const file_descriptor file(memfd_create("spoke-kernel", MFD_CLOEXEC));
    if (!file || !file.write(code)) return system_failure("memfd_create");
    // A debugger would take /proc/self for its own.
    std::error_code ignored;
    std::string path = std::filesystem::canonical("/proc/self/fd", ignored).string() + "/";
    // The loader takes a name that it knows for the library that had it, and descriptors are
    // reused. So spell a serial number, in binary, with steps that lead nowhere.
    for (std::uint64_t serial = ++copies_loaded; serial != 0; serial /= 2)
      path += serial % 2 != 0 ? "./" : "/";
    return ignored ? nullptr : from_file(path + std::to_string(file.get()));
  }

  void* from_temporary_file(std::string_view code) {
    std::string path = fmt::format("{}/spoke-kernel-{}-XXXXXX",
                                   text_setting("TMPDIR").value_or("/tmp"), ++copies_loaded);
    const file_descriptor file(mkostemp(path.data(), O_CLOEXEC));
    if (!file) return system_failure(path);
    void* const library = file.write(code) ? from_file(path) : system_failure(path);
    unlink(path.c_str());
    return library;
  }

  std::string reason;

 private:
  void* system_failure(std::string_view subject) {
    const std::string cause = std::generic_category().message(errno);
    if (reason.empty()) reason = fmt::format("{}: {}", subject, cause);
    return nullptr;
  }
};

}  // namespace

std::unique_ptr<kernel> load_kernel(const compile_request& request, const compiled_kernel& compiled,
                                    const std::filesystem::path& file) {
  opener open;
  void* handle = file.empty() ? nullptr : open.from_file(file);
  if (handle == nullptr) handle = open.from_memory(compiled.code);
  if (handle == nullptr) handle = open.from_temporary_file(compiled.code);
  if (handle == nullptr)
    fail(error_kind::build,
         "cannot load the code of kernel '{}': {}. If the system forbids running it, set "
         "SPOKE_CACHE_DIR to a folder from which programs may run.",
         request.source_name, open.reason);

  std::shared_ptr<void> library(handle, dlclose);
  const auto entry = reinterpret_cast<cpu_entry>(dlsym(handle, compiled_entry_name));
  if (entry == nullptr)
    fail(error_kind::build, "the code of kernel '{}' lacks its entry, {}. Reinstall Spoke.",
         request.source_name, compiled_entry_name);
  return std::make_unique<kernel>(request, compiled.properties, entry, std::move(library));
}

}  // namespace spoke::cpu
