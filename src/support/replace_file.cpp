#include "support/replace_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "support/files.hpp"

namespace spoke {

std::error_code replace_file(const std::filesystem::path& file, std::string_view contents,
                             std::optional<mode_t> mode) {
  std::string aside = file.string() + ".XXXXXX";
  const file_descriptor output(mkostemp(aside.data(), O_CLOEXEC));
  if (output && output.write(contents) && (!mode || fchmod(output.get(), *mode) == 0) &&
      std::rename(aside.c_str(), file.c_str()) == 0)
    return {};
  const std::error_code cause(errno, std::generic_category());
  if (output) unlink(aside.c_str());
  return cause;
}

}  // namespace spoke
