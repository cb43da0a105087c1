#include "compiler/import/run_importer.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/thread.h>

#include "compiler/import/steps.hpp"
#include "compiler/jit/diagnostics.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace spoke::importer {
namespace {

constexpr std::optional<unsigned> stack_bytes = 256U << 20U;  // LLVM recurses deeply
constexpr rlim_t memory_bytes = rlim_t{8} << 30U;  // corrupt bitcode may ask for any amount

// A sanitizer has mapped terabytes by now.
rlim_t mapped_bytes() {
  const std::string pages = read_file("/proc/self/statm").value_or("");
  return std::strtoull(pages.c_str(), nullptr, 10) * getpagesize();
}

void lower_limit(int resource, rlim_t most) {
  if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur > most) {
    limit.rlim_cur = most;
    setrlimit(resource, &limit);
  }
}

std::unique_ptr<llvm::Module> read_inputs(std::span<char*> arguments, std::string_view translator,
                                          llvm::LLVMContext& context, std::string& warnings) {
  if (arguments.empty() || arguments.size() % 2 != 0)
    fail(error_kind::build,
         "usage: {} {{spirv|llvm-ir BYTES}}... <inputs >image\nSpoke's runtime runs this program",
         importer_name);
  const diagnostic_log log(context);
  std::unique_ptr<llvm::Module> linked;
  const file_descriptor input(dup(STDIN_FILENO));
  for (; !arguments.empty(); arguments = arguments.subspan(2)) {
    const std::string code = input.read(std::strtoull(arguments[1], nullptr, 10)).value_or("");
    const bool is_spirv = std::string_view(arguments[0]) == "spirv";
    std::unique_ptr<llvm::Module> next =
        is_spirv ? read_spirv(code, translator, context, warnings) : read_ir(code, context);
    if (!linked)
      linked = std::move(next);
    else
      llvm::Linker::linkModules(*linked, std::move(next));
    log.throw_if_failed();
  }
  return linked;
}

imported_module import_program(std::span<char*> arguments, std::string_view translator,
                               llvm::LLVMContext& context) {
  const compile_request no_request;
  program program{{no_request, {}, {}, {}, {}}, {}};
  program.code.module = read_inputs(arguments, translator, context, program.result.log);
  build_entries(program);
  flatten_address_spaces(program);
  inline_functions(program);
  lower_builtins(program);
  place_variables(program);
  if (const std::string faults = faults_in(program.module()); !faults.empty())
    fail(error_kind::build, "the code gives a built-in function types that it does not take: {}",
         faults);
  inline_functions(program);  // the library's
  find_needs(program);

  llvm::raw_string_ostream bitcode(program.result.bitcode);
  llvm::WriteBitcodeToFile(program.module(), bitcode);
  return std::move(program.result);
}

// Ends the process at once: after an error, LLVM's objects may not be fit to destroy.
[[noreturn]] void run(std::span<char*> arguments, std::string_view translator) {
  throw_on_fatal_errors();
  llvm::LLVMContext context;
  try {
    const bool is_written = file_descriptor(STDOUT_FILENO)
                                .write(encode(import_program(arguments, translator, context)));
    if (!is_written) std::perror("cannot hand over the imported code");
    std::_Exit(is_written ? EXIT_SUCCESS : EXIT_FAILURE);
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "%s\n", problem.what());
    std::_Exit(EXIT_FAILURE);
  }
}

}  // namespace

void run_importer(std::span<char*> arguments, std::string_view default_translator) {
  lower_limit(RLIMIT_CORE, 0);
  lower_limit(RLIMIT_DATA, mapped_bytes() + memory_bytes);
  llvm::thread(stack_bytes, [&] { run(arguments, default_translator); }).join();
}

}  // namespace spoke::importer
