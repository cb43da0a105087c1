// Runs a target's lowering, or one step of it, on the function @kernel of a textual module.
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/jit/diagnostics.hpp"
#include "compiler/jit/slice_image.hpp"
#include "compiler/jit/target.hpp"
#include "support/error.hpp"

namespace {

namespace cl = llvm::cl;
using spoke::launch_kind;

cl::opt<std::string> input(cl::Positional, cl::init("-"));
cl::opt<std::string> only("pass", cl::desc("The one step to run"));
cl::opt<std::string> architecture("arch", cl::init("x86-64-v4"));
cl::opt<unsigned> format_version("format-version", cl::init(87));
cl::opt<std::string> math_library("math-library");
cl::opt<launch_kind> kind("kind", cl::init(launch_kind::range),
                          cl::values(clEnumValN(launch_kind::single_task, "single_task", ""),
                                     clEnumValN(launch_kind::range, "range", ""),
                                     clEnumValN(launch_kind::nd_range, "nd_range", "")));
cl::opt<unsigned> dimensions("dimensions", cl::init(1));
cl::list<unsigned> local_size("local-size", cl::CommaSeparated, cl::desc("By axis"));
cl::opt<unsigned> sub_group_size("sub-group-size");
cl::opt<unsigned> closure_size("closure-size", cl::init(64));
cl::opt<bool> small_indices("small-indices");
cl::opt<bool> short_rows("short-rows");
cl::opt<bool> width_one("width-one");
cl::opt<bool> for_opencl("opencl", cl::desc("PTX for NVIDIA's OpenCL driver"));
cl::list<std::string> lacks("lacks", cl::CommaSeparated, cl::desc("Features of a SPIR-V device"));
cl::list<unsigned> known("known", cl::CommaSeparated, cl::desc("Offsets, sizes and values"));
cl::list<std::string> pointers(
    "pointers", cl::CommaSeparated,
    cl::desc("Offsets, each followed by any of i for isolated, w for written and a for aligned"));
cl::opt<bool> wanted("wanted", cl::desc("Print the facts that the kernel wants instead of IR"));
cl::opt<bool> slice("slice", cl::desc("Start from the slice of a large module for @kernel"));
cl::opt<bool> assembly("assembly", cl::desc("Print the target's code instead of IR"));

spoke::assumptions assumptions_from_options() {
  spoke::assumptions assumed;
  auto& [about, facts] = assumed;
  for (unsigned next = 0; next + 2 < known.size(); next += 3, ++about.value_count) {
    about.values.at(about.value_count) = {static_cast<std::uint16_t>(known[next]),
                                          static_cast<std::uint8_t>(known[next + 1])};
    facts.values[about.value_count] = known[next + 2];
    facts.known |= 1U << about.value_count;
  }
  for (const std::string& pointer : pointers) {
    const auto has = [&](char letter) { return llvm::is_contained(pointer, letter); };
    spoke::argument_field& field = about.pointers.at(about.pointer_count);
    field.offset = std::stoi(pointer);
    if (has('w')) field.roles = spoke::argument_field::is_written;
    if (has('i')) facts.isolated |= 1U << about.pointer_count;
    if (has('a')) facts.aligned |= 1U << about.pointer_count;
    ++about.pointer_count;
  }
  return assumed;
}

void print_wanted(const spoke::kernel_properties& properties) {
  const auto print = [](const char* kind, llvm::ArrayRef<spoke::argument_field> fields) {
    for (const spoke::argument_field field : fields)
      llvm::outs() << fmt::format("{} at {}, {} bytes, roles {}\n", kind, field.offset, field.bytes,
                                  field.roles);
  };
  print("value", {properties.wanted.values.data(), properties.wanted.value_count});
  print("pointer", {properties.wanted.pointers.data(), properties.wanted.pointer_count});
  llvm::outs() << properties.remarks.data();
}

spoke::compile_request request_from_options() {
  const bool is_ptx = architecture.starts_with("sm_");
  spoke::compile_request request;
  request.symbol = request.source_name = "kernel";
  request.closure_size = closure_size;
  request.closure_alignment = 8;
  request.assumed = assumptions_from_options();
  request.sub_group_size = sub_group_size != 0 ? sub_group_size : is_ptx ? 32 : 16;
  request.variant = {kind, static_cast<std::uint8_t>(dimensions), small_indices, short_rows, {}};
  for (unsigned axis = 0; axis < 3 && !local_size.empty(); ++axis)
    request.variant.local_size[axis] = axis < local_size.size() ? local_size[axis] : 1;
  request.target.format = is_ptx ? spoke::code_format::ptx : spoke::code_format::cpu_shared_object;
  if (is_ptx && for_opencl) request.target.format = spoke::code_format::opencl_ptx;
  request.target.architecture = architecture;
  request.target.format_version = format_version;
  request.target.vectorize = !width_one;
  request.target.math_library = math_library;
  if (architecture == "spirv") {
    const auto has = [](const char* feature) { return !llvm::is_contained(lacks, feature); };
    request.target.format = spoke::code_format::spirv;
    request.target.spirv = {has("fp16"),
                            has("fp64"),
                            has("atomic64"),
                            has("float_atomic_add"),
                            has("system_scope"),
                            has("generic_addresses"),
                            1024};
  }
  return request;
}

// The second slice is of an image that has been read already.
std::unique_ptr<llvm::Module> slice_of(const llvm::Module& whole) {
  const std::string image = spoke::bitcode_of(whole);
  const std::optional<std::string> first = spoke::slice_image(image, {"kernel"});
  if (!first) spoke::fail(spoke::error_kind::invalid, "the module is not sliced");
  if (spoke::slice_image(image, {"kernel"}) != first)
    spoke::fail(spoke::error_kind::invalid, "two slices differ");
  std::unique_ptr<llvm::Module> module = spoke::read_lazily(*first, whole.getContext());
  llvm::cantFail(module->materializeAll());
  return module;
}

void lower() {
  spoke::throw_on_fatal_errors();
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  const spoke::compile_request request = request_from_options();
  spoke::kernel_module kernel{request, llvm::parseIRFile(input, problem, context), {}, {}, {}};
  if (!kernel.module)
    spoke::fail(spoke::error_kind::invalid, "line {}: {}", problem.getLineNo(),
                problem.getMessage().str());
  if (slice) kernel.module = slice_of(*kernel.module);
  kernel.entry = kernel.module->getFunction("kernel");
  if (kernel.entry == nullptr) spoke::fail(spoke::error_kind::invalid, "there is no @kernel");
  if (kernel.module->getTargetTriple().empty()) {
    const llvm::Triple host("x86_64-pc-linux-gnu");
    kernel.module->setTargetTriple(host);
    kernel.module->setDataLayout(host.computeDataLayout());
  }

  const spoke::target& target = spoke::target_for(request.target.format);
  kernel.machine = target.create_machine(request.target);
  spoke::pass_runner run(kernel, only);
  target.lower(run);
  if (run.steps_run() == 0)
    spoke::fail(spoke::error_kind::invalid, "there is no step '{}'", only.getValue());
  spoke::verify(kernel, only);
  if (wanted)
    print_wanted(kernel.properties);
  else if (assembly && kernel.machine == nullptr)
    llvm::outs() << target.emit(kernel);
  else if (assembly)
    llvm::outs() << spoke::generate_code(kernel, llvm::CodeGenFileType::AssemblyFile);
  else
    llvm::outs() << *kernel.module;
}

}  // namespace

int main(int argc, char** argv) try {
  cl::ParseCommandLineOptions(argc, argv);
  lower();
  return 0;
} catch (const std::exception& problem) {
  llvm::errs() << "error: " << problem.what() << '\n';
  return 1;
}
