#include "runtime/kernels/compile_apart.hpp"

#include "support/child_process.hpp"
#include "support/error.hpp"

namespace spoke::runtime {

std::string build_name(std::string_view identity) {
  const digest hash = digest_of(identity);
  return fmt::format("{:016x}{:016x}", hash[0], hash[1]);
}

compiled_kernel compile_apart(const std::filesystem::path& compiler, std::string_view identity,
                              const portable_request& whole) {
  const child_outcome outcome =
      run_program({compiler.parent_path() / "spoke-compile", compiler, build_name(identity)},
                  encode(whole), compile_apart_limit);
  if (!outcome.accident.empty()) fail(error_kind::build, "the compiler {}", outcome.accident);
  if (outcome.output.empty()) fail(error_kind::build, "{}", outcome.messages);
  return decode_kernel(outcome.output);
}

}  // namespace spoke::runtime
