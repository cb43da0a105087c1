// What the importer says of kernels and of bad input, with no device.
#include <algorithm>
#include <cstring>
#include <random>

#include <gtest/gtest.h>

#include "opencl_c/files.hpp"
#include "support/child_process.hpp"
#include "support/compile_request.hpp"
#include "support/error.hpp"
#include "support/import_request.hpp"

namespace {

using spoke::import_format;
using spoke::parameter_kind;

spoke::imported_module imported(import_format format, const std::string& code) {
  return spoke::import_module(IMPORTER, {{{format, code}}});
}

std::string output_of(const std::vector<std::string>& command, const std::string& input) {
  const spoke::child_outcome outcome = spoke::run_program(command, input, std::chrono::seconds(60));
  if (outcome.status != 0) throw std::runtime_error(outcome.messages);
  return outcome.output;
}

std::string compiled(const std::string& opencl_c) {
  return output_of(
      {CLANG, "-x", "cl", "--target=spir64", "-cl-std=CL3.0", "-cl-kernel-arg-info", "-I",
       test::kernels, "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-c", "-o", "-", "-"},
      opencl_c);
}

std::string assembled(const std::string& text) {
  return output_of({ASSEMBLER, "--target-env", "spv1.4", "-o", "-", "-"}, text);
}

// A kernel with further capabilities, or with a body.
std::string module_with(const std::string& capabilities, const std::string& body = "") {
  return assembled("OpCapability Addresses OpCapability Kernel OpCapability Int64 " + capabilities +
                   " OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %main \"k\" %input"
                   " %void = OpTypeVoid %long = OpTypeInt 64 0 %type = OpTypeFunction %void"
                   " %pointer = OpTypePointer Input %long %input = OpVariable %pointer Input"
                   " %main = OpFunction %void None %type %start = OpLabel " +
                   body + " OpReturn OpFunctionEnd");
}

std::string complaint_about(import_format format, const std::string& code) {
  try {
    imported(format, code);
  } catch (const spoke::error& problem) {
    EXPECT_EQ(problem.kind(), spoke::error_kind::build);
    return problem.what();
  }
  return "no complaint";
}

struct refusal {
  std::string code;
  const char* words;
};

void expect_refusals(import_format format, const std::vector<refusal>& rows) {
  for (const auto& [code, words] : rows) {
    const std::string complaint = complaint_about(format, code);
    EXPECT_NE(complaint.find(words), std::string::npos) << words << " is not in: " << complaint;
  }
}

std::string with_word(std::string module, std::size_t index, std::uint32_t value) {
  std::memcpy(&module[index * 4], &value, sizeof value);
  return module;
}

class importer : public testing::Test {
  void SetUp() override { test::read_spirv_with("none"); }
};

TEST_F(importer, describes_parameters_and_needs) {
  const auto kernels = imported(import_format::llvm_ir, compiled(R"(
    typedef struct { char tag; double weight; } item;
    __attribute__((reqd_work_group_size(8, 4, 2), intel_reqd_sub_group_size(16)))
    kernel void full(uchar a, const global float* b, item c, local int* d, float3 e, long f) {
      local char own[5];
      own[a] = *b * c.weight;
      *d = own[f] + e.z;
    }
    kernel void flat(global int* out) { out[get_global_id(0)] = get_global_size(1); })"))
                           .kernels;
  ASSERT_EQ(kernels.size(), 2U);
  const spoke::imported_kernel& full = kernels[0];
  std::string layout;
  for (const spoke::imported_parameter& each : full.parameters)
    layout += fmt::format("{} {}: {} at {}, ", each.type, each.name, each.size, each.offset);
  EXPECT_EQ(layout,
            "uchar a: 1 at 40, float* b: 8 at 48, item c: 16 at 64, int* d: 8 at 80, "
            "float3 e: 16 at 88, long f: 8 at 104, ");
  EXPECT_EQ(full.parameters[0].number, spoke::number_kind::unsigned_integer);
  EXPECT_EQ(full.parameters[1].kind, parameter_kind::global_pointer);
  EXPECT_TRUE(full.parameters[1].is_const);
  EXPECT_EQ(full.parameters[2].kind, parameter_kind::value);
  EXPECT_EQ(full.parameters[3].kind, parameter_kind::local_pointer);
  EXPECT_EQ(full.required_local_size, (std::array<std::uint32_t, 3>{8, 4, 2}));
  EXPECT_EQ(full.required_sub_group_size, 16U);
  EXPECT_EQ(full.local_bytes, 5U);
  EXPECT_TRUE(full.needs_groups && full.aspects != 0);
  EXPECT_FALSE(kernels[1].needs_groups || kernels[1].aspects != 0);
}

TEST_F(importer, links_modules) {
  const std::string user =
      compiled("int seven(void); kernel void k(global int* p) { *p = seven(); }");
  const std::string definer = compiled("int seven(void) { return 7; }");
  expect_refusals(import_format::llvm_ir, {{user, "kernel 'k' calls seven"}});
  EXPECT_EQ(spoke::import_module(
                IMPORTER, {{{import_format::llvm_ir, user}, {import_format::llvm_ir, definer}}})
                .kernels.size(),
            1U);
}

TEST_F(importer, says_what_is_wrong_with_llvm_ir) {
  const std::string bitcode = compiled("kernel void k() {}");
  expect_refusals(
      import_format::llvm_ir,
      {{" \r\n", "empty"},
       {bitcode.substr(0, bitcode.size() / 2), "truncated"},
       {"define void @k() {\n  ret\n}", "line 3"},
       {"define i32 @k() {\n  %x = add i32 %x, 1\n  ret i32 %x\n}", "not valid"},
       {"target triple = \"nvptx64-nvidia-cuda\"", "spir64"},
       {module_with(""), "really SPIR-V"},
       {std::string(spoke::import_byte_limit + 1, ' '), "the limit is 64 MiB"},
       {compiled("int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }"
                 "kernel void k(global int* p) { *p = f(*p); }"),
        "calls f, which is recursive"},
       {compiled("kernel void k(read_only image2d_t picture) {}"), "image2d_t"},
       {compiled("kernel void k(global uint* p) { *p = sub_group_clustered_reduce_add(*p, 4); }"),
        "sub_group_clustered_reduce_add"},
       {compiled("extern constant int far; kernel void k(global int* p) { *p = far; }"), "'far'"}});
  EXPECT_EQ(complaint_about(import_format::llvm_ir, "\xEF\xBB\xBF; a comment\r\n"), "no complaint");
}

TEST_F(importer, says_what_is_wrong_with_spirv) {
  const std::string good = module_with("");
  expect_refusals(import_format::spirv,
                  {{"", "empty"},
                   {good.substr(0, 12), "truncated"},
                   {good.substr(0, good.size() - 2), "truncated"},
                   {good.substr(0, good.size() - 4), "truncated"},
                   {with_word(good, 0, 0x12345678), "magic number"},
                   {with_word(good, 1, 0x00090900), "version 9.9"},
                   {with_word(good, 5, 0), "corrupt"},
                   {module_with("", "%sum = OpIAdd %long %start %nowhere"), "invalid"},
                   {module_with("", "%x = OpLoad %long %input %sum = OpFAdd %long %x %x"), "FAdd"},
                   {module_with("OpCapability Shader"), "graphics shader"},
                   {module_with("OpCapability Pipes"), "unsupported capability Pipes"},
                   {with_word(good, 12, 1), "Physical64"},
                   {module_with("", "%size = OpSizeOf %long %input"), "OpSizeOf"}});

  std::string swapped = good;
  for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(imported(import_format::spirv, swapped).kernels.at(0).name, "k");
}

TEST_F(importer, warns_of_a_broken_rule_that_does_no_harm) {
  EXPECT_EQ(imported(import_format::spirv, module_with("")).log, "");
  const std::string lacks_capability =
      module_with("", "%no = OpUndef %long %x = OpBitReverse %long %no");
  EXPECT_NE(imported(import_format::spirv, lacks_capability).log.find("BitReverse"),
            std::string::npos);
}

TEST_F(importer, names_an_unknown_built_in_variable) {
  expect_refusals(import_format::llvm_ir, {{R"(
    @__spirv_BuiltInSubDeviceIDINTEL = external addrspace(1) constant i32
    define spir_kernel void @k(ptr addrspace(1) %out) {
      %id = load i32, ptr addrspace(1) @__spirv_BuiltInSubDeviceIDINTEL
      store i32 %id, ptr addrspace(1) %out
      ret void
    })",
                                            "built-in variable SubDeviceIDINTEL"}});
}

TEST_F(importer, names_a_translator_that_is_missing_or_fails) {
  test::read_spirv_with("/no such/llvm-spirv");
  expect_refusals(import_format::spirv, {{module_with(""), "conda-forge llvm-spirv-19"}});
  test::read_spirv_with("/bin/false");
  expect_refusals(import_format::spirv, {{module_with(""), "/bin/false failed"}});
}

// Any answer will do, but for an exception of another kind, or the end of this process.
TEST_F(importer, survives_damage) {
  std::mt19937 random(6);
  int refused = 0;
  for (const auto& [format, whole] :
       {std::pair(import_format::spirv, test::made_module("handwritten.spv")),
        std::pair(import_format::llvm_ir,
                  compiled("kernel void k(global float* p) { *p = sin(*p); }"))})
    for (int round = 0; round < 15; ++round) {
      std::string damaged = whole;
      damaged[random() % whole.size()] ^= static_cast<char>(1U << random() % 8);
      refused += complaint_about(format, damaged) != "no complaint" ? 1 : 0;
    }
  EXPECT_GE(refused, 10);
}

// CI has no NVIDIA GPU to run them on.
TEST_F(importer, makes_kernels_that_compile_to_ptx) {
  for (const spoke::imported_module& module :
       {imported(import_format::llvm_ir, compiled(test::kernel_source("memory.cl"))),
        imported(import_format::llvm_ir, compiled(test::kernel_source("groups.cl"))),
        imported(import_format::llvm_ir, test::kernel_source("generated.ll"))})
    for (const spoke::imported_kernel& kernel : module.kernels) {
      spoke::compile_request request;
      request.bitcode = module.bitcode;
      request.symbol = request.source_name = kernel.symbol;
      request.closure_size = kernel.closure_size;
      request.closure_alignment = kernel.closure_alignment;
      request.sub_group_size = 32;
      request.variant.kind = spoke::launch_kind::nd_range;
      request.target.format = spoke::code_format::ptx;
      request.target.architecture = "sm_90";
      request.target.format_version = 87;
      spoke::compiled_kernel result;
      std::string message;
      EXPECT_TRUE(spoke_compile(request, result, message)) << kernel.name << ": " << message;
      EXPECT_NE(result.code.find("atom."), std::string::npos) << kernel.name;
    }
}

}  // namespace
