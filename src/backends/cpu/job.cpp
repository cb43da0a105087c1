#include "backends/cpu/job.hpp"

#include <algorithm>
#include <bit>

#include "support/arithmetic.hpp"

namespace spoke::cpu {
namespace {

// In instructions, before vectorising: about two microseconds, and a quarter of that.
constexpr std::uint64_t cost_worth_a_thread = 32768;
constexpr std::uint64_t cost_worth_a_piece = 8192;

// A piece is a fraction of what is left of its part, so threads finish close together however
// uneven the units are, and a part still takes only some sixty pieces.
constexpr std::uint64_t piece_fraction = 16;
constexpr std::uint64_t smallest_piece_fraction = 256;

}  // namespace

division divide(std::uint64_t units, std::uint64_t unit_cost, std::uint64_t alignment,
                std::uint32_t threads) {
  std::uint64_t cost = 0;
  if (unit_cost == 0 || __builtin_mul_overflow(units, unit_cost, &cost)) cost = UINT64_MAX;
  const bool is_short = cost < 2 * cost_worth_a_thread;
  if (is_short || units == 1) return {.units = units, .is_short = is_short};

  // A few units that may each run for long are better spread over threads than over vector lanes.
  const std::uint64_t grain =
      unit_cost == 0 ? std::clamp<std::uint64_t>(std::bit_floor(units / threads), 1, alignment)
                     : std::max(alignment, std::bit_floor(cost_worth_a_piece / unit_cost));
  const std::uint64_t parts =
      std::min({std::uint64_t{threads}, divide_up(units, grain), cost / cost_worth_a_thread});
  return {.units = units, .grain = grain, .parts = static_cast<std::uint32_t>(parts)};
}

void job::start(task& work, const division& plan, std::uint64_t sequence) {
  if (remainders_.size() < plan.parts) remainders_ = std::vector<remainder>(plan.parts);
  work_ = &work;
  plan_ = plan;
  sequence_ = sequence;
  grains_ = divide_up(plan.units, plan.grain);

  const std::uint64_t share = grains_ / plan.parts;
  const std::uint64_t longer_parts = grains_ % plan.parts;
  smallest_piece_ = std::max<std::uint64_t>(1, share / smallest_piece_fraction);
  std::uint64_t position = 0;
  for (std::uint32_t part = 0; part < plan.parts; ++part) {
    remainders_[part].next.store(position, std::memory_order_relaxed);
    position += share + (part < longer_parts ? 1 : 0);
    remainders_[part].end = position;
  }
}

bool job::run_piece(std::uint32_t part) {
  remainder& rest = remainders_[part];
  std::uint64_t first = rest.next.load(std::memory_order_relaxed);
  std::uint64_t last = 0;
  do {
    const std::uint64_t left = rest.end - first;
    if (left == 0) return false;
    last = first + std::min(left, std::max(smallest_piece_, left / piece_fraction));
  } while (!rest.next.compare_exchange_weak(first, last, std::memory_order_relaxed));
  work_->run(first * plan_.grain, last == grains_ ? plan_.units : last * plan_.grain);
  return true;
}

}  // namespace spoke::cpu
