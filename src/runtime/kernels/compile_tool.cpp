// spoke-compile COMPILER BUILD: compiles the request on its input, and writes the code to its
// output. As a process of its own it cannot hold up, or be hurt by, its parent's exit or fork.
#include <unistd.h>

#include <cstdio>

#include "runtime/kernels/build_identity.hpp"
#include "runtime/kernels/compile_apart.hpp"
#include "runtime/kernels/compiler_library.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) try {
  using namespace spoke;
  using namespace spoke::runtime;
  if (argc != 3) fail(error_kind::invalid, "spoke-compile is run by Spoke's runtime, not by hand");
  alarm(compile_apart_limit.count());  // its parent may be gone by then
  const compiler_library compiler(argv[1]);
  if (build_name(build_identity(compiler.file()).value_or("")) != argv[2])
    fail(error_kind::build, "{} has been replaced since the program started", argv[1]);
  const std::string input = file_descriptor(dup(STDIN_FILENO)).read().value_or("");
  const portable_request whole = decode_request(input);
  const std::string output = encode(compiler.compile(whole.request, whole.link_or_null()));
  return file_descriptor(dup(STDOUT_FILENO)).write(output) ? 0 : 1;
} catch (const std::exception& problem) {
  std::fputs(problem.what(), stderr);
  return 1;
}
