#include "driver/dpcpp_options.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace spoke::driver {
namespace {

using result = std::optional<translation>;

// A rule's patterns and its replacement are lists of words. The first rule that matches counts.
struct rule {
  std::string_view patterns;
  std::string_view replacement = "";
  std::string_view warning = "";
};

// clang-format off
constexpr rule rules[] = {
    // Options that clang spells differently.
    {"-qopenmp -fiopenmp", "-fopenmp"},
    {"-qno-openmp -fno-iopenmp", "-fno-openmp"},
    {"-qopenmp-simd -fiopenmp-simd", "-fopenmp-simd"},
    {"-qno-openmp-simd -fno-iopenmp-simd", "-fno-openmp-simd"},
    {"-fast", "-O3 -ffp-model=aggressive"},
    {"-fma", "-ffp-contract=fast"},
    {"-no-fma", "-ffp-contract=off"},
    {"-fhonor-nan-compares", "-fhonor-nans"},
    {"-ansi-alias", "-fstrict-aliasing"},
    {"-no-ansi-alias", "-fno-strict-aliasing"},
    {"-vec", "-fvectorize"},
    {"-no-vec", "-fno-vectorize"},
    {"-fstack-security-check", "-fstack-protector-strong"},
    {"-strict-ansi", "-pedantic"},
    {"-debug=none"},
    {"-debug=minimal", "-gline-tables-only"},
    {"-debug -debug=*", "-g"},
    {"-EP", "-E -P"},
    {"-dryrun", "-###"},
    {"-fhelp -fsycl-help -fsycl-help=*", "--help"},
    {"-qtbb -tbb", "--start-no-unused-arguments -ltbb --end-no-unused-arguments"},
    {"-lsycl -lsycl-preview", "-lspoke"},

    // Options whose meaning Spoke cannot give.
    {"-qmkl -qmkl=* -qmkl-* -mkl -mkl=* -lmkl_sycl*", "",
     "oneMKL's SYCL libraries hold code that only DPC++ can link. Build oneMath with spoke++, or "
     "link oneMKL's C interface with -lmkl_rt"},
    {"-qdaal* -daal* -qipp* -ipp -ipp=* -ipp-link=* -qactypes -fortlib -qopenmp-stubs", "",
     "Spoke does not know where that library is. Name it with -I, -L and -l"},
    {"-fsycl-host-compiler=* -fsycl-host-compiler-options=*", "",
     "clang compiles the host's code together with the kernels. Other compilers can link the result"},
    {"-fsycl-host-only", "", "kernels are always part of the object file"},
    {"-fsycl-default-sub-group-size -fsycl-default-sub-group-size=*", "",
     "each device has its own default. Give kernels [[sycl::reqd_sub_group_size(N)]]"},
    {"-fsycl-pstl-offload -fsycl-pstl-offload=*", "",
     "the standard parallel algorithms stay on the host. Use oneDPL's device policies"},
    {"-fsycl-enable-function-pointers", "", "a kernel cannot call through a pointer"},
    {"-fsycl-explicit-simd -fsycl-cuda-compatibility -fsycl-fp64-conv-emu -fsycl-instrument-device-code",
     "", "Spoke has no such mode"},
    {"-fintelfpga -reuse-exe=* -fsycl-link=*", "", "Spoke does not compile for FPGAs"},
    {"-fsycl-dump-device-code=* -save-offload-code=* -fsycl-device-obj=spirv -fsycl-device-obj=asm", "",
     "device code is made when a kernel first runs. Set SPOKE_DUMP_DIR to see it"},
    {"-fimf-* -ffp-accuracy=*", "",
     "math functions have SYCL's precision in kernels, and the C library's on the host"},
    {"-foffload-fp32-prec-div -foffload-fp32-prec-sqrt -fsycl-fp32-prec-sqrt", "",
     "the CPU and NVIDIA GPUs always round these correctly, and other drivers choose for themselves"},
    {"-qopt-report*", "", "clang reports with -Rpass=, and Spoke with SPOKE_DUMP_DIR"},
    {"-ftarget-register-alloc-mode=*", "", "each device's compiler allocates registers its own way"},
    {"-Xsycl-target-frontend*", "", "the host and kernels are compiled with the same options"},
    {"-Xsycl-target-linker* -Xopenmp-target-backend* -Xopenmp-target-frontend* -Xopenmp-target-linker*",
     "", "Spoke does not run that tool"},
    {"-sycl-std=2020"},
    {"-sycl-std=*", "", "Spoke implements SYCL 2020, with the spellings that it keeps from 1.2.1"},

    // How DPC++ packs and links device code, which Spoke settles when the program runs.
    {"-fsycl -fno-sycl* -fsycl-unnamed-lambda -fsycl-device-code-split* -fsycl-rdc -fsycl-link "
     "-fsycl-id-queries-* -fsycl-range-rounding=* -fsycl-disable-range-rounding "
     "-fsycl-exp-range-rounding -fsycl-early-optimizations -fsycl-dead-args-optimization "
     "-fsycl-device-lib* -fsycl-device-obj=llvmir -fsycl-max-parallel-link-jobs=* -fsycl-use-* "
     "-fsycl-force-* -fsycl-allow-* -fsycl-libspirv-path=* -fsycl-footer-path=* -fsycl-embed-ir "
     "-fsycl-decompose-functor -fsycl-optimize-non-user-code -fsycl-remove-unused-external-funcs "
     "-fsycl-add-default-spec-consts-image -fsycl-esimd-* -fsycl-link-huge-device-code "
     "-flink-huge-device-code -fno-link-huge-device-code -fpreview-breaking-changes "
     "-ftarget-compile-fast -ftarget-export-symbols -fno-target-export-symbols "
     "-fno-offload-fp32-prec-* -fno-bundle-offload-arch -nolibsycl --gcc-toolchain= --intel"},
    // Hints and permissions, which leave a program's meaning alone.
    {"-ipo* -no-ipo -ip -ax* -mauto-arch=* -qopt-* -qno-opt-* -qoverride-limits -unroll* "
     "-inline-* -vec-threshold* -fvec-* -fno-vec-* -fp-speculation=* -fp-speculation -ftz -no-ftz "
     "-prec-div -no-prec-div -prec-sqrt -no-prec-sqrt -fno-honor-nan-compares -fno-alias "
     "-fargument-noalias -align -restrict -scalar-rep -no-scalar-rep -global-hoist -no-global-hoist "
     "-traceback -sox -sox=* -no-sox -fsystem-debug -fno-system-debug -parallel-source-info* "
     "-static-intel -shared-intel -no-intel-lib* -qopenmp-link=* -qopenmp-threadprivate=*"},
    // Warnings and remarks that Spoke never gives.
    {"-Wsycl-* -Wno-sycl-* -Werror=sycl-* -Wno-error=sycl-* -Wno-recommended-option "
     "-Wno-debug-disables-optimization -Rno-debug-disables-optimization -diag-disable* -diag-enable*"},

    {"-fsycl-*", "", "Spoke does not know it"},
};
// clang-format on

std::string_view after(std::string_view text, char separator) {
  const std::size_t place = text.find(separator);
  return place == std::string_view::npos ? "" : text.substr(place + 1);
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

translation replace_with(std::string_view words) {
  translation made;
  for (const std::string_view word : split_and_trim(words, " "))
    if (!word.empty()) made.options.emplace_back(word);
  return made;
}

result translate_float_model(const argument& option) {
  if (!option.matches({"-fp-model", "-fp-model=*", "-ffp-model=*"})) return std::nullopt;
  constexpr std::pair<std::string_view, std::string_view> models[] = {
      {"precise", "-ffp-model=precise"},
      {"source", "-ffp-model=precise"},
      {"strict", "-ffp-model=strict"},
      {"fast", "-ffp-model=fast"},
      {"fast=1", "-ffp-model=fast"},
      {"fast=2", "-ffp-model=aggressive"},
      {"aggressive", "-ffp-model=aggressive"},
      {"consistent", "-fno-fast-math -ffp-contract=off"},
      {"except", "-ffp-exception-behavior=strict"},
      {"no-except", "-ffp-exception-behavior=ignore"}};
  const std::string asked = option.value.value_or(std::string(after(option.text, '=')));
  for (const auto& [name, options] : models) {
    if (name != asked) continue;
    return options == option.text ? std::nullopt : result(replace_with(options));
  }
  fail(error_kind::invalid,
       "'{}' is not a floating-point model; use precise, fast, fast=2, consistent or strict",
       asked);
}

// Intel's -xCODE names a processor in capitals, where clang's -x names a language in small letters.
result translate_processor(const argument& option) {
  if (!option.matches({"-x*"}) || option.value) return std::nullopt;
  const std::string code = lower_case(option.text.substr(2));
  if (code != "host" && code[0] == option.text[2]) return std::nullopt;
  constexpr std::pair<std::string_view, std::string_view> processors[] = {
      {"host", "native"},
      {"sse2", "x86-64"},
      {"sse3", "nocona"},
      {"ssse3", "core2"},
      {"sse4.1", "penryn"},
      {"sse4.2", "nehalem"},
      {"avx", "sandybridge"},
      {"avx2", "haswell"},
      {"core-avx512", "skylake-avx512"},
      {"common-avx512", "x86-64-v4"}};
  for (const auto& [name, processor] : processors)
    if (name == code) return translation{{fmt::format("-march={}", processor)}, ""};
  return translation{{"-march=" + code}, ""};
}

result translate_targets(const argument& option) {
  const std::string_view targets = after(option.text, '=');
  if (option.matches({"-fopenmp-targets=*"}) && contains(targets, "spir64"))
    return translation{{}, "OpenMP's target regions run on the host"};
  if (!option.matches({"-fsycl-targets=*"})) return std::nullopt;
  if (contains(targets, "fpga")) return translation{{}, "Spoke does not compile for FPGAs"};
  if (contains(targets, "amd"))
    return translation{{}, "Spoke has no HIP backend. The program runs on all its other devices"};
  return translation{};
}

// Naming a device is harmless, because kernels are compiled for the one that they run on.
result translate_backend_options(const argument& option) {
  if (!option.matches({"-Xs*"}) ||
      option.matches({"-Xsycl-target-frontend*", "-Xsycl-target-linker*"}))
    return std::nullopt;
  const std::vector<std::string> words = replace_with(option.value.value_or(option.text)).options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const argument word{words[i], std::nullopt};
    if (word.matches({"-device"}))
      ++i;
    else if (!word.matches({"--cuda-gpu-arch=*", "--offload-arch=*", "-march=*", "--march=*"}))
      return translation{{}, "kernels are compiled when they first run, with Spoke's own options"};
  }
  return translation{};
}

// These are clang's own, and stay if the command also compiles CUDA, HIP or OpenMP for a GPU.
result translate_gpu_option(const argument& option, const command_line& typed) {
  if (!option.matches({"--offload-*", "--no-offload-*", "--cuda-*", "--rocm-*", "-fgpu-*",
                       "-fno-gpu-*", "-fcuda-*", "-fno-cuda-*", "-nocudalib", "-nogpulib",
                       "-Xcuda-*", "-Xarch_device"}))
    return std::nullopt;
  const bool has_gpu_source = std::ranges::any_of(typed.arguments, [](const argument& one) {
    if (one.is_input()) return one.text.ends_with(".cu") || one.text.ends_with(".hip");
    return one.matches({"-xcuda", "-xhip"}) ||
           (one.matches({"-x"}) && (one.value == "cuda" || one.value == "hip"));
  });
  const bool offloads_openmp =
      typed.has({"-fopenmp-targets=*"}) ||
      (typed.has({"-fopenmp", "-fopenmp=*"}) && !typed.has({"-fsycl-targets=*"}));
  if (has_gpu_source || offloads_openmp) return std::nullopt;
  if (!option.value) return translation{};
  return translation{{}, "kernels get the host's options and Spoke's own"};
}

}  // namespace

result translate_dpcpp_option(const argument& option, const command_line& typed) {
  if (option.is_input()) return std::nullopt;
  if (option.matches({"-fsycl-device-only", "-fsyclbin*"}))
    fail(error_kind::invalid, "'{}' is not supported: kernels are always part of the object file",
         option.text);
  for (const auto translate :
       {translate_float_model, translate_processor, translate_targets, translate_backend_options})
    if (result found = translate(option)) return found;
  if (result found = translate_gpu_option(option, typed)) return found;
  for (const rule& one : rules)
    for (const std::string_view pattern : split_and_trim(one.patterns, " ")) {
      if (!option.matches({pattern})) continue;
      translation found = replace_with(one.replacement);
      found.warning = one.warning;
      return found;
    }
  return std::nullopt;
}

}  // namespace spoke::driver
