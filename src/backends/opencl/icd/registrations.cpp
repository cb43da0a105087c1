#include "backends/opencl/icd/registrations.hpp"

#include <sys/auxv.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "support/files.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"
#include "support/words.hpp"

namespace spoke::opencl::icd {
namespace {

namespace fs = std::filesystem;
using backend::outcome;
using backend::unavailable;

constexpr const char* system_folder = "/etc/OpenCL/vendors";
constexpr std::size_t max_file_bytes = 16384;
constexpr const char* rewrite_file =
    "Write the path of the driver's library into it, or reinstall the driver, or remove the file.";

// A privileged program must not load libraries that its caller names.
std::optional<std::string> path_setting(const char* name) {
  const std::optional<std::string> value = text_setting(name);
  if (!value || unquote(*value).empty() || getauxval(AT_SECURE) != 0) return std::nullopt;
  return std::string(unquote(*value));
}

bool is_icd_file(std::string_view name) { return lower_case(name).ends_with(".icd"); }

void append_utf8(std::string& text, char32_t code) {
  const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(leads[trailing] | code >> 6 * trailing);
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + !big_endian]) << 8 |
           static_cast<unsigned char>(bytes[at + big_endian]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xfc00) == 0xd800 && at + 3 < bytes.size()) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(at) & 0x3ff));
    }
    append_utf8(text, code);
  }
  return text;
}

std::string decode(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xfe\xff")) return from_utf16(bytes.substr(2), true);
  return std::string(without_byte_order_mark(bytes));
}

std::string text_of(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_symlink(file, ignored) && !fs::exists(file, ignored))
    throw unavailable(outcome::missing,
                      fmt::format("it is a link to {}, which does not exist",
                                  fs::read_symlink(file, ignored).string()),
                      "Reinstall the driver, or remove the link.");
  // Reading a pipe could take for ever.
  if (fs::exists(file, ignored) && !fs::is_regular_file(file, ignored))
    throw unavailable(outcome::invalid, "it is not an ordinary file", "Remove it.");
  const std::optional<std::string> bytes = read_file(file, max_file_bytes + 1);
  if (!bytes) {
    const int number = errno;
    throw unavailable(number == ENOENT ? outcome::missing : outcome::failed,
                      fmt::format("it cannot be read: {}", std::strerror(number)),
                      "Check its name and permissions.");
  }
  std::string text = decode(*bytes);
  // Some tools end a file with a null character or with Ctrl-Z.
  text.erase(text.find_last_not_of(std::string_view("\0\x1a \t\r\n", 6)) + 1);
  if (bytes->size() > max_file_bytes || text.find('\0') != std::string::npos)
    throw unavailable(outcome::invalid,
                      fmt::format("it is not a text of at most {} bytes", max_file_bytes),
                      rewrite_file);
  return text;
}

void add_file(std::vector<registration>& found, const fs::path& file) {
  const std::size_t before = found.size();
  try {
    const std::string text = text_of(file);
    for (const std::string_view line : split_and_trim(text, "\r\n"))
      if (!unquote(line).empty() && !line.starts_with('#'))
        found.push_back({file, std::string(unquote(line)), std::nullopt});
    if (found.size() == before)
      throw unavailable(outcome::invalid, "the file is empty: it names no library", rewrite_file);
  } catch (const unavailable& problem) {
    found.push_back({file, "", problem});
  }
}

// `setting` is the one that named the folder, if any.
void add_folder(std::vector<registration>& found, const fs::path& folder, const char* setting) {
  std::vector<fs::path> files;
  std::error_code problem;
  for (fs::directory_iterator entry(folder, problem), end; !problem && entry != end;
       entry.increment(problem))
    if (is_icd_file(entry->path().native())) files.push_back(entry->path());
  std::ranges::sort(files);
  for (const fs::path& file : files) add_file(found, file);
  if (!files.empty()) return;
  found.push_back(
      {folder, "",
       unavailable(outcome::missing,
                   problem ? "the folder cannot be read: " + problem.message()
                           : "the folder holds no .icd file",
                   setting != nullptr
                       ? fmt::format("Correct {}, which names it, or unset that.", setting)
                       : "To use an OpenCL device, install its driver, or name the driver's "
                         "library in OCL_ICD_FILENAMES.")});
}

}  // namespace

std::vector<registration> read_registrations() {
  std::vector<registration> found;
  const std::string extra = path_setting("OCL_ICD_FILENAMES").value_or("");
  for (const std::string_view name : split_and_trim(extra, ":"))
    if (is_icd_file(name))
      add_file(found, name);
    else if (!name.empty())
      found.push_back({"OCL_ICD_FILENAMES", std::string(name), std::nullopt});

  const std::optional<std::string> moved = path_setting("OPENCL_VENDOR_PATH");
  const fs::path usual_folder = moved.value_or(system_folder);
  const std::optional<std::string> vendors = path_setting("OCL_ICD_VENDORS");
  std::error_code ignored;
  if (!vendors) {
    add_folder(found, usual_folder, moved ? "OPENCL_VENDOR_PATH" : nullptr);
  } else if (vendors->ends_with('/') || fs::is_directory(*vendors, ignored)) {
    add_folder(found, *vendors, "OCL_ICD_VENDORS");
  } else if (is_icd_file(*vendors)) {
    const fs::path usual = usual_folder / *vendors;
    const bool is_bare_name = vendors->find('/') == std::string::npos;
    add_file(found, is_bare_name && fs::exists(usual, ignored) ? usual : fs::path(*vendors));
  } else {
    found.push_back({"OCL_ICD_VENDORS", *vendors, std::nullopt});
  }
  return found;
}

}  // namespace spoke::opencl::icd
