#include "support/cache_directory.hpp"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <string>

#include "support/error.hpp"
#include "support/settings.hpp"

namespace spoke {
namespace {

namespace fs = std::filesystem;

// Many systems give each user a group of their own, and let it write to all that they make.
bool is_personal_group(gid_t id) {
  std::array<char, 4096> user_text{};
  std::array<char, 4096> group_text{};
  passwd user{};
  group members{};
  passwd* found_user = nullptr;
  group* found_group = nullptr;
  getpwuid_r(geteuid(), &user, user_text.data(), user_text.size(), &found_user);
  getgrgid_r(id, &members, group_text.data(), group_text.size(), &found_group);
  if (found_user == nullptr || found_group == nullptr) return false;
  for (char** name = members.gr_mem; *name != nullptr; ++name)
    if (std::strcmp(*name, user.pw_name) != 0) return false;
  return user.pw_gid == id && std::strcmp(members.gr_name, user.pw_name) == 0;
}

// In a user namespace, root's files appear under another number.
bool is_trusted_owner(uid_t id) {
  struct stat top{};
  return id == geteuid() || id == 0 || (stat("/", &top) == 0 && id == top.st_uid);
}

}  // namespace

std::optional<fs::path> cache_root() {
  const std::optional<std::string> home = text_setting("HOME");
  if (const std::optional<std::string> chosen = text_setting("SPOKE_CACHE_DIR")) {
    // Quotes and configuration files keep the shell from expanding the tilde.
    if (home && (*chosen == "~" || chosen->starts_with("~/"))) return *home + chosen->substr(1);
    return *chosen;
  }
  const fs::path standard = text_setting("XDG_CACHE_HOME").value_or("");
  if (standard.is_absolute()) return standard / "spoke";
  if (home) return fs::path(*home) / ".cache/spoke";
  return std::nullopt;
}

bool is_trustworthy(const struct stat& status) {
  return is_trusted_owner(status.st_uid) && (status.st_mode & S_IWOTH) == 0 &&
         ((status.st_mode & S_IWGRP) == 0 || is_personal_group(status.st_gid));
}

std::optional<fs::path> private_directory(const fs::path& root, std::string_view purpose) {
  fs::path made;
  for (const fs::path& step : root / fmt::format("{}-{}", purpose, geteuid()))
    mkdir((made /= step).c_str(), S_IRWXU);
  std::error_code failure;
  fs::path directory = fs::canonical(made, failure);
  if (failure) return std::nullopt;

  fs::path ancestor;
  for (const fs::path& step : directory) {
    ancestor /= step;
    struct stat status{};
    if (lstat(ancestor.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return std::nullopt;
    // In a sticky folder such as /tmp, others can add entries but not replace ours.
    const bool is_shielded =
        ancestor != directory && (status.st_mode & S_ISVTX) != 0 && is_trusted_owner(status.st_uid);
    if (!is_shielded && !is_trustworthy(status))
      fail(error_kind::runtime,
           "another user can write to '{}', so Spoke keeps no {} under it. Make it yours alone "
           "(chmod go-w), or set SPOKE_CACHE_DIR to a private folder.",
           ancestor.string(), purpose);
  }
  return directory;
}

}  // namespace spoke
