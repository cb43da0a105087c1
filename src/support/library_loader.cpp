#include "support/library_loader.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <system_error>

#include <fmt/core.h>

#include "support/debugging.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"

namespace spoke {
namespace {

std::atomic<std::uint64_t> copies_loaded = 0;

}  // namespace

void* library_loader::load(std::string_view code, const std::filesystem::path& file) {
  void* library = file.empty() ? nullptr : from_file(file);
  if (library == nullptr) library = from_memory(code);
  return library != nullptr ? library : from_temporary_file(code);
}

void* library_loader::from_file(const std::string& path) {
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) reason_ = dlerror();
  return library;
}

void* library_loader::from_memory(std::string_view code) {
  const file_descriptor file(memfd_create("spoke-kernel", MFD_CLOEXEC));
  if (!file || !file.write(code)) return system_failure("memfd_create");
  // A debugger would take /proc/self for its own.
  std::error_code ignored;
  std::string path = std::filesystem::canonical("/proc/self/fd", ignored).string() + "/";
  // The loader takes a name that it knows for the library that had it, and descriptors are
  // reused. So spell a serial number, in binary, with steps that lead nowhere.
  for (std::uint64_t serial = ++copies_loaded; serial != 0; serial /= 2)
    path += serial % 2 != 0 ? "./" : "/";
  // These tools open the file by its name, and later.
  const bool stays_open = has_address_sanitizer() || has_debugger();
  const int number = stays_open ? fcntl(file.get(), F_DUPFD_CLOEXEC, 0) : file.get();
  return ignored ? nullptr : from_file(path + std::to_string(number));
}

void* library_loader::from_temporary_file(std::string_view code) {
  std::string path = fmt::format("{}/spoke-kernel-{}-XXXXXX",
                                 text_setting("TMPDIR").value_or("/tmp"), ++copies_loaded);
  const file_descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file) return system_failure(path);
  void* const library = file.write(code) ? from_file(path) : system_failure(path);
  unlink(path.c_str());
  return library;
}

void* library_loader::system_failure(std::string_view subject) {
  const std::string cause = std::generic_category().message(errno);
  if (reason_.empty()) reason_ = fmt::format("{}: {}", subject, cause);
  return nullptr;
}

}  // namespace spoke
