// Preloaded into a program, this takes the place of its main. The loader has then found its
// libraries and registered their kernels, just as in a real run.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "aot/options.hpp"
#include "support/error.hpp"
#include "support/shared_library.hpp"

namespace spoke::aot {
namespace {

std::string prepare(const options& given) {
  void* entry = dlsym(RTLD_DEFAULT, "__spoke_prepare_kernels");
  for (const std::string& file : given.files)
    if (!std::filesystem::equivalent(file, "/proc/self/exe"))
      if (void* const found = shared_library(file).find("__spoke_prepare_kernels")) entry = found;
  if (entry == nullptr)
    fail(error_kind::invalid,
         "{} does not use this version of Spoke. If it opens a library that does, name that too.",
         given.files[0]);
  std::string report;
  if (!reinterpret_cast<decltype(&__spoke_prepare_kernels)>(entry)(given.request, report))
    throw error(error_kind::build, report);
  return report;
}

// It skips the program's destructors, which may count on what main would have done.
int other_main(int argc, char** argv, char** /*environment*/) {
  int status = 0;
  try {
    std::puts(prepare(read_options(argc, argv)).c_str());
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "spoke-aot: %s\n", problem.what());
    status = 1;
  }
  std::fflush(nullptr);
  _exit(status);
}

}  // namespace
}  // namespace spoke::aot

extern "C" __attribute__((visibility("default"))) int __libc_start_main(void* /*main*/, int argc,
                                                                        char** argv, void* start,
                                                                        void* finish,
                                                                        void* loader_finish,
                                                                        void* stack_end) {
  const auto real =
      reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  // The linker that the compiler starts must run its own main.
  unsetenv("LD_PRELOAD");
  return real(reinterpret_cast<void*>(spoke::aot::other_main), argc, argv, start, finish,
              loader_finish, stack_end);
}
