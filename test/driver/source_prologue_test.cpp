#include "driver/source_prologue.hpp"

#include <map>

#include <gtest/gtest.h>

namespace {

using spoke::driver::prologue;
using spoke::driver::source_file;
const std::string sycl = "#include <sycl/sycl.hpp>\n";

std::optional<prologue> prologue_of(const std::string& source,
                                    const std::map<std::string, std::string>& own = {}) {
  return spoke::driver::read_prologue(
      {"a.cpp", source}, [&](const auto&, const std::string& name, bool) {
        return own.contains(name) ? std::optional(source_file{name, own.at(name)}) : std::nullopt;
      });
}

TEST(source_prologue, may_hold_comments_and_standard_headers) {
  EXPECT_EQ(prologue_of(sycl + "#define LATER"), prologue{});
  EXPECT_EQ(prologue_of("\xEF\xBB\xBF// \\brief\r\n/* #define A\n*/\r\n" + sycl), prologue{});
  EXPECT_EQ(prologue_of("#include <vector> // why\n  #  include\"math.h\"\n" + sycl),
            (prologue{{"vector", "math.h"}, {}}));
}

TEST(source_prologue, names_the_macros_that_the_header_must_not_meet) {
  EXPECT_EQ(prologue_of("#define A 1 /* why */\r\n#ifndef B\n# define C(x) x\n#endif\n" + sycl),
            (prologue{{}, {"A", "B", "C"}}));
}

TEST(source_prologue, goes_on_in_the_programs_own_headers) {
  EXPECT_EQ(prologue_of("#include \"a.h\"\n#include <b.h>\nint x;",
                        {{"a.h", "#pragma once\n#include <map>"},
                         {"b.h", "#ifndef B_H\n#define B_H\n" + sycl + "int y;\n#endif\n"}}),
            (prologue{{"map"}, {"B_H"}}));
  for (const char* text : {"int x;\n", "#include \"a.h\"\n", "#pragma pack(1)\n"})
    EXPECT_EQ(prologue_of("#include \"a.h\"\n" + sycl, {{"a.h", text}}), std::nullopt) << text;
  EXPECT_EQ(prologue_of("#include \"sycl/sycl.hpp\"\n", {{"sycl/sycl.hpp", "int x;"}}),
            std::nullopt);
}

TEST(source_prologue, may_hold_nothing_else_that_could_change_the_header) {
  for (const char* before :
       {"#undef A\n", "#if 0\n", "#ifdef A\n", "#define A\n#ifndef A\n", "#ifndef A\n#else\n",
        "#define A \\\n", "#define A /* open\n", "#define A R\"(\n", "#pragma pack(1)\n",
        "#include \"mine.h\"\n", "#include <mine.h>\n", "#include <complex.h>\n",
        "#include_next <vector>\n", "int x;\n", "// joined \\\n", "// joined \\ \r\n", "/* open\n",
        "/* *\\\n/\n#define A /* */\n", "//"})
    EXPECT_EQ(prologue_of(before + sycl), std::nullopt) << before;
  EXPECT_EQ(prologue_of("#include <vector>\n"), std::nullopt);
}

}  // namespace
