#include "runtime/library_unloading.hpp"

#include <link.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include "runtime/graph.hpp"
#include "support/shutdown.hpp"

namespace spoke::runtime {
namespace {

struct search {
  std::uintptr_t inside;
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
};

int check_library(dl_phdr_info* library, std::size_t /*size*/, void* state) {
  auto& wanted = *static_cast<search*>(state);
  std::uintptr_t begin = UINTPTR_MAX;
  std::uintptr_t end = 0;
  for (const Elf64_Phdr& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    begin = std::min(begin, library->dlpi_addr + segment.p_vaddr);
    end = std::max(end, library->dlpi_addr + segment.p_vaddr + segment.p_memsz);
  }
  if (wanted.inside < begin || wanted.inside >= end) return 0;
  wanted.begin = begin;
  wanted.end = end;
  return 1;
}

}  // namespace

void wait_for_functions_of_library(const abi::image& leaving) {
  if (shutdown_has_begun()) return;  // the code stays where it is
  search library{reinterpret_cast<std::uintptr_t>(&leaving)};
  dl_iterate_phdr(check_library, &library);
  const auto users = graph::unfinished_commands([&](const command& each) {
    return each.user_code >= library.begin && each.user_code < library.end;
  });
  for (const position& each : users) each.wait();
}

}  // namespace spoke::runtime
