#include "backends/cpu/local_ranks.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include <fmt/core.h>

#include "support/files.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace spoke::cpu {
namespace {

// mpirun's come before Slurm's, because mpirun may itself run in a step of Slurm.
constexpr const char* count_variables[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                           "MV2_COMM_WORLD_LOCAL_SIZE", "PALS_LOCAL_SIZE",
                                           "LOCAL_WORLD_SIZE"};
constexpr const char* slurm_variable = "SLURM_STEP_TASKS_PER_NODE";

// 0 if there is none.
std::uint64_t leading_number(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// "4(x2),3" is four tasks on each of the first two nodes and three on the next.
std::uint64_t slurm_tasks_here() {
  std::uint64_t node = leading_number(text_setting("SLURM_NODEID").value_or(""));
  const std::string all = text_setting(slurm_variable).value_or("");
  for (const std::string_view run : split_and_trim(all, ",")) {
    const std::size_t times = run.find("(x");
    const std::uint64_t nodes =
        times == std::string_view::npos ? 1 : leading_number(run.substr(times + 2));
    if (node < nodes) return leading_number(run);
    node -= nodes;
  }
  return 0;
}

pid_t parent_of(pid_t process) {
  const std::string status = read_file(fmt::format("/proc/{}/status", process)).value_or("");
  constexpr std::string_view field = "\nPPid:\t";
  const std::size_t place = status.find(field);
  if (place == std::string::npos) return 0;
  return static_cast<pid_t>(leading_number(std::string_view(status).substr(place + field.size())));
}

bool started_with(pid_t process, const char* variable) {
  const std::string all = '\0' + read_file(fmt::format("/proc/{}/environ", process)).value_or("");
  return all.find(std::string(1, '\0') + variable + '=') != std::string::npos;
}

// Scripts between the launcher and the program have the variable, and the rank's binding too.
std::uint64_t launcher_cpus(const char* variable) {
  pid_t launcher = getppid();
  while (launcher > 1 && started_with(launcher, variable)) launcher = parent_of(launcher);
  std::array<cpu_set_t, 8192 / CPU_SETSIZE> mask{};
  if (launcher == 0 || sched_getaffinity(launcher, sizeof mask, mask.data()) != 0) return 0;
  return CPU_COUNT_S(sizeof mask, mask.data());
}

local_ranks describe(std::uint64_t count, const char* variable) {
  return count > 1 ? local_ranks{count, launcher_cpus(variable)} : local_ranks{};
}

}  // namespace

local_ranks find_local_ranks() {
  for (const char* variable : count_variables)
    if (const std::optional<std::string> count = text_setting(variable))
      return describe(leading_number(*count), variable);
  return describe(slurm_tasks_here(), slurm_variable);
}

std::uint64_t cpus_for_this_rank(std::uint64_t own_cpus, std::uint64_t quota, local_ranks ranks) {
  const std::uint64_t shared = std::min(std::max(ranks.cpus, own_cpus), quota);
  return std::clamp<std::uint64_t>(shared / ranks.count, 1, own_cpus);
}

}  // namespace spoke::cpu
