#include "backends/cpu/topology.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>

#include "support/files.hpp"

namespace spoke::cpu {
namespace {

namespace fs = std::filesystem;
using backend::affinity_domain;

constexpr std::uint32_t fewest_threads_to_count = 4;

std::uint32_t first_number(const std::string& text) {
  return static_cast<std::uint32_t>(std::strtoul(text.c_str(), nullptr, 10));
}

cpu_place locate(std::uint32_t number, const fs::path& root) {
  cpu_place place{.number = number};
  const fs::path folder = root / "sys/devices/system/cpu" / ("cpu" + std::to_string(number));
  std::error_code failure;
  for (fs::directory_iterator each(folder, failure), end; each != end; each.increment(failure))
    if (const std::string name = each->path().filename(); name.starts_with("node"))
      place.domains[0] = first_number(name.substr(4));

  for (int index = 0;; ++index) {
    const fs::path cache = folder / "cache" / ("index" + std::to_string(index));
    const std::uint32_t level = first_number(read_file(cache / "level").value_or(""));
    if (level == 0) return place;
    if (level < place.domains.size() && read_file(cache / "type") != "Instruction\n")
      place.domains[place.domains.size() - level] =
          first_number(read_file(cache / "shared_cpu_list").value_or(""));
  }
}

// Each gets its part of the threads, which may be none.
std::vector<cpu_share> divide_along(const cpu_share& whole, affinity_domain domain) {
  std::map<std::uint32_t, cpu_share> groups;
  for (const cpu_place& cpu : whole.cpus)
    groups[cpu.domains[static_cast<std::size_t>(domain)]].cpus.push_back(cpu);
  std::vector<cpu_share> parts;
  for (auto& [key, part] : groups) {
    part.threads = static_cast<std::uint32_t>(whole.threads * part.cpus.size() / whole.cpus.size());
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace

std::vector<cpu_place> read_topology(std::span<const std::uint32_t> cpus, const fs::path& root) {
  std::vector<cpu_place> places;
  places.reserve(cpus.size());
  for (const std::uint32_t number : cpus) places.push_back(locate(number, root));
  std::ranges::sort(places);
  return places;
}

backend::partition_support partitions_of(const cpu_share& whole) {
  if (whole.threads < 2) return {};
  backend::partition_support support{
      whole.threads, true, whole.threads >= fewest_threads_to_count, {}};
  using enum affinity_domain;
  for (const affinity_domain domain : {numa, l4_cache, l3_cache, l2_cache, l1_cache}) {
    const std::vector<cpu_share> parts = divide_along(whole, domain);
    if (parts.size() >= 2 && std::ranges::count(parts, 0U, &cpu_share::threads) == 0)
      support.domains.push_back(domain);
  }
  return support;
}

std::vector<cpu_share> divide(const cpu_share& whole, const backend::partition_rule& rule) {
  if (rule.kind == backend::partition_kind::by_affinity) return divide_along(whole, rule.domain);
  std::vector<cpu_share> parts;
  std::size_t given = 0;
  const auto cpu_of_next_thread = [&] {
    return whole.cpus.begin() +
           static_cast<std::ptrdiff_t>(given * whole.cpus.size() / whole.threads);
  };
  for (const std::uint32_t threads : rule.counts) {
    const auto first = cpu_of_next_thread();
    given += threads;
    parts.push_back({{first, std::max(first + 1, cpu_of_next_thread())}, threads});
  }
  return parts;
}

}  // namespace spoke::cpu
