#include "runtime/sources/workspace.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"

namespace spoke::runtime {

namespace fs = std::filesystem;

workspace::workspace() {
  for (const std::string& parent : {text_setting("TMPDIR").value_or("/tmp"), std::string("/tmp")}) {
    std::string name = parent + "/spoke-source-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) continue;
    folder_ = fs::absolute(name).lexically_normal();
    return;
  }
  fail(error_kind::build, "a temporary folder cannot be made ({}). Set TMPDIR to a writable one.",
       std::generic_category().message(errno));
}

workspace::~workspace() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void workspace::write(const fs::path& file, std::string_view contents) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  const file_descriptor written(
      open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!written || !written.write(contents))
    fail(error_kind::build, "cannot write {}: {}. Set TMPDIR to a folder with free space.",
         file.string(), std::generic_category().message(errno));
}

}  // namespace spoke::runtime
