#include "compiler/jit/pass_runner.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <filesystem>

#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>

#include "compiler/jit/pinned_loads.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"

namespace spoke {
namespace {

std::string create_dump_folder() {
  const std::optional<std::string> root = text_setting("SPOKE_DUMP_DIR");
  if (!root) return {};
  static std::atomic<unsigned> kernels_dumped{0};
  std::string folder = fmt::format("{}/{}-{:03}/", *root, getpid(), kernels_dumped++);
  std::error_code problem;
  std::filesystem::create_directories(folder, problem);
  if (problem)
    fail(error_kind::build, "SPOKE_DUMP_DIR is '{}', which cannot be written to ({})", *root,
         problem.message());
  return folder;
}

void dump(const kernel_module& kernel, const std::string& path, double milliseconds) {
  std::error_code problem;
  llvm::raw_fd_ostream file(path, problem);
  if (!problem) {
    file << fmt::format("; {:.2f} ms, for {}\n", milliseconds, kernel.request.source_name)
         << *kernel.module;
    file.close();
    problem = file.error();
    file.clear_error();
  }
  if (problem) fail(error_kind::build, "{} cannot be written ({})", path, problem.message());
}

}  // namespace

pass_runner::pass_runner(kernel_module& kernel, std::string only)
    : kernel_(kernel), only_(std::move(only)), dump_prefix_(create_dump_folder()) {}

void pass_runner::operator()(llvm::StringRef name, kernel_pass pass) {
  if (!only_.empty() && (name != only_ || steps_run_ != 0)) return;
  const auto start = std::chrono::steady_clock::now();
  pass(kernel_);
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  ++steps_run_;
  if (dump_prefix_.empty()) return;
  dump(kernel_, fmt::format("{}{:02}-{}.ll", dump_prefix_, steps_run_, name.str()), took.count());
  verify(kernel_, name);
}

void verify(const kernel_module& kernel, llvm::StringRef last_step) {
  std::string report;
  llvm::raw_string_ostream stream(report);
  if (llvm::verifyModule(*kernel.module, &stream))
    fail(error_kind::build, "Spoke's step '{}' made invalid code, which is a fault in Spoke:\n{}",
         last_step.str(), report);
}

void run_llvm_passes(kernel_module& kernel, llvm::StringRef pipeline) {
  llvm::PassInstrumentationCallbacks callbacks;
  pin_masked_loads(callbacks);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(kernel.machine.get(), {}, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager passes;
  if (llvm::Error problem = builder.parsePassPipeline(passes, pipeline))
    fail(error_kind::build, "LLVM rejects a pass list: {}", llvm::toString(std::move(problem)));
  passes.run(*kernel.module, modules);
}

}  // namespace spoke
