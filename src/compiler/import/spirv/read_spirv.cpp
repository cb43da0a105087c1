// Reads SPIR-V through the Khronos translator, or with Spoke's own reader where that cannot be
// done.
#include <filesystem>

#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FileSystem.h>

#include "compiler/import/spirv/reader.hpp"
#include "compiler/import/steps.hpp"
#include "support/child_process.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"
#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace spoke::importer {
namespace {

namespace fs = std::filesystem;

constexpr const char* setting = "SPOKE_SPIRV_TRANSLATOR";
constexpr std::size_t quoted_bytes = 1000;
constexpr std::chrono::seconds translation_time_limit{120};

// Older ones misread too many modules, and newer ones write bitcode that this LLVM cannot read.
constexpr std::array translator_names = {"llvm-spirv-22", "llvm-spirv-21", "llvm-spirv-20",
                                         "llvm-spirv-19", "llvm-spirv-18"};

constexpr const char* how_to_install =
    "Install llvm-spirv-19, with 'apt install llvm-spirv-19' or 'conda install -c conda-forge "
    "llvm-spirv-19', and put it on the PATH or its path in SPOKE_SPIRV_TRANSLATOR";

bool is_program(const fs::path& file) {
  return llvm::sys::fs::is_regular_file(file.string()) && llvm::sys::fs::can_execute(file.string());
}

std::optional<fs::path> search(llvm::ArrayRef<const char*> names) {
  const fs::path prefix = own_directory().parent_path().parent_path();
  std::vector<fs::path> folders = {own_directory(), prefix / "bin", prefix / "translator/bin"};
  for (const char* environment : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const std::optional<std::string> root = text_setting(environment))
      folders.push_back(fs::path(*root) / "bin");
  const std::string path = text_setting("PATH").value_or("");
  llvm::append_range(folders, split_and_trim(path, ":"));
  for (const char* name : names)
    for (const fs::path& folder : folders)
      if (folder.is_absolute() && is_program(folder / name)) return folder / name;
  return std::nullopt;
}

fs::path chosen_translator(const std::string& chosen) {
  const std::optional<fs::path> found =
      chosen.find('/') == std::string::npos ? search(chosen.c_str()) : chosen;
  if (!found || !is_program(*found))
    fail(error_kind::build,
         "the SPIR-V translator is missing: {} is '{}', and there is no such program. {}. Or unset "
         "it, and Spoke reads the module itself",
         setting, chosen, how_to_install);
  return *found;
}

std::unique_ptr<llvm::Module> translate(const fs::path& translator, llvm::ArrayRef<word> words,
                                        llvm::LLVMContext& context) {
  const child_outcome outcome =
      run_program({translator, "-r", "--spirv-target-env=SPV-IR", "/dev/stdin", "-o", "-"},
                  {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(word)},
                  translation_time_limit);
  if (outcome.status != 0 || outcome.output.empty())
    fail(error_kind::build, "{} {} on the SPIR-V module: {}\nUnset {}, and Spoke reads it itself",
         translator.string(), outcome.accident.empty() ? "failed" : outcome.accident,
         trim(outcome.messages).substr(0, quoted_bytes), setting);
  std::unique_ptr<llvm::Module> module = read_ir(outcome.output, context);
  // It makes up a sign for each integer.
  for (llvm::Function& function : *module) function.setMetadata("kernel_arg_base_type", nullptr);
  return module;
}

std::unique_ptr<llvm::Module> read_directly(const checked_module& given,
                                            llvm::LLVMContext& context) try {
  std::unique_ptr<llvm::Module> module = spirv_reader(context).read(given.words);
  if (const std::string faults = faults_in(*module); !faults.empty())
    fail(error_kind::build, "the SPIR-V module is invalid or corrupt: {}", faults);
  return module;
} catch (const error&) {
  if (given.fault.empty()) throw;
  fail(error_kind::build, "the SPIR-V module is invalid or corrupt: {}", given.fault);
}

// A module that breaks a rule is taken if Spoke's own reader finds one meaning for it.
std::unique_ptr<llvm::Module> read(const checked_module& given, const fs::path& default_translator,
                                   llvm::LLVMContext& context) {
  const std::string chosen(unquote(text_setting(setting).value_or("")));
  if (!chosen.empty() && lower_case(chosen) != "none") {
    if (!given.fault.empty()) read_directly(given, context);
    return translate(chosen_translator(chosen), given.words, context);
  }
  std::optional<fs::path> found;
  if (chosen.empty() && given.fault.empty())
    found = is_program(default_translator) ? default_translator : search(translator_names);
  if (!found) return read_directly(given, context);
  try {
    return translate(*found, given.words, context);
  } catch (const error&) {
    return read_directly(given, context);
  }
}

// A product and a sum may round once, unless a kernel says otherwise.
void allow_contraction(llvm::Module& module, llvm::ArrayRef<word> words) {
  for (const instruction& each : instructions_in(words))
    if (each.code == spv::OpExecutionMode && each[1] == spv::ExecutionModeContractionOff) return;
  for (llvm::Function& function : module)
    for (llvm::Instruction& step : llvm::instructions(function))
      if (llvm::isa<llvm::BinaryOperator>(step) && step.getType()->isFPOrFPVectorTy())
        step.setHasAllowContract(true);
}

}  // namespace

std::unique_ptr<llvm::Module> read_spirv(std::string_view code, std::string_view default_translator,
                                         llvm::LLVMContext& context, std::string& log) {
  const checked_module given = checked_spirv(code);
  std::unique_ptr<llvm::Module> module = read(given, default_translator, context);
  allow_contraction(*module, given.words);
  if (!given.fault.empty())
    log += fmt::format("warning: the SPIR-V module does not validate: {}\n", given.fault);
  return module;
}

}  // namespace spoke::importer
