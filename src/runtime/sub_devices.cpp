#include "runtime/sub_devices.hpp"

#include <algorithm>
#include <deque>

#include <fmt/format.h>
#include <sycl/info.hpp>

#include "runtime/errors.hpp"
#include "runtime/forked_child.hpp"
#include "support/fork.hpp"

namespace spoke::runtime {
namespace {

using backend::affinity_domain;
using backend::partition_kind;
using backend::partition_rule;
using backend::partition_support;
using sycl::info::partition_affinity_domain;
using sycl::info::partition_property;

// SYCL's enumerations start with a value for "none", and otherwise have the backend's order.
template <typename Enum>
constexpr std::uint32_t to_sycl(Enum value) {
  return static_cast<std::uint32_t>(value) + 1;
}
static_assert(partition_property(to_sycl(partition_kind::by_affinity)) ==
              partition_property::partition_by_affinity_domain);
static_assert(partition_affinity_domain(to_sycl(affinity_domain::l1_cache)) ==
              partition_affinity_domain::L1_cache);

constexpr auto next_partitionable =
    static_cast<std::uint32_t>(partition_affinity_domain::next_partitionable);

struct partition {
  const abi::device* parent;
  partition_rule rule;
  std::vector<std::unique_ptr<backend::device>> natives;
  bool is_adopted = false;  // one part of a partition that the user made
  std::deque<abi::device> devices{};
  std::vector<abi::device*> listed{};
};

struct partitions {
  fork_safe_mutex mutex;
  std::deque<partition> made;
};

partitions& all_partitions() {
  static partitions& instance = *new partitions;
  return instance;
}

abi::list<abi::device*> list_parts(partition& added, abi::device& parent) {
  for (const std::unique_ptr<backend::device>& native : added.natives) {
    added.devices.push_back(
        {*native, native->info(), parent.owner, parent.advantage, &parent, &added.rule});
    added.listed.push_back(&added.devices.back());
  }
  return {added.listed.data(), added.listed.size()};
}

abi::list<abi::device*> find_or_make(abi::device& parent, const partition_rule& rule) {
  const std::lock_guard lock(all_partitions().mutex);
  std::deque<partition>& made = all_partitions().made;
  for (const partition& each : made)
    if (!each.is_adopted && each.parent == &parent && each.rule == rule)
      return {each.listed.data(), each.listed.size()};

  require_driver(parent.owner);
  made.push_back({&parent, rule, parent.native.partition(rule)});
  return list_parts(made.back(), parent);
}

void require(bool is_supported, const abi::device& parent, const char* how) {
  if (is_supported) return;
  fail(error_kind::feature_not_supported,
       "'{}', which has {} compute unit{}, cannot be partitioned {}. See its partition_properties "
       "and partition_affinity_domains.",
       parent.info.name, parent.info.compute_units, parent.info.compute_units == 1 ? "" : "s", how);
}

partition_rule equal_parts(const abi::device& parent, std::size_t each) {
  require(parent.native.partitions().equally, parent, "equally");
  const std::uint32_t units = parent.info.compute_units;
  if (each == 0 || each > units)
    fail(error_kind::invalid,
         "sub-devices of {} compute units were asked of '{}'. Ask for between 1 and {}.", each,
         parent.info.name, units);
  return {partition_kind::equally, std::vector(units / each, static_cast<std::uint32_t>(each))};
}

partition_rule counted_parts(const abi::device& parent, abi::list<std::size_t> counts) {
  const partition_support support = parent.native.partitions();
  require(support.by_counts, parent, "by counts");
  partition_rule rule{partition_kind::by_counts, {}};
  std::size_t left = parent.info.compute_units;
  for (const std::size_t count : counts) {
    if (count > left)
      fail(error_kind::invalid,
           "the counts {} add up to more than the {} compute units of '{}'. Ask for fewer.",
           fmt::join(counts, ", "), parent.info.compute_units, parent.info.name);
    left -= count;
    if (count != 0) rule.counts.push_back(static_cast<std::uint32_t>(count));
  }
  if (rule.counts.size() > support.max_sub_devices)
    fail(error_kind::invalid, "{} sub-devices were asked of '{}', which can have at most {}.",
         rule.counts.size(), parent.info.name, support.max_sub_devices);
  return rule;
}

partition_rule parts_along(const abi::device& parent, std::uint32_t wanted) {
  const std::vector<affinity_domain> offered = parent.native.partitions().domains;
  const auto found = std::ranges::find_if(offered, [&](affinity_domain each) {
    return wanted == next_partitionable || wanted == to_sycl(each);
  });
  require(found != offered.end(), parent, "along that affinity domain");
  return {partition_kind::by_affinity, {}, *found};
}

template <typename Enum>
std::uint64_t bit_if(bool condition, Enum value) {
  return std::uint64_t{condition} << to_sycl(value);
}

}  // namespace

std::uint64_t partition_fact(const abi::device& which, abi::number_fact fact) {
  using enum partition_kind;
  const partition_rule* origin = which.origin;
  if (fact == abi::number_fact::partitioned_by)
    return origin != nullptr ? to_sycl(origin->kind) : 0;
  if (fact == abi::number_fact::partitioned_along)
    return origin != nullptr && origin->kind == by_affinity ? to_sycl(origin->domain) : 0;

  const partition_support support = which.native.partitions();
  if (fact == abi::number_fact::max_sub_devices) return support.max_sub_devices;
  if (fact == abi::number_fact::partition_properties)
    return bit_if(support.equally, equally) | bit_if(support.by_counts, by_counts) |
           bit_if(!support.domains.empty(), by_affinity);
  std::uint64_t domains = 0;
  for (const affinity_domain each : support.domains)
    domains |= bit_if(true, each) | 1U << next_partitionable;
  return domains;
}

abi::device& adopt_sub_device(abi::device& parent, std::uintptr_t handle,
                              const partition_rule& origin,
                              const std::function<std::unique_ptr<backend::device>()>& make) {
  const std::lock_guard lock(all_partitions().mutex);
  std::deque<partition>& made = all_partitions().made;
  for (partition& each : made)
    if (each.is_adopted && each.natives.front()->native_handle() == handle)
      return each.devices.front();
  partition added{&parent, origin, {}, true};
  added.natives.push_back(make());
  return **list_parts(made.emplace_back(std::move(added)), parent).begin();
}

std::vector<abi::device*> all_sub_devices() {
  std::vector<abi::device*> found;
  const std::lock_guard lock(all_partitions().mutex);
  for (const partition& each : all_partitions().made)
    found.insert(found.end(), each.listed.begin(), each.listed.end());
  return found;
}

}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::at_boundary;
using runtime::find_or_make;

device* parent_of(device* which) noexcept { return which->parent; }

list<device*> partition_equally(device* parent, std::size_t compute_units) {
  return at_boundary(
      [&] { return find_or_make(*parent, runtime::equal_parts(*parent, compute_units)); });
}

list<device*> partition_by_counts(device* parent, list<std::size_t> compute_units) {
  return at_boundary([&] {
    const backend::partition_rule rule = runtime::counted_parts(*parent, compute_units);
    return rule.counts.empty() ? list<device*>() : find_or_make(*parent, rule);
  });
}

list<device*> partition_by_affinity(device* parent, std::uint32_t domain) {
  return at_boundary([&] { return find_or_make(*parent, runtime::parts_along(*parent, domain)); });
}

}  // namespace spoke::abi
