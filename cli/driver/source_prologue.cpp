#include "driver/source_prologue.hpp"

#include <algorithm>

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
    " unordered_set utility variant vector ";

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

}  // namespace

std::optional<std::vector<std::string>> headers_before_sycl(std::string_view source) {
  std::vector<std::string> headers;
  source = without_byte_order_mark(source);
  const std::string_view whole = source;
  while (true) {
    skip_any_of(source, " \t\r\n");
    if (consume(source, "//")) {
      source.remove_prefix(std::min(source.size(), source.find_first_of("\r\n")));
      continue;
    }
    if (consume(source, "/*")) {
      consume_through(source, "*/");
      continue;
    }
    if (!consume(source, "#")) return std::nullopt;
    skip_any_of(source, " \t");
    if (!consume(source, "include")) return std::nullopt;
    skip_any_of(source, " \t");
    if (!consume(source, "<")) return std::nullopt;
    const std::string header(consume_through(source, ">"));
    if (header == "sycl/sycl.hpp" || header == "CL/sycl.hpp") {
      if (joins_lines(whole.substr(0, whole.size() - source.size()))) return std::nullopt;
      if (header == "CL/sycl.hpp") headers.push_back(header);
      return headers;
    }
    if (standard_headers.find(" " + header + " ") == std::string_view::npos) return std::nullopt;
    headers.push_back(header);
  }
}

}  // namespace spoke::driver
