#include "backends/cuda/own_allocations.hpp"

#include <map>
#include <mutex>

#include "backends/cuda/driver.hpp"

namespace spoke::cuda {
namespace {

struct size {
  std::size_t bytes;
  std::size_t gap;
};

struct registry {
  std::mutex mutex;
  std::map<std::uintptr_t, size, std::greater<>> sizes;
};

registry& the_registry() {
  static registry& instance = *new registry;
  return instance;
}

}  // namespace

void note_own_allocation(const void* first, std::size_t bytes, std::size_t gap) {
  const std::scoped_lock lock(the_registry().mutex);
  the_registry().sizes[to_handle(first)] = {bytes, gap};
}

void forget_own_allocation(const void* first) noexcept {
  const std::scoped_lock lock(the_registry().mutex);
  the_registry().sizes.erase(to_handle(first));
}

bool is_own_allocation(const void* pointer) {
  registry& all = the_registry();
  const std::scoped_lock lock(all.mutex);
  const auto below = all.sizes.lower_bound(to_handle(pointer));
  return below != all.sizes.end() &&
         to_handle(pointer) - below->first < below->second.bytes + below->second.gap;
}

std::size_t gap_of_allocation(const void* first) {
  registry& all = the_registry();
  const std::scoped_lock lock(all.mutex);
  const auto found = all.sizes.find(to_handle(first));
  return found != all.sizes.end() ? found->second.gap : 0;
}

}  // namespace spoke::cuda
