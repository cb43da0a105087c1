// How the ranks of a parallel job that run on this machine divide its CPUs.
#pragma once

#include <cstdint>

namespace spoke::cpu {

struct local_ranks {
  std::uint64_t count = 1;
  std::uint64_t cpus = 0;  // that the launcher had for all of them; 0 if unknown
};

// Reads what Open MPI, MPICH and its kin, Slurm, PALS and torchrun tell a process that they start.
// Anything else, or a value that makes no sense, gives one rank.
local_ranks find_local_ranks();

// At least 1. `own_cpus` is the process's affinity, and all the ranks share `quota`. A rank that is
// bound to its fair share or less keeps all of it.
std::uint64_t cpus_for_this_rank(std::uint64_t own_cpus, std::uint64_t quota, local_ranks ranks);

}  // namespace spoke::cpu
