#include "driver/source_prologue.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "support/words.hpp"

namespace spoke::driver {
namespace {

// Headers that may come in any order.
constexpr std::string_view standard_headers =
    " algorithm any array assert.h atomic bitset cassert cctype cerrno cfloat chrono cinttypes"
    " climits cmath complex condition_variable cstdarg cstddef cstdint cstdio cstdlib cstring ctime"
    " ctype.h deque errno.h exception fcntl.h filesystem float.h fstream functional future getopt.h"
    " initializer_list inttypes.h iomanip ios iostream istream iterator limits limits.h list map"
    " math.h memory mutex new numeric optional ostream queue random set sstream stack stdarg.h"
    " stdbool.h stddef.h stdexcept stdint.h stdio.h stdlib.h string string.h string_view sys/stat.h"
    " sys/time.h sys/types.h thread time.h tuple type_traits typeinfo unistd.h unordered_map"
    " unordered_set utility variant vector cfenv charconv concepts csignal forward_list numbers"
    " ranges ratio regex shared_mutex span strings.h system_error valarray ";

// Also ends a cycle of includes.
constexpr int max_own_headers = 32;

bool consume(std::string_view& text, std::string_view expected) {
  if (!text.starts_with(expected)) return false;
  text.remove_prefix(expected.size());
  return true;
}

void skip_any_of(std::string_view& text, std::string_view letters) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(letters)));
}

// Returns what came before `end`.
std::string_view consume_through(std::string_view& text, std::string_view end) {
  const std::string_view before = text.substr(0, text.find(end));
  text.remove_prefix(std::min(text.size(), before.size() + end.size()));
  return before;
}

// A backslash before the end of a line joins it to the next, and so can move a comment's end.
bool joins_lines(std::string_view comment) {
  for (consume_through(comment, "\\"); !comment.empty(); consume_through(comment, "\\")) {
    skip_any_of(comment, " \t\r");
    if (comment.starts_with('\n')) return true;
  }
  return false;
}

std::string_view consume_name(std::string_view& text) {
  skip_any_of(text, " \t");
  const std::string_view start = text;
  skip_any_of(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
  return start.substr(0, start.size() - text.size());
}

std::string_view consume_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  return line;
}

void skip_blanks_and_comments(std::string_view& text) {
  while (true) {
    skip_any_of(text, " \t\r\n");
    if (consume(text, "//"))
      consume_line(text);
    else if (consume(text, "/*"))
      consume_through(text, "*/");
    else
      return;
  }
}

// A comment or a raw string can carry a directive on to the next line.
bool may_go_on(std::string_view line) {
  const std::size_t comment = line.rfind("/*");
  return line.find("R\"") != line.npos ||
         (comment != line.npos && line.find("*/", comment + 2) == line.npos);
}

enum class outcome : std::uint8_t { goes_on, reaches_sycl, unknown };

class scanner {
 public:
  explicit scanner(const header_reader& read) : read_(read) {}

  prologue found;

  outcome scan(const source_file& file) {
    const std::string_view whole = without_byte_order_mark(file.text);
    std::string_view rest = whole;
    outcome result = outcome::goes_on;
    for (skip_blanks_and_comments(rest); !rest.empty(); skip_blanks_and_comments(rest)) {
      result = consume(rest, "#") ? directive(rest, file) : outcome::unknown;
      if (result != outcome::goes_on) break;
    }
    return joins_lines(whole.substr(0, whole.size() - rest.size())) ? outcome::unknown : result;
  }

 private:
  outcome directive(std::string_view& text, const source_file& file) {
    const std::string_view kind = consume_name(text);
    if (kind == "include") return include(text, file);
    const std::string name(consume_name(text));
    bool is_known = kind == "endif" || (kind == "pragma" && name == "once");
    if (kind == "ifndef" || kind == "define") {
      is_known = !name.empty() && (kind == "define" || !defined_.contains(name));
      found.macros.insert(name);
      if (kind == "define") defined_.insert(name);
    }
    return is_known && !may_go_on(consume_line(text)) ? outcome::goes_on : outcome::unknown;
  }

  outcome include(std::string_view& text, const source_file& file) {
    skip_any_of(text, " \t");
    const bool is_quoted = consume(text, "\"");
    if (!is_quoted && !consume(text, "<")) return outcome::unknown;
    const std::string name(consume_through(text, is_quoted ? "\"" : ">"));
    const bool is_sycl = name == "sycl/sycl.hpp" || name == "CL/sycl.hpp";
    const bool is_known = is_sycl || standard_headers.find(" " + name + " ") != std::string::npos;
    if (is_quoted || !is_known) {
      if (++own_headers_ > max_own_headers) return outcome::unknown;
      if (const std::optional<source_file> own = read_(file.path, name, is_quoted))
        return scan(*own);
    }
    if (!is_known) return outcome::unknown;
    if (name != "sycl/sycl.hpp") found.headers.push_back(name);
    return is_sycl ? outcome::reaches_sycl : outcome::goes_on;
  }

  const header_reader& read_;
  std::set<std::string> defined_;
  int own_headers_ = 0;
};

}  // namespace

std::optional<prologue> read_prologue(const source_file& source, const header_reader& read) {
  scanner lines(read);
  if (lines.scan(source) != outcome::reaches_sycl) return std::nullopt;
  return std::move(lines.found);
}

}  // namespace spoke::driver
