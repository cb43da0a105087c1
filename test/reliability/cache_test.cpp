// The kernel cache under many processes, and on file systems that fail it.
#include <grp.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <thread>

#include "backends/fixtures.hpp"
#include "reliability/child.hpp"
#include "runtime/kernels/code_store.hpp"
#include "support/files.hpp"
#include "support/shared_library.hpp"

namespace {

namespace fs = std::filesystem;
using namespace spoke;
using namespace spoke::runtime;
using namespace test;

constexpr uid_t nobody = 65534;

// Permissions do not bind root.
void stop_being_root() {
  if (geteuid() == 0)
    ASSERT_TRUE(setgroups(0, nullptr) == 0 && setgid(nobody) == 0 && setuid(nobody) == 0);
}

std::uintmax_t bytes_under(const fs::path& folder) {
  std::uintmax_t total = 0;
  for (const fs::directory_entry& each : fs::recursive_directory_iterator(folder))
    if (each.is_regular_file()) total += each.file_size();
  return total;
}

class shared_cache : public testing::Test {
 protected:
  shared_cache() {
    fs::permissions(folder.path, fs::perms::all | fs::perms::sticky_bit);
    fs::copy_file(own_directory() / "libfake_compiler.so", compiler);
    fs::permissions(compiler, fs::perms::others_read, fs::perm_options::add);
  }

  // The stand-in compiler returns its input. Checks the code, and gives its file.
  fs::path get(const std::string& code) const {
    const stored_code found =
        code_store(compiler).get({code, "symbol", "kernel", 8, 8, 16, {}, {}}, digest_of(code));
    EXPECT_TRUE(found.compiled.code == code);
    return found.file;
  }

  temporary_folder folder;
  fs::path compiler = folder.path / "compiler.so";
  fs::path root = folder.path / "not/there/yet";
  setting place{"SPOKE_CACHE_DIR", root.c_str()};
  setting size{"SPOKE_CACHE_MAX_MB", nullptr};
  setting dumps{"SPOKE_DUMP_DIR", nullptr};
};

TEST_F(shared_cache, serves_64_processes_that_start_on_it_together_and_overfill_it) {
  const setting small("SPOKE_CACHE_MAX_MB", "1");
  int start[2];
  ASSERT_EQ(pipe(start), 0);
  std::vector<pid_t> children(64);
  for (std::size_t rank = 0; rank < children.size(); ++rank)
    children[rank] = start_child([&] {
      close(start[1]);
      ASSERT_TRUE(file_descriptor(start[0]).read());
      for (std::size_t step = 0; step < 16; ++step)
        get(std::string(8000, 'x') + std::to_string(step < 4 ? step : rank / 2 * 16 + step));
    });
  close(start[0]);
  close(start[1]);
  for (const pid_t child : children) EXPECT_TRUE(succeeds(child));
  for (int step = 0; step < 200; ++step) get(std::string(8000, 'y') + std::to_string(step));
  EXPECT_LE(bytes_under(root), 1U << 20);
  EXPECT_GT(bytes_under(root), 1U << 19);
}

TEST_F(shared_cache, never_shows_what_a_killed_writer_left_and_sweeps_it_up) {
  constexpr std::size_t bytes = std::size_t{1} << 20;
  const disk_cache cache(folder.path, 16 * 3 * bytes);
  const fs::path shard = cache.file_of({0, 1}).parent_path();
  const compiled_kernel code{std::string(bytes, 'x'), {}};
  const auto is_partial = [](const fs::directory_entry& file) {
    return file.path().has_extension();
  };
  const auto has_partial_file = [&] {
    std::error_code ignored;
    return std::ranges::any_of(fs::directory_iterator(shard, ignored), is_partial);
  };
  while (!has_partial_file()) {
    const pid_t writer = start_child([&] {
      for (;;) cache.write({0, 1}, code);
    });
    while (!has_partial_file()) std::this_thread::yield();
    kill(writer, SIGKILL);
    EXPECT_FALSE(succeeds(writer));
    if (const auto found = cache.read({0, 1})) EXPECT_TRUE(found->code == code.code);
  }
  for (const fs::directory_entry& file : fs::directory_iterator(shard))
    fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(1));
  for (std::uint64_t key = 2; key < 6; ++key) EXPECT_TRUE(cache.write({0, key}, code));
  EXPECT_FALSE(has_partial_file());
}

TEST_F(shared_cache, that_is_read_only_serves_its_good_entries_and_no_others) {
  EXPECT_TRUE(succeeds(start_child([&] {
    stop_being_root();
    const fs::path good = get("good");
    fs::resize_file(get("damaged"), 3);
    const auto allow = [&](fs::perm_options change) {
      for (const fs::directory_entry& each : fs::recursive_directory_iterator(root))
        fs::permissions(each, fs::perms::owner_write, change);
    };
    allow(fs::perm_options::remove);
    EXPECT_EQ(get("good"), good);
    EXPECT_EQ(get("damaged"), "");
    EXPECT_EQ(get("new"), "");
    allow(fs::perm_options::add);
  })));
}

TEST_F(shared_cache, that_has_no_room_is_left_as_it_was) {
  EXPECT_TRUE(succeeds(start_child([&] {
    const rlimit limit{1000, 1000};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
    for (int step = 0; step < 40; ++step)
      EXPECT_EQ(get(std::string(1000000, 'x') + std::to_string(step)), "");
    EXPECT_LT(bytes_under(root), 16 * 1000U);
  })));
}

TEST_F(shared_cache, may_be_deleted_while_it_is_in_use_and_is_not_needed) {
  const code_store store(compiler);
  fs::remove_all(root);
  EXPECT_EQ(store.get({"code", "", "", 8, 8, 16, {}, {}}, {}).compiled.code, "code");
  const setting unset[] = {
      {"SPOKE_CACHE_DIR", nullptr}, {"XDG_CACHE_HOME", nullptr}, {"HOME", nullptr}};
  EXPECT_EQ(get("code"), "");
}

TEST_F(shared_cache, ignores_a_whole_entry_of_another_format_version) {
  const disk_cache cache(folder.path, 1 << 20);
  const auto is_read_with_version_plus = [&](char step) {
    cache.write({0, 1}, {"code", {}});
    std::string entry = *read_file(cache.file_of({0, 1}));
    entry.resize(entry.size() - sizeof(digest));
    entry[entry.size() - sizeof(std::uint64_t)] += step;
    const digest checksum = digest_of(entry);
    write_file(cache.file_of({0, 1}),
               entry.append(reinterpret_cast<const char*>(&checksum), sizeof checksum));
    return cache.read({0, 1}).has_value();
  };
  EXPECT_TRUE(is_read_with_version_plus(0));
  EXPECT_FALSE(is_read_with_version_plus(1));
  EXPECT_FALSE(is_read_with_version_plus(-1));
}

TEST_F(shared_cache, is_private_whatever_the_umask) {
  const mode_t before = umask(0);
  get("code");
  umask(before);
  for (const fs::directory_entry& each : fs::recursive_directory_iterator(folder.path / "not"))
    EXPECT_EQ(each.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << each;
}

TEST_F(shared_cache, loads_nothing_that_another_user_owns) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a file away";
  const fs::path entry = get("code");
  ASSERT_EQ(chown(entry.c_str(), nobody, nobody), 0);
  EXPECT_EQ(get("code"), entry);
  struct stat replaced{};
  ASSERT_EQ(stat(entry.c_str(), &replaced), 0);
  EXPECT_EQ(replaced.st_uid, 0U);

  for (fs::path above = entry.parent_path(); above != folder.path; above = above.parent_path()) {
    ASSERT_EQ(chown(above.c_str(), nobody, nobody), 0);
    EXPECT_EQ(get("code"), "") << above;
    ASSERT_EQ(chown(above.c_str(), 0, 0), 0);
  }
}

TEST_F(shared_cache, is_scanned_only_when_it_may_be_full) {
  const disk_cache cache(folder.path, 16 << 20);
  const compiled_kernel code{std::string(10000, 'x'), {}};
  ASSERT_TRUE(cache.write({0, 0}, code));
  // The first scan would remove this.
  const fs::path large = cache.file_of({0, 0}).replace_filename("large");
  write_file(large, std::string(2 << 20, 'x'));
  std::uint64_t writes = 1;
  while (fs::exists(large) && writes < 1000) cache.write({0, writes++}, code);
  EXPECT_GT(writes, 80U);
  EXPECT_LT(writes, 110U);
}

}  // namespace
