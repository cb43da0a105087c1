#include "backends/nvidia/math_library.hpp"

#include <filesystem>
#include <vector>

#include <fmt/core.h>

#include "support/settings.hpp"
#include "support/shared_library.hpp"

namespace spoke::nvidia {
namespace {

namespace fs = std::filesystem;

constexpr const char* libdevice_in_toolkit = "nvvm/libdevice/libdevice.10.bc";

fs::path own_libclc() { return own_directory() / "spoke/libclc-nvptx64.bc"; }

// pip puts the toolkit's compiler parts under a prefix's site-packages.
void add_pip_toolkits(const fs::path& prefix, std::vector<fs::path>& toolkits) {
  std::error_code failed;
  for (fs::directory_iterator entry(prefix / "lib", failed), end; !failed && entry != end;
       entry.increment(failed))
    if (entry->path().filename().string().starts_with("python3"))
      for (const char* package : {"cu13", "cuda_nvcc"})
        toolkits.push_back(entry->path() / "site-packages/nvidia" / package);
}

std::vector<fs::path> libdevice_candidates() {
  std::vector<fs::path> toolkits;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const auto root = text_setting(variable)) toolkits.emplace_back(*root);
  toolkits.insert(toolkits.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"});
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const auto prefix = text_setting(variable)) {
      toolkits.emplace_back(*prefix);
      add_pip_toolkits(*prefix, toolkits);
    }
  if (const auto home = text_setting("HOME")) add_pip_toolkits(*home + "/.local", toolkits);

  for (fs::path& toolkit : toolkits) toolkit /= libdevice_in_toolkit;
  toolkits.emplace_back("/usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc");
  return toolkits;
}

fs::path choose_path() {
  std::error_code ignored;
  if (const auto chosen = text_setting("SPOKE_CUDA_MATH_LIBRARY")) {
    if (*chosen == "libclc") return own_libclc();
    const fs::path path = fs::absolute(*chosen, ignored);
    return fs::is_directory(path, ignored) ? path / libdevice_in_toolkit : path;
  }
  for (const fs::path& candidate : libdevice_candidates())
    if (fs::is_regular_file(candidate, ignored)) return fs::absolute(candidate, ignored);
  return own_libclc();
}

}  // namespace

math_library find_math_library() {
  const fs::path path = choose_path();
  std::error_code ignored;
  return {path.string(),
          fmt::format("{} bytes at {}", fs::file_size(path, ignored),
                      fs::last_write_time(path, ignored).time_since_epoch().count())};
}

}  // namespace spoke::nvidia
