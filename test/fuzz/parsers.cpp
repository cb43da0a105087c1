// libFuzzer's target for the parsers that Spoke has written. SPOKE_FUZZ_PARSER names one.
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "backends/cpu/cgroup.hpp"
#include "backends/opencl/icd/registrations.hpp"
#include "driver/command_line.hpp"
#include "driver/source_prologue.hpp"
#include "runtime/device_filter.hpp"
#include "runtime/kernels/disk_cache.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace {

namespace fs = std::filesystem;
using namespace spoke;

void require(bool condition, const char* claim) {
  if (condition) return;
  std::fprintf(stderr, "it is not true that %s\n", claim);
  std::abort();
}

struct scratch_folder {
  scratch_folder() {
    std::string name = fs::temp_directory_path() / "spoke-fuzz-XXXXXX";
    require(mkdtemp(name.data()) != nullptr, "a temporary folder can be made");
    path = name;
  }
  ~scratch_folder() { fs::remove_all(path); }

  fs::path write(const fs::path& name, std::string_view bytes) const {
    fs::path file = path / name;
    fs::create_directories(file.parent_path());
    fs::remove(file);  // a file system may flush one that is cut short and rewritten
    std::ofstream(file, std::ios::binary) << bytes;
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    return file;
  }

  fs::path path;
};
const scratch_folder scratch;

void check_filter(const runtime::device_filter& filter) {
  using enum backend::device_type;
  const runtime::device_label devices[] = {{"cuda", gpu, 0},
                                           {"native_cpu", cpu, 0},
                                           {"opencl", accelerator, 1},
                                           {"level_zero", gpu, 1, {0, 1}}};
  filter.warnings(devices);
  for (const runtime::device_label& device : devices) {
    filter.looks_inside(device);
    if (!filter.objection(device))
      require(!filter.objection(device.backend, device.type),
              "the backend of a selected device is loaded");
  }
}

void selector(std::string_view text) { check_filter(runtime::device_filter(text)); }

void filter_string(std::string_view text) {
  runtime::parse_filter_list(text);
  check_filter(runtime::device_filter("", text));
}

void icd_file(std::string_view bytes) {
  unsetenv("OCL_ICD_FILENAMES");
  setenv("OCL_ICD_VENDORS", scratch.write("a.icd", bytes).c_str(), 1);
  const auto found = opencl::icd::read_registrations();
  require(!found.empty(), "every file is accounted for");
  for (const opencl::icd::registration& each : found) {
    require(each.library.empty() == each.problem.has_value(), "it has a library or a problem");
    require(each.library.find_first_of(std::string_view("\0\r\n", 3)) == std::string::npos,
            "a library's name is one line of text");
  }
}

// The input is the code, then the file, then what is laid over a good entry.
void cache_entry(std::string_view bytes) {
  const runtime::disk_cache cache(scratch.path, 16 << 20);
  const runtime::digest key{1, 2};
  require(cache.write(key, {std::string(bytes), {}}), "an entry is written");
  require(cache.read(key)->code == bytes, "an entry is read as it was written");
  const std::string good = *read_file(cache.file_of(key));
  std::string changed = good;
  for (std::size_t i = 0; i < bytes.size(); ++i) changed[changed.size() - 1 - i] ^= bytes[i];
  for (const std::string_view entry : {bytes, std::string_view(changed)}) {
    scratch.write(cache.file_of(key), entry);
    require(cache.read(key).has_value() == (entry == good), "only an intact entry is read");
  }
}

// An input may name no other file to read.
void driver_options(std::string_view text) {
  if (text.find_first_of(std::string_view("\0@", 2)) != text.npos) return;
  const std::vector<std::string_view> words = split_and_trim(text, " ");
  driver::parse_command_line({words.begin(), words.end()}).links();
}

void response_file(std::string_view bytes) {
  if (bytes.find('@') != bytes.npos) return;
  driver::parse_command_line({"@" + scratch.write("options", bytes).string()}).links();
}

void source_prologue(std::string_view source) {
  // The input's second part stands for the program's own headers.
  const std::vector<std::string_view> parts = split_and_trim(source, "|");
  const auto read_own = [&](const auto&, const std::string& name, bool) {
    return parts.size() > 1 ? std::optional(driver::source_file{name, std::string(parts[1])})
                            : std::nullopt;
  };
  const auto ahead = driver::read_prologue({"a.cpp", std::string(parts[0])}, read_own);
  if (!ahead) return;
  for (const std::string& header : ahead->headers)
    require(source.find(header) != source.npos, "a header is named in the source");
  for (const std::string& macro : ahead->macros)
    require(!macro.empty() && source.find(macro) != source.npos, "a macro is named in the source");
}

// The input's parts are the files that are read.
void control_groups(std::string_view text) {
  const std::vector<std::string_view> parts = split_and_trim(text, "|");
  if (text.find("..") != text.npos) return;
  std::size_t next = 0;
  for (const char* name : {"proc/self/cgroup", "proc/self/mountinfo", "sys/fs/cgroup/cpu.max",
                           "sys/fs/cgroup/memory.max"})
    scratch.write(name, next < parts.size() ? parts[next++] : "");
  require(cpu::read_cgroup_limits(scratch.path).cpus != 0, "at least one CPU is left");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::map<std::string, void (*)(std::string_view)> parsers = {
      {"selector", selector},
      {"filter_string", filter_string},
      {"icd_file", icd_file},
      {"cache_entry", cache_entry},
      {"driver_options", driver_options},
      {"response_file", response_file},
      {"source_prologue", source_prologue},
      {"control_groups", control_groups}};
  static const auto chosen = parsers.find(text_setting("SPOKE_FUZZ_PARSER").value_or(""));
  require(chosen != parsers.end(), "SPOKE_FUZZ_PARSER names a parser");
  try {
    chosen->second({reinterpret_cast<const char*>(data), size});
  } catch (const error& refusal) {
    require(*refusal.what() != '\0', "a refusal says why");
  }
  return 0;
}
