// Runs clang or spoke++ on source code that is in memory.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "runtime/sources/build_options.hpp"
#include "runtime/sources/source_cache.hpp"
#include "runtime/sources/source_text.hpp"
#include "runtime/sources/workspace.hpp"

namespace spoke::runtime {

struct compiler_job {
  std::function<std::string()> find_compiler;  // not called if the cache has the result
  std::vector<std::string> arguments;          // before the user's
  std::string epilogue;                        // after the source

  // If the compiler makes this complaint, it runs again with one more argument.
  std::string complaint{};
  std::string remedy{};
};

// `key` covers the compiler. Throws errc::build with the log, or errc::invalid for an option.
build_product compile_source(const source_text& source, const build_options& options,
                             const compiler_job& job, cache_key key);

// Adds "-o" to `command`, and gives the file that it wrote. `task` starts the error's message.
// The log names files in `hidden` as if that were the working directory.
build_product run_in(const workspace& place, std::vector<std::string> command,
                     const std::filesystem::path& hidden, const std::string& task);

}  // namespace spoke::runtime
