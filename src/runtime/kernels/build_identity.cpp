#include "runtime/kernels/build_identity.hpp"

#include <fmt/core.h>

#include "runtime/kernels/digest.hpp"
#include "support/build_id.hpp"
#include "support/files.hpp"

namespace spoke::runtime {

std::optional<std::string> build_identity(const std::filesystem::path& file) {
  if (std::optional<std::string> id = read_build_id(file)) return id;
  const std::optional<std::string> whole = read_file(file);
  if (!whole) return std::nullopt;
  const digest hash = digest_of(*whole);
  return fmt::format("{:x} {:x}", hash[0], hash[1]);
}

}  // namespace spoke::runtime
