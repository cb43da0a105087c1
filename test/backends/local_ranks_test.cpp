#include "backends/cpu/local_ranks.hpp"

#include <gtest/gtest.h>

#include "backends/cpu/threads.hpp"
#include "fixtures.hpp"

namespace {

using spoke::cpu::cpus_for_this_rank;
using spoke::cpu::find_local_ranks;

constexpr std::uint64_t no_quota = UINT64_MAX;

TEST(local_ranks, take_no_more_cpus_together_than_the_job_has) {
  struct row {
    const char* name;
    std::uint64_t own, quota, ranks, job, wanted;
  };
  constexpr row rows[] = {{"alone", 64, no_quota, 1, 0, 64},
                          {"alone with a quota", 64, 3, 1, 0, 3},
                          {"unbound", 64, no_quota, 4, 64, 16},
                          {"unbound with a quota", 64, 8, 4, 64, 2},
                          {"bound to a share each", 16, no_quota, 4, 64, 16},
                          {"bound to a core each", 1, no_quota, 4, 64, 1},
                          {"two to a socket", 32, no_quota, 4, 64, 16},
                          {"the launcher is hidden", 64, no_quota, 4, 0, 16},
                          {"more ranks than CPUs", 2, no_quota, 5, 2, 1}};
  for (const row& r : rows)
    EXPECT_EQ(cpus_for_this_rank(r.own, r.quota, {r.ranks, r.job}), r.wanted) << r.name;
}

TEST(local_ranks, are_counted_by_each_launcher) {
  EXPECT_EQ(find_local_ranks().count, 1u);
  for (const char* variable : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE"})
    for (const auto& [text, count] : {std::pair{"6", 6u}, {" 2\r", 2u}, {"0", 1u}, {"many", 1u}}) {
      const test::setting ranks(variable, text);
      EXPECT_EQ(find_local_ranks().count, count) << variable << "=" << text;
    }
  const test::setting tasks("SLURM_STEP_TASKS_PER_NODE", "4(x2),3");
  for (const auto& [node, count] : {std::pair{"0", 4u}, {"1", 4u}, {"2", 3u}, {"3", 1u}}) {
    const test::setting place("SLURM_NODEID", node);
    EXPECT_EQ(find_local_ranks().count, count) << "node " << node;
  }
}

TEST(local_ranks, share_the_cpus_of_their_launcher) {
  const test::setting ranks("MPI_LOCALNRANKS", "2");
  EXPECT_GE(find_local_ranks().cpus, spoke::cpu::allowed_cpus().size());
}

}  // namespace
