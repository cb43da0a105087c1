// spoke-aot: starts a program with in_place_of_main.cpp preloaded.
#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "aot/options.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/shared_library.hpp"

namespace spoke::aot {
namespace {

// Only a program that names a loader can have its main replaced. Any other file is opened as a
// library, and so is never started.
bool names_a_loader(const std::string& path) {
  const file_descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  Elf64_Ehdr header{};
  if (pread(file.get(), &header, sizeof header, 0) != sizeof header ||
      std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
    fail(error_kind::invalid, "{} is not a program or a shared library for this machine.", path);
  struct stat status{};
  if (fstat(file.get(), &status) != 0 || (status.st_mode & (S_ISUID | S_ISGID)) != 0)
    fail(error_kind::invalid, "{} is set-user-ID or set-group-ID. Prepare it before that is set.",
         path);
  Elf64_Phdr segment{};
  for (int index = 0; index < header.e_phnum && segment.p_type != PT_INTERP; ++index)
    if (pread(file.get(), &segment, sizeof segment, header.e_phoff + index * sizeof segment) <= 0)
      break;
  return segment.p_type == PT_INTERP;
}

[[noreturn]] void start(const options& given, char** argv) {
  const std::string module = own_directory().parent_path() / "lib/spoke/libspoke-aot.so";
  // By descriptor, because LD_PRELOAD cannot hold a path with a space.
  const int descriptor = open(module.c_str(), O_RDONLY);
  const std::string preload = fmt::format("/proc/self/fd/{}", descriptor);
  if (descriptor < 0 || access(preload.c_str(), R_OK) != 0)
    fail(error_kind::runtime, "cannot open {}: {}. Check that the installation is whole.", module,
         std::strerror(errno));
  setenv("LD_PRELOAD", preload.c_str(), 1);
  // A copy of libspoke that lies beside the program, ready to ship, has no compiler.
  const char* const earlier = std::getenv("LD_LIBRARY_PATH");
  const std::string libraries = own_directory().parent_path() / "lib";
  const bool has_earlier = earlier != nullptr && *earlier != '\0';
  setenv("LD_LIBRARY_PATH",
         (has_earlier ? fmt::format("{}:{}", earlier, libraries) : libraries).c_str(), 1);
  const std::string program = names_a_loader(given.files[0]) ? given.files[0] : "/proc/self/exe";
  execv(program.c_str(), argv);
  fail(error_kind::runtime, "cannot start {}: {}.", program, std::strerror(errno));
}

}  // namespace
}  // namespace spoke::aot

int main(int argc, char** argv) try {
  spoke::aot::start(spoke::aot::read_options(argc, argv), argv);
} catch (const std::exception& problem) {
  std::fprintf(stderr, "spoke-aot: %s\n", problem.what());
  return 1;
}
