// Building OpenCL C, SPIR-V and LLVM IR: options, include files, linking and bad input.
#include "source/building.hpp"

namespace {

using sycl::errc;
using test::answering;
using test::language;
using test::throws;
namespace syclex = test::syclex;

class build_test : public test::building {
 protected:
  int answer(const std::string& code, const std::string& options = "",
             const syclex::include_files& files = {}) {
    return answer_of(build(language::opencl, code, options, files));
  }
};

TEST_P(build_test, options_are_read_as_people_type_them) {
  const std::string code = answering("A + 10 * sizeof(T) + 1000 * sizeof(TEXT)");
  for (const char* options :
       {R"(-DA=3 -DT=ushort -DTEXT=\"$x;\ \`\")",
        R"(  -D A=3 -D "T=unsigned short" -D 'TEXT="$x; `"' -cl-mad-enable)",
        "-DA=1+2\r\n-DT=unsigned short\t-DTEXT='\"12345\"' -g -cl-opt-disable"})
    EXPECT_EQ(answer(code, options), 6023) << options;

  const syclex::build_options apart(
      std::vector<std::string>{"-D", "A=3", "-DT=short -DTEXT=int", ""});
  EXPECT_EQ(answer_of(syclex::build(source_of(language::opencl, code), syclex::properties{apart})),
            4023);
}

TEST_P(build_test, a_bad_option_is_named) {
  for (const char* option :
       {"--bogus", "-cl-bogus", "-o", "stray", "@file", "-D", "-cl-std=CL9.9", "-I'open"})
    EXPECT_TRUE(throws(errc::invalid, {option}, [&] { answer(answering("1"), option); }));
  EXPECT_EQ(answer(answering("1"), "-cl-nv-verbose"), 1);
  EXPECT_NE(log.find("-cl-nv-verbose"), std::string::npos);
}

TEST_P(build_test, the_version_is_1_2_unless_an_option_names_another) {
  EXPECT_EQ(answer(answering("__OPENCL_C_VERSION__")), 120);
  EXPECT_EQ(answer(answering("__OPENCL_C_VERSION__"), "-cl-std=CL3.0"), 300);
  EXPECT_TRUE(device.ext_oneapi_supports_cl_c_version(syclex::opencl_c_3_0));
  EXPECT_FALSE(device.ext_oneapi_supports_cl_c_version({4, 0, 0}));
}

TEST_P(build_test, macros_agree_with_the_device_queries) {
  std::string sum = "0";
  int expected = 0, bit = 1;
  for (const std::string macro :
       {"cl_khr_fp64", "cl_khr_fp16", "cl_khr_int64_base_atomics", "cl_khr_subgroups",
        "cl_khr_subgroup_shuffle", "cl_khr_3d_image_writes", "cl_amd_media_ops", "__opencl_c_fp64",
        "__opencl_c_int64", "__opencl_c_generic_address_space",
        "__opencl_c_atomic_scope_all_devices", "__opencl_c_images", "__opencl_c_pipes",
        "__IMAGE_SUPPORT__"}) {
    sum.append("\n#ifdef ")
        .append(macro)
        .append("\n+")
        .append(std::to_string(bit))
        .append("\n#endif\n");
    if (device.ext_oneapi_supports_cl_extension(macro) ||
        device.ext_oneapi_supports_cl_c_feature(macro))
      expected += bit;
    bit *= 2;
  }
  EXPECT_EQ(answer(answering(sum), "-cl-std=CL3.0"), expected);
  syclex::cl_version version{};
  EXPECT_EQ(device.ext_oneapi_supports_cl_extension("cl_khr_fp64", &version),
            device.has(sycl::aspect::fp64));
  EXPECT_EQ(version.major == 1, device.has(sycl::aspect::fp64));
}

TEST_P(build_test, include_files_are_found_by_any_path) {
  syclex::include_files files("top.h", "#include \"deep/er.h\"\n#define TOP 1");
  files.add("deep/er.h", "#include \"../side by side.h\"\n#define DEEP 20");
  files.add("side by side.h", "#define SIDE 300");
  files.add("../above.h", "#define ABOVE 4000");
  files.add("/no/such/folder/far.h", "#define FAR 50000");
  files.add("listed/in.h", "#define IN 600000");
  EXPECT_EQ(answer("#include <top.h>\n#include \"../above.h\"\n#include \"/no/such/folder/far.h\"\n"
                   "#include <in.h>\n" +
                       answering("TOP + DEEP + SIDE + ABOVE + FAR + IN"),
                   "-I listed", files),
            654321);
  EXPECT_TRUE(throws(errc::invalid, {"top.h"}, [&] { files.add("top.h", ""); }));
  files.add("./top.h", "");
  EXPECT_TRUE(throws(errc::invalid, {"top.h"}, [&] { source_of(language::opencl, "", files); }));
}

TEST_P(build_test, source_as_editors_save_it_builds_like_clean_source) {
  const std::string mark = "\xEF\xBB\xBF";
  std::string code = mark +
                     "// caf\xE9\r\n#include \"h.h\"\r\n#define SUM 1 + \\\r\n H\r\n/* \xA9 */" +
                     answering("SUM") + "// no line break";
  code += '\0';
  EXPECT_EQ(answer(code, "-Werror", {"h.h", mark + "#define H 6 // \xFC\r\n"}), 7);
  EXPECT_EQ(log, "");
}

TEST_P(build_test, the_log_has_the_line_and_the_compilers_message) {
  EXPECT_TRUE(throws(errc::build, {"\n<source>.cl:3:", "undeclared identifier 'missing'"},
                     [&] { answer("\r\n\r\n" + answering("missing")); }));
  EXPECT_NE(log.find("undeclared"), std::string::npos);
  EXPECT_TRUE(throws(errc::build, {"\nbad.h:2:", "stop"},
                     [&] { answer("#include \"bad.h\"", "", {"bad.h", "\n#error stop"}); }));
  EXPECT_TRUE(throws(errc::build, {"nowhere"},
                     [&] { answer("int nowhere(void);" + answering("nowhere()")); }));

  const std::string warned = "#warning careful\n" + answering("2");
  EXPECT_TRUE(throws(errc::build, {"careful"}, [&] { answer(warned, "-Werror"); }));
  for (int from_the_cache = 0; from_the_cache < 2; ++from_the_cache) {
    EXPECT_EQ(answer(warned), 2);
    EXPECT_TRUE(log.starts_with("<source>.cl:1:2: warning: careful")) << log;
  }
}

TEST_P(build_test, bad_input_is_refused_and_the_queue_goes_on) {
  const sycl::context owner = queue.get_context();
  EXPECT_TRUE(throws(errc::invalid, {"std::byte"}, [&] {
    syclex::create_kernel_bundle_from_source(owner, language::spirv, "text");
  }));
  EXPECT_TRUE(throws(errc::invalid, {"std::string"}, [&] {
    syclex::create_kernel_bundle_from_source(owner, language::opencl, test::bytes_of("text"));
  }));
  EXPECT_TRUE(throws(errc::invalid, {"at least one device"}, [&] {
    syclex::build(source_of(language::opencl, ""), std::vector<sycl::device>());
  }));
  EXPECT_TRUE(throws(errc::build, {"16 MiB"}, [&] { answer(std::string((16 << 20) + 1, ' ')); }));
  for (const char* module : {"", "\x03\x02\x23\x07", "kernel void text() {}"})
    EXPECT_TRUE(throws(errc::build, {"SPIR-V"}, [&] { build(language::spirv, module); }));
  EXPECT_TRUE(
      throws(errc::build, {}, [&] { build(language::ext_spoke_llvm_ir, "define nothing"); }));
  EXPECT_FALSE(build(language::opencl, "").ext_oneapi_has_kernel("answer"));
  EXPECT_EQ(answer(answering("1")), 1);
}

TEST_P(build_test, a_kernel_stays_in_its_context) {
  const test::executable foreign = syclex::build(syclex::create_kernel_bundle_from_source(
      sycl::context(device), language::opencl, answering("1")));
  EXPECT_TRUE(throws(errc::invalid, {"'answer'", "contexts"}, [&] { answer_of(foreign); }));
}

TEST_P(build_test, objects_of_different_languages_link) {
  const auto caller =
      syclex::compile(source_of(language::opencl, "int twice(int);" + answering("twice(21)")));
  const auto callee = syclex::compile(source_of(language::ext_spoke_llvm_ir, R"(
    target triple = "spir64-unknown-unknown"
    define spir_func i32 @twice(i32 %x) {
      %sum = add i32 %x, %x
      ret i32 %sum
    })"));
  EXPECT_EQ(answer_of(sycl::link({caller, callee})), 42);
  EXPECT_TRUE(throws(errc::build, {"twice"}, [&] { sycl::link(caller); }));
}

TEST_P(build_test, an_inline_function_may_be_in_every_object) {
  const std::string shared_part = "inline int one(void) { return 1; } int two(void);";
  const auto first =
      syclex::compile(source_of(language::opencl, shared_part + answering("one() + two()")),
                      syclex::properties{syclex::build_options{"-cl-opt-disable"}});
  const auto second = syclex::compile(
      source_of(language::opencl, shared_part + "int two(void) { return 2 * one(); }"),
      syclex::properties{syclex::build_options{"-cl-std=CL2.0"}});
  EXPECT_EQ(answer_of(sycl::link({first, second})), 3);
}

TEST_P(build_test, each_bundle_has_variables_of_its_own) {
  const std::string code = "int count = 5; global int* pointer = &count;" + answering("++*pointer");
  const test::executable first = build(language::opencl, code, "-cl-std=CL3.0");
  const test::executable second = build(language::opencl, code, "-cl-std=CL3.0");
  EXPECT_EQ(answer_of(first), 6);
  EXPECT_EQ(answer_of(first), 7);
  EXPECT_EQ(answer_of(second), 6);
}

SPOKE_TEST_ON_EVERY_DEVICE(build_test);

}  // namespace
