#include "driver/command_line.hpp"

#include <filesystem>
#include <fstream>

#include <gtest/gtest.h>
#include <unistd.h>

#include "support/error.hpp"

namespace {

using spoke::driver::parse_command_line;
using words = std::vector<std::string>;

TEST(command_line, links_only_when_clang_would) {
  const std::pair<words, bool> rows[] = {
      {{"a.cpp"}, true},
      {{"a.o", "-o", "a"}, true},
      {{"-shared", "-x", "c++", "-"}, true},
      {{"-MD", "a.cpp"}, true},
      {{"-L.", "-lmain"}, true},
      {{"-Xlinker", "-E", "a.o"}, true},
      {{"a.cpp", "-o", "-c"}, true},
      {{}, false},
      {{"-v"}, false},
      {{"-I", "folder", "-o", "a"}, false},
      {{"-c", "a.cpp"}, false},
      {{"-E", "a.cpp"}, false},
      {{"-MM", "a.cpp"}, false},
      {{"-r", "a.o"}, false},
      {{"a.hpp"}, false},
      {{"-x", "c++-header", "a.cpp"}, false},
  };
  for (const auto& [typed, links] : rows)
    EXPECT_EQ(parse_command_line(typed).links(), links) << testing::PrintToString(typed);
}

TEST(command_line, drops_the_options_of_dpcpp_and_no_others) {
  const std::pair<words, words> rows[] = {
      {{"-fsycl", "-fsycl-targets=spir64", "-fsycl-unnamed-lambda", "a.cpp"}, {"a.cpp"}},
      {{"-Xsycl-target-backend", "--cuda-gpu-arch=sm_90", "-O2"}, {"-O2"}},
      {{"-Xsycl-target-backend=spir64_gen", "-device pvc", "-g"}, {"-g"}},
      {{"--gcc-toolchain=", "--gcc-toolchain=/usr"}, {"--gcc-toolchain=/usr"}},
      {{"-fp-model=precise", "-sycl-std=2020"}, {"-ffp-model=precise"}},
      {{"-o", "-fsycl", "-fsycl"}, {"-o", "-fsycl"}},
      {{"--in-place-of", "/usr/bin/c++", "-c"}, {"-c"}},
  };
  for (const auto& [typed, passed] : rows) EXPECT_EQ(parse_command_line(typed).words, passed);
}

TEST(command_line, translates_what_clang_spells_differently) {
  const std::pair<words, words> rows[] = {
      {{"-qopenmp", "-fiopenmp", "-qopenmp-simd"}, {"-fopenmp", "-fopenmp", "-fopenmp-simd"}},
      {{"-fp-model", "strict", "-fp-model=fast=2"}, {"-ffp-model=strict", "-ffp-model=aggressive"}},
      {{"-ffp-model=consistent"}, {"-fno-fast-math", "-ffp-contract=off"}},
      {{"-xHost", "-xCORE-AVX2", "-xSSE4.2"},
       {"-march=native", "-march=core-avx2", "-march=nehalem"}},
      {{"-xc++", "-x", "c++"}, {"-xc++", "-x", "c++"}},
      {{"-debug", "minimal", "-debug", "a.cpp"}, {"-gline-tables-only", "-g", "a.cpp"}},
      {{"-ipo", "-qopt-zmm-usage=high", "-diag-disable", "10441", "-lsycl"}, {"-lspoke"}},
      {{"-Xs", "-device pvc", "--offload-arch=sm_90", "-fgpu-inline-threshold=9"}, {}},
      {{"-fopenmp", "--offload-arch=sm_90"}, {"-fopenmp", "--offload-arch=sm_90"}},
      {{"-fsycl", "-fno-sycl"}, {"-USYCL_LANGUAGE_VERSION"}},
      {{"-fno-sycl", "-fsycl", "-fno-sycl-unnamed-lambda"}, {"-U__SYCL_UNNAMED_LAMBDA__"}},
      {{"-fsycl", "-fsycl-link", "a.o", "-o", "b.o"},
       {"-c", "-x", "c++", "/dev/null", "-o", "b.o"}},
  };
  for (const auto& [typed, passed] : rows) {
    const auto line = parse_command_line(typed);
    EXPECT_EQ(line.words, passed);
    EXPECT_EQ(line.warnings, words{});
  }
}

TEST(command_line, warns_once_of_an_option_whose_meaning_is_lost) {
  const words rows[] = {{"-qmkl=sequential"},
                        {"-fsycl-host-compiler=g++"},
                        {"-fsycl-default-sub-group-size", "16"},
                        {"-fsycl-targets=spir64,amdgcn-amd-amdhsa"},
                        {"-fopenmp-targets=spir64"},
                        {"-Xsycl-target-backend=spir64_gen", "-device pvc -options -large-grf"},
                        {"-Xsycl-target-frontend", "-DONLY_THERE"},
                        {"-Xshardware"},
                        {"-Xarch_device", "-O1"},
                        {"-lmkl_sycl_blas"},
                        {"-sycl-std=2017"},
                        {"-fsycl-yet-to-come"}};
  for (const words& option : rows) {
    words typed = option;
    typed.insert(typed.end(), option.begin(), option.end());
    const auto line = parse_command_line(typed);
    EXPECT_EQ(line.words, words{});
    ASSERT_EQ(line.warnings.size(), 1u) << option[0];
    EXPECT_NE(line.warnings[0].find(option[0]), std::string::npos);
    typed.emplace_back("-w");
    EXPECT_EQ(parse_command_line(typed).warnings, words{});
  }
}

TEST(command_line, behaves_as_the_compiler_that_it_is_called) {
  EXPECT_EQ(parse_command_line({"a.cpp"}, "icpx").words, (words{"-O2", "a.cpp"}));
  EXPECT_EQ(parse_command_line({"-g", "a.cpp"}, "icpx").words, (words{"-g", "a.cpp"}));
  EXPECT_EQ(parse_command_line({"a.cpp"}, "clang++").words, words{"a.cpp"});
  EXPECT_FALSE(parse_command_line({"a.c"}, "icx").is_sycl);
  EXPECT_TRUE(parse_command_line({"-fsycl", "a.cpp"}, "icx").is_sycl);
}

TEST(command_line, refuses_what_it_cannot_honour) {
  EXPECT_THROW(parse_command_line({"a.cpp", "-o"}), spoke::error);
  EXPECT_THROW(parse_command_line({"a.cpp", "-fsycl-device-only"}), spoke::error);
  EXPECT_THROW(parse_command_line({"a.cpp", "-fp-model=exact"}), spoke::error);
}

class response_file : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  std::string argument() const { return "@" + path_; }

  std::string holding(const std::string& text) const {
    std::ofstream(path_) << text;
    return argument();
  }

 private:
  std::string path_ = testing::TempDir() + "spoke-options-" + std::to_string(getpid());
};

TEST_F(response_file, is_read_as_people_save_it) {
  const std::string text = "\xEF\xBB\xBF-fsycl \"a b.cpp\"\r\n-DX='\"y z\"' c\\ d.o\r\n";
  EXPECT_EQ(parse_command_line({holding(text)}).words, (words{"a b.cpp", "-DX=\"y z\"", "c d.o"}));
}

TEST_F(response_file, stays_a_file_when_nothing_in_it_changes) {
  const auto line = parse_command_line({holding("-c a.cpp")});
  EXPECT_EQ(line.words, words{argument()});
  EXPECT_FALSE(line.links());
}

TEST_F(response_file, may_not_include_itself) {
  EXPECT_THROW(parse_command_line({holding(argument())}), spoke::error);
}

}  // namespace
