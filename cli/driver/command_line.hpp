// The user's arguments, understood as far as the driver needs.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spoke::driver {

// An input file, or an option with the value that follows it as a word of its own.
struct argument {
  std::string text;
  std::optional<std::string> value;

  bool is_input() const { return text == "-" || !text.starts_with('-'); }

  // A pattern that ends in '*' matches any ending.
  bool matches(std::initializer_list<std::string_view> patterns) const;
};

struct command_line {
  std::vector<argument> arguments;  // with response files expanded
  std::vector<std::string> words;   // the same, to hand to clang
  std::vector<std::string> warnings;
  bool is_sycl = true;  // false where the driver stands in for a C compiler

  bool has(std::initializer_list<std::string_view> patterns) const;
  bool links() const;
};

// Turns DPC++'s options into clang's. `program` is the name that the driver was called by, which
// may be one of DPC++'s.
command_line parse_command_line(const std::vector<std::string>& typed,
                                std::string_view program = "spoke++");

}  // namespace spoke::driver
