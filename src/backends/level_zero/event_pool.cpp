#include "backends/level_zero/event_pool.hpp"

namespace spoke::level_zero {
namespace {

constexpr std::uint32_t block_size = 128;

}  // namespace

pooled_event::~pooled_event() {
  if (slot_ != nullptr && --slot_->users == 0) slot_->pool.give_back(*slot_);
}

pooled_event event_pool::take() {
  const std::scoped_lock lock(mutex_);
  if (free_.empty()) add_event();
  pooled_event taken(*free_.back());
  free_.pop_back();
  return taken;
}

void event_pool::add_event() {
  constexpr std::string_view action = "create a Level Zero event";
  if (slots_.size() == blocks_.size() * block_size) {
    auto shape = tagged<ze_event_pool_desc_t>(ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
    shape.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
    shape.count = block_size;
    block added{create<held_event_pool>(action, ze.EventPoolCreate, context_, &shape, 0U, nullptr),
                allocate_host(context_, block_size * sizeof(std::uint64_t))};
    if (!added.ticks)
      throw describe(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, error_kind::runtime, action);
    free_.reserve(slots_.size() + block_size);  // so that giving back cannot fail
    blocks_.push_back(std::move(added));
  }
  auto shape = tagged<ze_event_desc_t>(ZE_STRUCTURE_TYPE_EVENT_DESC);
  shape.index = slots_.size() % block_size;
  shape.signal = ZE_EVENT_SCOPE_FLAG_HOST;
  shape.wait = ZE_EVENT_SCOPE_FLAG_HOST;
  const block& last = blocks_.back();
  free_.push_back(&slots_.emplace_back(
      *this, create<held_event>(action, ze.EventCreate, last.pool.get(), &shape),
      static_cast<std::uint64_t*>(last.ticks.get()) + shape.index));
}

// One that cannot be reset is never used again.
void event_pool::give_back(pooled_event::slot& unused) noexcept {
  if (ze.EventHostReset(unused.event.get()) != ZE_RESULT_SUCCESS) return;
  const std::scoped_lock lock(mutex_);
  free_.push_back(&unused);
}

}  // namespace spoke::level_zero
