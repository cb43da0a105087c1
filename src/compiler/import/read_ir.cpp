#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/import/steps.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/words.hpp"

namespace spoke::importer {
namespace {

constexpr std::size_t quoted_bytes = 1000;

std::unique_ptr<llvm::Module> parse(std::string_view code, llvm::LLVMContext& context) {
  if (trim(code).empty()) fail(error_kind::build, "the LLVM IR is empty");
  if (code.starts_with("\x03\x02\x23\x07"))
    fail(error_kind::build, "the LLVM IR is really SPIR-V. Give it as SPIR-V");
  code = without_byte_order_mark(code);

  const std::string terminated(code);
  const llvm::ParserCallbacks use_spir64_layout([](llvm::StringRef, llvm::StringRef) {
    return llvm::Triple(spir64_triple).computeDataLayout();
  });
  llvm::SMDiagnostic problem;
  auto module = llvm::parseIR({terminated, "IR"}, problem, context, use_spir64_layout);
  if (module) return module;
  if (problem.getLineNo() <= 0)
    fail(error_kind::build, "the LLVM bitcode is truncated, corrupt or newer than LLVM 22: {}",
         problem.getMessage().str());
  fail(error_kind::build, "the LLVM IR has an error at line {}, column {}: {}\n{}",
       problem.getLineNo(), problem.getColumnNo() + 1, problem.getMessage().str(),
       problem.getLineContents().take_front(quoted_bytes).str());
}

}  // namespace

std::string faults_in(const llvm::Module& module) {
  std::string report;
  llvm::raw_string_ostream stream(report);
  llvm::verifyModule(module, &stream);
  return std::string(trim(report).substr(0, quoted_bytes));
}

std::unique_ptr<llvm::Module> read_ir(std::string_view code, llvm::LLVMContext& context) {
  std::unique_ptr<llvm::Module> module = parse(code, context);
  const llvm::Triple triple = module->getTargetTriple();
  if (!triple.empty() && triple.getArch() != llvm::Triple::spir64 &&
      triple.getArch() != llvm::Triple::spirv64)
    fail(error_kind::build, "the LLVM IR is for the target '{}'. Make it for '{}'", triple.str(),
         spir64_triple.str());
  module->setTargetTriple(llvm::Triple(spir64_triple));
  llvm::StripDebugInfo(*module);
  if (const std::string faults = faults_in(*module); !faults.empty())
    fail(error_kind::build, "the LLVM IR is not valid: {}", faults);

  // None matters here, and they could keep two modules from linking.
  module->eraseNamedMetadata(module->getOrInsertModuleFlagsMetadata());
  return module;
}

}  // namespace spoke::importer
