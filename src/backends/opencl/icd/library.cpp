#include "backends/opencl/icd/library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "support/shared_library.hpp"

namespace spoke::opencl::icd {
namespace {

namespace fs = std::filesystem;
using backend::outcome;
using backend::unavailable;

// Drivers from conda and from vendors' bundles often need a newer libstdc++ than the system's. They
// bring it along, but the program has loaded the system's by then.
std::string remedy_for_old_dependency(const fs::path& driver, std::string_view too_old) {
  const fs::path name = fs::path(too_old).filename();
  std::error_code ignored;
  for (const fs::path& folder : {driver.parent_path(), driver.parent_path().parent_path()})
    if (!folder.empty() && fs::exists(folder / name, ignored) &&
        !fs::equivalent(folder / name, too_old, ignored))
      return fmt::format("The driver brings a newer {}: run the program with LD_PRELOAD={}.",
                         name.string(), (folder / name).string());
  return fmt::format("Install a newer {}, or a build of the driver for this system.",
                     name.string());
}

// glibc's message starts with the file at fault, which may be a dependency.
unavailable explain(const registration& entry, const std::string& message) {
  const std::string absent = ": cannot open shared object file: No such file";
  if (message.find(": " + entry.library + absent) != std::string::npos)
    return {outcome::missing, message,
            fmt::format("Reinstall the driver, or correct or remove {}.", entry.source)};
  if (message.find(absent) != std::string::npos)
    return {outcome::failed, message,
            "Install the library that it needs, or add that library's folder to LD_LIBRARY_PATH."};
  if (const std::size_t end = message.find(": version `"); end != std::string::npos) {
    const std::size_t start = message.rfind(": ", end - 1) + 2;
    return {outcome::failed, message,
            remedy_for_old_dependency(entry.library, message.substr(start, end - start))};
  }
  return {outcome::failed, message, "Install a build of the driver that is made for this system."};
}

shared_library load(const registration& entry) {
  try {
    return shared_library(entry.library);
  } catch (const error& reason) {
    throw explain(entry, reason.what());
  }
}

bool belongs_to_a_loader(function_finder* function) {
  Dl_info place{};
  return dladdr(reinterpret_cast<void*>(function), &place) != 0 &&
         fs::path(place.dli_fname).filename().native().starts_with("libOpenCL.so");
}

// The strings of one kind, such as DT_NEEDED, in a loaded library's dynamic section.
std::vector<std::string_view> dynamic_names(ElfW(Addr) base, const ElfW(Dyn) * section,
                                            ElfW(Sxword) kind) {
  ElfW(Addr) strings = 0;
  for (const ElfW(Dyn)* entry = section; entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
  if (strings < base) strings += base;  // a read-only section is not relocated
  std::vector<std::string_view> names;
  for (const ElfW(Dyn)* entry = section; entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == kind)
      names.emplace_back(reinterpret_cast<const char*>(strings + entry->d_un.d_val));
  return names;
}

bool is_needed_by_a_loaded_library(std::string_view soname) {
  const auto needs_it = [](dl_phdr_info* object, std::size_t, void* wanted) -> int {
    for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
      if (segment.p_type == PT_DYNAMIC) {
        const auto* section = reinterpret_cast<ElfW(Dyn)*>(object->dlpi_addr + segment.p_vaddr);
        return std::ranges::count(dynamic_names(object->dlpi_addr, section, DT_NEEDED),
                                  *static_cast<std::string_view*>(wanted)) != 0;
      }
    return 0;
  };
  return dl_iterate_phdr(needs_it, &soname) != 0;
}

// Null unless the library is loaded.
const link_map* map_of(const char* library) {
  link_map* map = nullptr;
  if (void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD))
    dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return map;
}

// PoCL's devices are plugins that name its main library. The dynamic loader would give a second
// version's plugins the first version's library, which ends in a crash.
void refuse_second_of_its_name(const registration& entry) {
  const link_map* own = map_of(entry.library.c_str());
  if (own == nullptr) return;
  for (const std::string_view soname : dynamic_names(own->l_addr, own->l_ld, DT_SONAME)) {
    const link_map* first = map_of(std::string(soname).c_str());
    if (first != nullptr && first != own && is_needed_by_a_loaded_library(soname))
      throw unavailable(
          outcome::conflict,
          fmt::format("another version of it, {}, is in use, and the two cannot share a process",
                      first->l_name),
          fmt::format(
              "To use this one instead, set OCL_ICD_VENDORS={} and unset OCL_ICD_FILENAMES.",
              entry.library));
  }
}

std::string real_file_name(const std::string& library) {
  std::error_code ignored;
  if (library.find('/') == std::string::npos) return library;
  return fs::weakly_canonical(library, ignored).filename();
}

bool is_newer_file(const registration& a, const registration& b) {
  const std::string first = real_file_name(a.library);
  const std::string second = real_file_name(b.library);
  const std::size_t suffix = first.find(".so.");
  return suffix != std::string::npos && second.starts_with(first.substr(0, suffix) + ".so.") &&
         strverscmp(first.c_str(), second.c_str()) > 0;
}

}  // namespace

void preload(const registration& entry) {
  if (!entry.problem) dlopen(entry.library.c_str(), RTLD_LAZY | RTLD_LOCAL);
}

entry_points open_driver(const registration& entry) {
  const shared_library library = load(entry);
  refuse_second_of_its_name(entry);
  auto* const find =
      reinterpret_cast<function_finder*>(library.find("clGetExtensionFunctionAddress"));
  constexpr const char* lister = "clIcdGetPlatformIDsKHR";
  void* list = library.find(lister);
  // To ask a loader, or a library that links one, would start every driver on the machine.
  if (list == nullptr && find != nullptr && !belongs_to_a_loader(find)) list = find(lister);
  if (find == nullptr || list == nullptr)
    throw unavailable(outcome::invalid,
                      fmt::format("the library is not an OpenCL driver: it lacks {}", lister),
                      fmt::format("Name the vendor's driver in {}; libOpenCL.so is only a loader.",
                                  entry.source));
  return {find, reinterpret_cast<platform_lister*>(list)};
}

void put_newer_files_first(std::vector<registration>& entries) {
  for (auto place = entries.begin(); place != entries.end(); ++place)
    for (auto later = place + 1; later != entries.end(); ++later)
      if (is_newer_file(*later, *place)) std::iter_swap(place, later);
}

}  // namespace spoke::opencl::icd
