// The part of a storage that has to do with native memory.
#include <algorithm>

#include "runtime/interop/backends.hpp"
#include "runtime/storage.hpp"

namespace spoke::runtime {

backend::handle native_view::handle_of(interval bytes) const {
  return memory != nullptr ? memory->part_handle(bytes.begin, bytes.size())
                           : reinterpret_cast<backend::handle>(first + bytes.begin);
}

void storage::adopt(graph& edit, lane& carrier, std::unique_ptr<backend::native_memory> memory,
                    const position& available) {
  auto* const first = static_cast<std::byte*>(memory->address());
  footprint_ = {};
  devices_.push_back({ref(&carrier), first, std::move(memory)});
  const auto arrival = make<command>(command::kind::device, &carrier);
  edit.depend(*arrival, available);
  record(edit, {0, bytes_}, adopted_place, true, *arrival);
  edit.release(*arrival);
}

void storage::return_contents(graph& edit) { fetch(edit, {0, bytes_}, adopted_place); }

place storage::provide_native(lane& user, bool writes) {
  backend::context_interop& driver = interop_of(user.owner());
  if (!driver.has_opaque_memory() || bytes_ == 0) {
    provide(&user, writes);
    return place_of(&user);
  }
  check_user(&user);
  provide_host(writes || written_);  // copies pass through it
  const auto found = std::ranges::find_if(devices_, [&](const device_memory& memory) {
    return memory.is_opaque() && &memory.latest_user->owner() == &user.owner();
  });
  if (found != devices_.end()) return found - devices_.begin() + 1;
  devices_.push_back({ref(&user.carrier()), nullptr, driver.create_memory(bytes_, image_)});
  return devices_.size();
}

native_view storage::view_at(place where) const {
  return {where == host_place ? nullptr : devices_[where - 1].native.get(), address(where)};
}

std::vector<ref<lane>> storage::recent_users() const {
  std::vector<ref<lane>> users;
  users.reserve(devices_.size());
  for (const device_memory& memory : devices_) users.push_back(memory.latest_user);
  // A device that works in the host's memory has no place.
  for (const position& each : tracker_.users())
    if (const command* node = each.source ? each.source->as_command() : nullptr)
      if (node->owner() != nullptr) users.emplace_back(node->owner());
  return users;
}

}  // namespace spoke::runtime
