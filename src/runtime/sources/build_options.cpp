#include "runtime/sources/build_options.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "runtime/sources/source_text.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace spoke::runtime {
namespace {

struct option {
  std::string name;  // the whole word, unless it takes a value
  std::string value;
};

bool takes_value(std::string_view name) {
  return matches(name, {"-D", "-U", "-I", "-isystem", "-include", "-Xs", "-Xsycl-target-*"});
}

// A word that is no option continues the value before it, as in "-DT=unsigned int".
std::vector<option> gather_options(abi::list<abi::text> given) {
  std::vector<option> found;
  const auto awaits_value = [&] {
    return !found.empty() && takes_value(found.back().name) && found.back().value.empty();
  };
  for (const abi::text each : given) {
    std::string_view text = view_of(each);
    text = text.substr(0, text.find('\0'));
    const split_text split = split_words(text);
    if (split.has_open_quote)
      fail(error_kind::invalid, "the build options have a quote that is never closed: {}", text);
    bool may_continue = false;
    for (const std::string& word : split.words) {
      if (word.empty()) continue;
      if (awaits_value())
        found.back().value = word;
      else if (matches(word, {"-D*", "-U*", "-I*"}))
        found.push_back({word.substr(0, 2), word.substr(2)});
      else if (word.starts_with('-'))
        found.push_back({word, {}});
      else if (may_continue)
        found.back().value += " " + word;
      else
        fail(error_kind::invalid, "'{}' is not a build option. Each option starts with a dash.",
             word);
      may_continue = takes_value(found.back().name);
    }
  }
  if (awaits_value())
    fail(error_kind::invalid, "the build option {} needs a value after it.", found.back().name);
  return found;
}

bool is_warning_option(std::string_view name) {
  return matches(name, {"-w", "-W*"}) && !matches(name, {"-Wl,*", "-Wp,*", "-Wa,*"});
}

bool is_opencl_option(std::string_view name) {
  return is_warning_option(name) ||
         matches(name, {"-D", "-U", "-include", "-cl-std=*", "-cl-single-precision-constant",
                        "-cl-denorms-are-zero", "-cl-fp32-correctly-rounded-divide-sqrt",
                        "-cl-mad-enable", "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations",
                        "-cl-finite-math-only", "-cl-fast-relaxed-math"});
}

// Spoke always optimises, always keeps the parameters' names, and runs only whole groups.
bool changes_nothing(std::string_view name) {
  return matches(name,
                 {"-g", "-O0", "-O1", "-O2", "-O3", "-cl-opt-disable", "-cl-kernel-arg-info",
                  "-cl-uniform-work-group-size", "-cl-no-subgroup-ifp", "-cl-strict-aliasing"});
}

bool is_for_a_driver(std::string_view name) {
  return matches(name, {"-cl-nv-*", "-cl-intel-*", "-ze-*", "-Xs", "-Xsycl-target-*"});
}

// The compiler judges the rest of each. These families leave its inputs and outputs alone.
bool is_sycl_option(std::string_view name) {
  if (matches(name, {"-fsyntax-only", "-fplugin*", "-fpass-plugin*", "-fdriver-only", "-mllvm"}))
    return false;
  return is_warning_option(name) ||
         matches(name, {"-D", "-U", "-include", "-O*", "-g*", "-f*", "-m*", "-std=*", "-sycl-std=*",
                        "-pedantic*", "-pthread"});
}

}  // namespace

build_options read_build_options(abi::source_language language, abi::list<abi::text> given) {
  const bool is_sycl = language == abi::source_language::sycl;
  build_options read;
  for (auto& [name, value] : gather_options(given)) {
    if (matches(name, {"-I", "-isystem"})) {
      read.include_folders.push_back(std::move(value));
    } else if (is_sycl ? is_sycl_option(name) : is_opencl_option(name)) {
      read.for_compiler.push_back(name.size() == 2 ? name + value : name);
      if (name.size() != 2 && !value.empty()) read.for_compiler.push_back(std::move(value));
    } else if (is_for_a_driver(name)) {
      read.notes +=
          fmt::format("warning: {} is an option of another compiler, and is ignored\n", name);
    } else if (is_sycl || !changes_nothing(name)) {
      fail(error_kind::invalid, "'{}' is not a build option for {}. The options are {}.", name,
           is_sycl ? "SYCL source" : "OpenCL C, SPIR-V or LLVM IR",
           is_sycl ? "clang's -D, -U, -I, -include, -std, -O, -g, -f, -m and -W"
                   : "-D, -U, -I, -w, -Werror, -g and those of OpenCL that start with -cl-");
    }
  }
  return read;
}

}  // namespace spoke::runtime
