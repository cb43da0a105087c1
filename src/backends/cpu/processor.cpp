#include "backends/cpu/processor.hpp"

#include <cpuid.h>
#include <gnu/libc-version.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <string>

#include "backends/cpu/cgroup.hpp"
#include "backends/cpu/discover.hpp"
#include "backends/cpu/local_ranks.hpp"
#include "backends/cpu/threads.hpp"
#include "support/cpu_entry.hpp"
#include "support/debugging.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"

namespace spoke::cpu {
namespace {

constexpr std::uint64_t max_threads = 8192;
constexpr std::uint64_t local_memory_bytes = std::uint64_t{1} << 20;
constexpr std::uint64_t max_closure_bytes = std::uint64_t{128} << 10;

struct isa_level {
  const char* name;
  std::array<const char*, 3> other_names;
  std::uint32_t vector_bytes;
};

constexpr std::array<isa_level, 4> isa_levels = {{
    {"x86-64", {"sse2", "x86_64", "x86-64-v1"}, 16},
    {"x86-64-v2", {"sse4.2", "sse42", "sse4"}, 16},
    {"x86-64-v3", {"avx2", "avx-2", "core-avx2"}, 32},
    {"x86-64-v4", {"avx512", "avx-512", "avx512f"}, 64},
}};

// These also check that the system saves the registers.
std::size_t supported_isa_level() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4")) return 3;
  if (__builtin_cpu_supports("x86-64-v3")) return 2;
  return __builtin_cpu_supports("x86-64-v2") ? 1 : 0;
}

std::optional<std::size_t> isa_level_named(const std::string& wanted) {
  const auto is_wanted = [&](const char* name) { return strcasecmp(name, wanted.c_str()) == 0; };
  for (std::size_t level = 0; level < isa_levels.size(); ++level)
    if (is_wanted(isa_levels[level].name) ||
        std::ranges::any_of(isa_levels[level].other_names, is_wanted))
      return level;
  return std::nullopt;
}

const isa_level& choose_isa_level() {
  const std::optional<std::string> limit = text_setting("SPOKE_CPU_ISA");
  if (!limit) return isa_levels[supported_isa_level()];
  if (const std::optional<std::size_t> level = isa_level_named(*limit))
    return isa_levels[std::min(*level, supported_isa_level())];
  fail(error_kind::invalid,
       "SPOKE_CPU_ISA is '{}', but it takes sse2, sse4.2, avx2 or avx512. Set it to one of them, "
       "or unset it.",
       *limit);
}

// eax, ebx, ecx and edx.
std::array<unsigned, 4> cpuid(unsigned leaf) {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  __cpuid(leaf, eax, ebx, ecx, edx);
  return {eax, ebx, ecx, edx};
}

std::string text_in(std::span<const unsigned> registers) {
  const char* const characters = reinterpret_cast<const char*>(registers.data());
  std::string text(characters, strnlen(characters, registers.size_bytes()));
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

std::string model_name() {
  constexpr unsigned first_leaf = 0x80000002;
  std::array<unsigned, 12> name{};
  if (cpuid(0x80000000)[0] >= first_leaf + 2)
    for (std::size_t i = 0; i < 3; ++i) std::ranges::copy(cpuid(first_leaf + i), &name[4 * i]);
  const std::string text = text_in(name);
  return text.empty() ? "x86-64 processor" : text;
}

void identify_vendor(backend::device_info& info) {
  const std::array<unsigned, 4> registers = cpuid(0);
  info.vendor = text_in(std::array{registers[1], registers[3], registers[2]});
  if (info.vendor == "GenuineIntel") {
    info.vendor = "Intel(R) Corporation";
    info.vendor_id = 0x8086;
  } else if (info.vendor == "AuthenticAMD") {
    info.vendor = "Advanced Micro Devices, Inc.";
    info.vendor_id = 0x1022;
  }
}

// Virtual machines have no cpufreq. Only the first CPU's part of cpuinfo is read: the rest is slow.
std::uint32_t clock_mhz() {
  if (const auto khz = read_file("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq"))
    return static_cast<std::uint32_t>(std::strtoul(khz->c_str(), nullptr, 10) / 1000);
  const std::string text = read_file("/proc/cpuinfo", 1024).value_or("");
  const std::size_t colon = text.find(':', text.find("cpu MHz"));
  if (colon == std::string::npos) return 0;
  return static_cast<std::uint32_t>(std::strtoul(text.c_str() + colon + 1, nullptr, 10));
}

std::uint64_t system_value(int name) {
  return static_cast<std::uint64_t>(std::max(0L, sysconf(name)));
}

}  // namespace

std::optional<backend::named_target> target_named(const std::string& name) {
  const std::optional<std::size_t> level = isa_level_named(name);
  if (!level) return std::nullopt;
  compile_target target;
  target.architecture = isa_levels[*level].name;
  target.identity = fmt::format("glibc {}", gnu_get_libc_version());
  return {{target, cpu_default_sub_group_size, max_closure_bytes}};
}

processor describe_processor() {
  const isa_level& isa = choose_isa_level();
  const cgroup_limits limits = read_cgroup_limits();

  backend::device_info info;
  info.name = model_name();
  identify_vendor(info);
  info.version = SPOKE_VERSION;
  info.driver_version = SPOKE_VERSION;
  info.compute_units = static_cast<std::uint32_t>(
      number_setting("SPOKE_CPU_THREADS", 1, max_threads)
          .value_or(cpus_for_this_rank(allowed_cpus().size(), limits.cpus, find_local_ranks())));
  info.clock_mhz = clock_mhz();
  info.vector_bytes = isa.vector_bytes;
  info.max_group_size = cpu_max_group_size;
  info.max_local_size.fill(cpu_max_group_size);
  info.sub_group_sizes.assign(cpu_sub_group_sizes.begin(), cpu_sub_group_sizes.end());
  info.default_sub_group_size = cpu_default_sub_group_size;
  info.max_closure_bytes = max_closure_bytes;
  info.global_memory_bytes =
      std::min(system_value(_SC_PHYS_PAGES) * system_value(_SC_PAGESIZE), limits.memory_bytes);
  info.max_allocation_bytes = info.global_memory_bytes;
  info.local_memory_bytes = local_memory_bytes;
  info.cache_bytes = system_value(_SC_LEVEL3_CACHE_SIZE);
  if (info.cache_bytes == 0) info.cache_bytes = system_value(_SC_LEVEL2_CACHE_SIZE);
  info.cache_line_bytes = 64;
  info.uses_host_memory = true;
  info.atomic_host_allocations = true;
  info.atomic_shared_allocations = true;

  compile_target target;
  target.format = code_format::cpu_shared_object;
  target.architecture = isa.name;
  target.vectorize = flag_setting("SPOKE_CPU_VECTORIZE", !has_debugger());
  target.identity =
      fmt::format("{} ({:#x}), glibc {}", info.name, cpuid(1)[0], gnu_get_libc_version());
  return {info, target};
}

}  // namespace spoke::cpu
