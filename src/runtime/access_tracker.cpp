#include "runtime/access_tracker.hpp"

#include <algorithm>

namespace spoke::runtime {

access_tracker::access_tracker(std::size_t bytes, bool host_has_contents) {
  segment& whole = segments_.emplace(0, segment{bytes, {}, {}}).first->second;
  if (host_has_contents) whole.replicas.push_back({host_place, {}});
}

void access_tracker::fetch(interval bytes, place where, planner& plan) {
  if (bytes.size() == 0) return;
  const auto last = split_at(bytes.end);
  for (auto at = split_at(bytes.begin); at != last; ++at) {
    std::vector<replica>& replicas = at->second.replicas;
    if (replicas.empty()) continue;
    // The first is the original.
    replicas.erase(std::remove_if(replicas.begin() + 1, replicas.end(),
                                  [&](const replica& each) { return plan.has_failed(each.ready); }),
                   replicas.end());
    if (find(at->second, where) == nullptr) replicate(at, where, plan);
    plan.note_source(find(at->second, where)->ready);
  }
}

void access_tracker::replicate(iterator at, place where, planner& plan) {
  segment& part = at->second;
  const auto copy = [&](const replica& source, place to) {
    part.replicas.push_back({to, plan.copy({at->first, part.end}, source.where, to, source.ready)});
  };
  const auto peer = std::ranges::find_if(part.replicas, [&](const replica& each) {
    return where != host_place && each.where != host_place && plan.are_peers(each.where, where);
  });
  if (peer != part.replicas.end()) return copy(*peer, where);
  if (find(part, host_place) == nullptr) copy(part.replicas.front(), host_place);
  if (where != host_place) copy(*find(part, host_place), where);
}

void access_tracker::record(interval bytes, place where, bool writes, const position& user,
                            planner& plan) {
  if (bytes.size() == 0) return;
  const auto last = split_at(bytes.end);
  const auto first = split_at(bytes.begin);
  for (auto at = first; at != last; ++at) {
    segment& part = at->second;
    // A replica elsewhere stands for a copy that reads what a writer is about to change.
    for (const replica& each : part.replicas)
      if (writes || each.where == where) plan.depend_on(each.ready);
    if (writes)
      for (const position& reader : part.readers) plan.depend_on(reader);
    else
      add_reader(part, user);
  }
  if (!writes) return;
  segments_.erase(std::next(first), last);
  segment& written = first->second;
  written.end = bytes.end;
  written.readers.clear();
  written.replicas.clear();
  written.replicas.push_back({where, user});
}

std::vector<position> access_tracker::users() const {
  std::vector<position> users;
  for (const auto& [begin, part] : segments_) {
    for (const replica& each : part.replicas) users.push_back(each.ready);
    users.insert(users.end(), part.readers.begin(), part.readers.end());
  }
  return users;
}

std::vector<position> access_tracker::take_users() {
  std::vector<position> users;
  for (auto& [begin, part] : segments_) {
    for (replica& each : part.replicas) users.push_back(std::exchange(each.ready, {}));
    for (position& reader : std::exchange(part.readers, {})) users.push_back(std::move(reader));
  }
  return users;
}

// The segment that starts at `offset`, or the end.
access_tracker::iterator access_tracker::split_at(std::size_t offset) {
  const auto next = segments_.upper_bound(offset);
  const auto holder = std::prev(next);
  if (holder->first == offset) return holder;
  if (holder->second.end == offset) return next;
  const auto added = segments_.emplace_hint(next, offset, holder->second);
  holder->second.end = offset;
  return added;
}

const access_tracker::replica* access_tracker::find(const segment& bytes, place where) {
  const auto found = std::ranges::find(bytes.replicas, where, &replica::where);
  return found == bytes.replicas.end() ? nullptr : &*found;
}

// Forgets finished readers when the list is full, and leaves it at most half full, so that each
// reader costs a constant number of queries.
void access_tracker::add_reader(segment& bytes, const position& reader) {
  constexpr std::size_t worth_pruning = 16;
  std::vector<position>& readers = bytes.readers;
  if (readers.size() >= worth_pruning && readers.size() == readers.capacity()) {
    std::erase_if(readers, [](const position& each) { return each.reached(); });
    readers.reserve(2 * readers.size());
  }
  readers.push_back(reader);
}

}  // namespace spoke::runtime
