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

TEST(command_line, refuses_what_it_cannot_honour) {
  EXPECT_THROW(parse_command_line({"a.cpp", "-o"}), spoke::error);
  EXPECT_THROW(parse_command_line({"a.cpp", "-fsycl-device-only"}), spoke::error);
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
