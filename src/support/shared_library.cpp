#include "support/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <utility>

#include "support/error.hpp"

namespace spoke {
namespace {

std::filesystem::path locate_own_directory() {
  Dl_info info{};
  link_map* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&locate_own_directory), &info, reinterpret_cast<void**>(&map),
          RTLD_DL_LINKMAP);
  const bool is_program = map == nullptr || map->l_name[0] == '\0';
  std::error_code ignored;
  return std::filesystem::weakly_canonical(is_program ? "/proc/self/exe" : map->l_name, ignored)
      .parent_path();
}

// The loader may know a library by a relative path, which a later chdir would break.
__attribute__((constructor)) void locate_before_main() { own_directory(); }

}  // namespace

shared_library::shared_library(std::string name)
    : name_(std::move(name)), handle_(dlopen(name_.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) fail(error_kind::runtime, "cannot load {}: {}", name_, dlerror());
}

void* shared_library::find(const char* symbol) const noexcept { return dlsym(handle_, symbol); }

void* shared_library::require_address(const char* symbol) const {
  void* address = find(symbol);
  if (address == nullptr)
    fail(error_kind::runtime, "{} lacks {}. Install a newer version of it.", name_, symbol);
  return address;
}

std::filesystem::path own_directory() {
  static const auto* const directory = new std::filesystem::path(locate_own_directory());
  return *directory;
}

}  // namespace spoke
