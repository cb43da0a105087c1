#include "driver/source_prologue.hpp"

#include <gtest/gtest.h>

namespace {

using spoke::driver::headers_before_sycl;
const std::string sycl = "#include <sycl/sycl.hpp>\n";

TEST(source_prologue, may_hold_comments_and_standard_headers) {
  using names = std::vector<std::string>;
  EXPECT_EQ(headers_before_sycl(sycl + "#define LATER"), names{});
  EXPECT_EQ(headers_before_sycl("\xEF\xBB\xBF// \\brief\r\n/* #define A\n*/\r\n" + sycl), names{});
  EXPECT_EQ(headers_before_sycl("#include <vector> // why\n  #  include<math.h>\n" + sycl),
            (names{"vector", "math.h"}));
}

TEST(source_prologue, may_hold_nothing_that_could_change_the_header) {
  for (const char* before :
       {"#define NDEBUG\n", "#undef A\n", "#if 0\n", "#pragma pack(1)\n", "#include \"mine.h\"\n",
        "#include <mine.h>\n", "#include <complex.h>\n", "#include_next <vector>\n", "int x;\n",
        "// joined \\\n", "// joined \\ \r\n", "/* open\n", "/* *\\\n/\n#define A /* */\n", "//"})
    EXPECT_EQ(headers_before_sycl(before + sycl), std::nullopt) << before;
  EXPECT_EQ(headers_before_sycl("#include <vector>\n"), std::nullopt);
}

}  // namespace
