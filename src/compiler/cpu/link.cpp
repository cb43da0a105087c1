#include "compiler/cpu/link.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>

#include <array>
#include <cstring>
#include <set>
#include <vector>

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include "support/error.hpp"
#include "support/files.hpp"

namespace spoke::cpu {
namespace {

constexpr const char* vector_math_library = "libmvec.so.1";

// The loader knows where the C library lives even where no development files are installed.
const char* library_defining(const std::string& symbol) {
  static const std::array<void*, 4> libraries = {
      dlopen(vector_math_library, RTLD_LAZY), dlopen("libm.so.6", RTLD_LAZY),
      dlopen("libgcc_s.so.1", RTLD_LAZY), dlopen("libc.so.6", RTLD_LAZY)};
  for (void* library : libraries) {
    void* const address = library != nullptr ? dlsym(library, symbol.c_str()) : nullptr;
    if (Dl_info found{}; address != nullptr && dladdr(address, &found) != 0) return found.dli_fname;
  }
  return nullptr;
}

// Reading a library's symbols is most of a link's time, so only those that are needed are named.
std::set<std::string> libraries_for(const std::string& object) {
  const auto file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({object, "kernel"}));
  std::set<std::string> paths;
  for (const llvm::object::SymbolRef& symbol : file->symbols())
    if ((llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) != 0)
      if (const char* path = library_defining(llvm::cantFail(symbol.getName()).str()))
        paths.emplace(path);
  return paths;
}

// GNU ld comes first because it starts fastest.
std::string find_linker() {
  for (const char* name : {"ld.bfd", "ld", "ld.lld-22", "ld.lld"}) {
    if (auto path = llvm::sys::findProgramByName(name, {"/usr/bin"})) return *path;
    if (auto path = llvm::sys::findProgramByName(name)) return *path;
  }
  fail(error_kind::build,
       "the CPU device needs a linker, and neither ld nor ld.lld is on PATH. "
       "Install binutils");
}

std::string create_scratch_folder() {
  llvm::SmallString<128> folder;
  const std::error_code problem = llvm::sys::fs::createUniqueDirectory("spoke", folder);
  if (problem && llvm::sys::fs::createUniqueDirectory("/tmp/spoke", folder))
    fail(error_kind::build, "a temporary folder cannot be made ({}). Set TMPDIR to a writable one",
         problem.message());
  return std::string(folder);
}

std::string read_if_present(const std::string& path) {
  const auto contents = llvm::MemoryBuffer::getFile(path);
  return contents ? (*contents)->getBuffer().str() : std::string();
}

// A linker that was killed leaves part of a file. The section headers are the last of a whole one.
bool is_whole(const std::string& library) {
  Elf64_Ehdr header{};
  if (library.size() < sizeof header || !library.starts_with(ELFMAG)) return false;
  std::memcpy(&header, library.data(), sizeof header);
  return header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize <= library.size();
}

}  // namespace

std::string link_shared_object(const std::string& object) {
  const std::set<std::string> libraries = libraries_for(object);
  const std::string linker = find_linker();
  const std::string folder = create_scratch_folder();
  const llvm::scope_exit clean_up([&] { std::ignore = llvm::sys::fs::remove_directories(folder); });
  const std::string input = folder + "/kernel.o";
  const std::string output = folder + "/kernel.so";
  const std::string log = folder + "/log";

  // Not llvm::writeToOutput, which would put LLVM's signal handlers in place of the program's.
  const file_descriptor file(open(input.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR));
  if (!file || !file.write(object))
    fail(error_kind::build, "cannot write {}: {}. Set TMPDIR to a folder with free space", input,
         std::generic_category().message(errno));

  // With fewer segments, a kernel takes less time to load and fewer of the process's mappings.
  std::vector<llvm::StringRef> arguments = {
      linker, "-shared", "--eh-frame-hdr", "-znoexecstack", "-znoseparate-code", "-o",
      output, input};
  // The program has the sanitizer's runtime.
  if (object.find("__asan_init") == std::string::npos) arguments.emplace_back("--no-undefined");
  arguments.insert(arguments.end(), libraries.begin(), libraries.end());
  std::string problem;
  llvm::sys::ExecuteAndWait(linker, arguments, std::nullopt, {"", log, log}, 0, 0, &problem);

  // A host that ignores SIGCHLD never learns the status, so the file has to tell.
  std::string library = read_if_present(output);
  if (!is_whole(library))
    fail(error_kind::build, "{} failed: {}{}", linker, read_if_present(log), problem);
  return library;
}

bool has_vector_math_function(const std::string& symbol) {
  static void* const library = dlopen(vector_math_library, RTLD_LAZY | RTLD_LOCAL);
  return library != nullptr && dlsym(library, symbol.c_str()) != nullptr;
}

}  // namespace spoke::cpu
