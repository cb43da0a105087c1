#include "runtime/inventory.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::runtime {
namespace {

using backend::device_type;
using backend::outcome;
using backend::unavailable;

// In the order of backend::outcome.
constexpr const char* outcome_names[] = {"loaded",   "left out", "duplicate", "conflict",
                                         "missing",  "invalid",  "failed",    "no devices",
                                         "unusable", "crashed",  "timed out"};
static_assert(std::size(outcome_names) == static_cast<std::size_t>(outcome::timed_out) + 1);

// Both are smaller than the steps between device types.
constexpr int native_advantage = 50;
constexpr int newest_advantage = 10;

void record(abi::finding& about, const unavailable& problem) {
  about.outcome = outcome_names[static_cast<int>(problem.result)];
  about.cause = problem.cause;
  about.remedy = problem.remedy;
}

unavailable left_out(const device_filter& filter, const std::string& objection) {
  return {outcome::left_out, objection, fmt::format("Change or unset {}.", filter.setting())};
}

bool has_gpu(const abi::platform* platform) {
  return std::ranges::any_of(platform->native->devices(), [](const backend::device* each) {
    return each->info().type == device_type::gpu;
  });
}

// libstdc++ 12's stable_partition uses a function that it deprecates.
template <typename T, typename Predicate>
void move_forward(std::vector<T>& items, Predicate is_wanted) {
  auto place = items.begin();
  for (auto each = items.begin(); each != items.end(); ++each)
    if (is_wanted(*each)) std::rotate(place++, each, each + 1);
}

const backend::device_info& first_device(const abi::platform* platform) {
  return platform->native->devices().front()->info();
}

// Some vendors give their CPU and GPU drivers one name.
bool is_same_product(const abi::platform* a, const abi::platform* b) {
  return a->native->info().name == b->native->info().name &&
         a->native->info().vendor == b->native->info().vendor && has_gpu(a) == has_gpu(b) &&
         first_device(a).type == first_device(b).type;
}

bool is_newer(const abi::platform* a, const abi::platform* b) {
  return strverscmp(first_device(a).driver_version.c_str(),
                    first_device(b).driver_version.c_str()) > 0;
}

}  // namespace

inventory::inventory(const std::vector<known_backend>& backends, const device_filter& filter)
    : filter_(filter) {
  for (const known_backend& each : backends) {
    if (!filter_.objection(name_of(each), each.type))
      for (const backend::driver& driver : each.drivers)
        if (driver.load) driver.load();
    std::vector<started_platform> started;
    for (const backend::driver& driver : each.drivers) start(each, driver, started);
    put_in_order(started);
    std::size_t next_number = 0;
    for (const started_platform& source : started) add_devices(source, next_number);
  }
  move_forward(listed_, has_gpu);
  note_same_hardware();

  std::vector<device_label> labels;
  labels.reserve(found_.size());
  for (const found_device& each : found_) labels.push_back(each.label);
  for (const std::string& warning : filter_.warnings(labels)) warnings_ += warning + '\n';
}

void inventory::start(const known_backend& owner, const backend::driver& driver,
                      std::vector<started_platform>& started) {
  abi::finding& about = findings_.emplace_back();
  drivers_.push_back(&about);
  about.backend = name_of(owner);
  about.registration = driver.registration;
  about.library = driver.library;
  if (const std::optional<std::string> objection = filter_.objection(about.backend, owner.type))
    return record(about, left_out(filter_, *objection));

  std::vector<backend::refusal> refusals;
  const std::size_t before = started.size();
  try {
    for (std::unique_ptr<backend::platform>& native : driver.start(refusals)) {
      if (native == nullptr || native->devices().empty()) continue;
      abi::platform& added = platforms_.emplace_back();
      added.native = std::move(native);
      added.backend_id = static_cast<std::uint32_t>(owner.id);
      started.push_back({&added, &about});
    }
    if (started.size() > before)
      about.outcome = outcome_names[static_cast<int>(outcome::loaded)];
    else if (refusals.empty())
      record(about, {outcome::no_devices, "it has no device", "Check that its hardware is there."});
    else
      record(about, {outcome::unusable, refusals.front().cause, refusals.front().remedy});
  } catch (const std::exception& reason) {
    record(about, backend::as_unavailable(reason));
  } catch (...) {
    record(about, backend::as_unavailable(std::runtime_error("it threw an unknown exception")));
  }

  for (const backend::refusal& refusal : refusals) {
    abi::finding& refused = findings_.emplace_back();
    about.devices.push_back(&refused);
    refused.backend = about.backend;
    refused.name = refusal.device;
    record(refused, {outcome::unusable, refusal.cause, refusal.remedy});
  }
}

// Platforms with a GPU come first, and a newer version of a driver before an older one.
void inventory::put_in_order(std::vector<started_platform>& started) {
  move_forward(started, [](const started_platform& each) { return has_gpu(each.platform); });
  for (auto place = started.begin(); place != started.end(); ++place)
    for (auto later = place + 1; later != started.end(); ++later)
      if (is_same_product(place->platform, later->platform) &&
          is_newer(later->platform, place->platform))
        std::iter_swap(place, later);

  for (started_platform& older : started) {
    const started_platform& newest = *std::ranges::find_if(
        started, [&](const auto& each) { return is_same_product(each.platform, older.platform); });
    older.is_superseded =
        newest.driver != older.driver && is_newer(newest.platform, older.platform);
    if (older.is_superseded)
      older.driver->note = fmt::format(
          "two versions of {} are installed: {} ({}) is newer than {} ({}), and is preferred",
          older.platform->native->info().name, first_device(newest.platform).driver_version,
          newest.driver->library, first_device(older.platform).driver_version,
          older.driver->library);
  }
}

void inventory::add_devices(const started_platform& source, std::size_t& next_number) {
  abi::platform& owner = *source.platform;
  std::size_t position = 0;
  for (backend::device* native : owner.native->devices())
    add_device(source, *native, {source.driver->backend, native->info().type, next_number++},
               position++);
  if (!owner.devices.empty()) listed_.push_back(&owner);
}

void inventory::add_device(const started_platform& source, backend::device& native,
                           const device_label& label, std::size_t position) {
  abi::platform& owner = *source.platform;
  const bool is_native = owner.backend_id != static_cast<std::uint32_t>(sycl::backend::opencl);
  const int advantage =
      (is_native ? native_advantage : 0) + (source.is_superseded ? 0 : newest_advantage);
  devices_.push_back({native, native.info(), owner, advantage});
  abi::finding& about = findings_.emplace_back();
  source.driver->devices.push_back(&about);
  found_.push_back({&devices_.back(), &about, label, position});
  about.backend = label.backend;
  about.name = native.info().name;
  about.label = fmt::format("{}:{}", label.backend, label.number);
  for (const std::size_t place : label.path) about.label += fmt::format(".{}", place);
  if (const std::optional<std::string> objection = filter_.objection(label)) {
    record(about, left_out(filter_, *objection));
  } else {
    about.outcome = "listed";
    about.listed = owner.devices.emplace_back(&devices_.back());
  }
  if (filter_.looks_inside(label)) add_sub_devices(source, native, label, position);
}

// Along the widest affinity domain, as next_partitionable does.
void inventory::add_sub_devices(const started_platform& source, backend::device& parent,
                                const device_label& label, std::size_t position) {
  std::vector<std::unique_ptr<backend::device>> parts;
  try {
    const std::vector<backend::affinity_domain> domains = parent.partitions().domains;
    if (!domains.empty())
      parts = parent.partition({backend::partition_kind::by_affinity, {}, domains.front()});
  } catch (const error& problem) {
    warnings_ +=
        fmt::format("{} asks for sub-devices, but: {}\n", filter_.setting(), problem.what());
  }
  device_label below = label;
  below.path.push_back(0);
  for (std::unique_ptr<backend::device>& part : parts) {
    add_device(source, *sub_devices_.emplace_back(std::move(part)), below, position);
    ++below.path.back();
  }
}

void inventory::note_same_hardware() {
  const auto is_same = [](const found_device& a, const found_device& b) {
    const backend::device_info& first = a.device->info;
    const backend::device_info& second = b.device->info;
    if (&a == &b || first.type != second.type) return false;
    if (!a.label.path.empty() || !b.label.path.empty()) return false;
    if (first.type == device_type::cpu) return true;
    if (&a.device->owner == &b.device->owner) return false;
    if (!first.uuid.empty() && !second.uuid.empty()) return first.uuid == second.uuid;
    return first.name == second.name && a.position == b.position;
  };
  for (const found_device& each : found_)
    for (const found_device& other : found_)
      if (std::string& labels = each.finding->same_hardware; is_same(each, other))
        labels += (labels.empty() ? "" : ", ") + other.finding->label;
}

std::string inventory::account() const {
  std::string lines;
  for (const abi::finding* driver : drivers_) {
    if (driver->devices.empty() && driver->outcome != "duplicate")
      lines += fmt::format("\n  {} has no device{}: {}.", driver->backend,
                           driver->registration.empty() ? "" : " from " + driver->registration,
                           driver->cause);
    for (const abi::finding* device : driver->devices)
      lines += fmt::format("\n  {} ({}) is {}.",
                           device->label.empty() ? device->backend : device->label, device->name,
                           device->listed != nullptr ? "refused by the selector"
                                                     : device->outcome + ": " + device->cause);
  }
  if (!filter_.setting().empty())
    lines += fmt::format("\n  {} is '{}'.", filter_.setting(), filter_.value());
  for (const std::string_view warning : split_and_trim(warnings_, "\n"))
    if (!warning.empty()) lines += fmt::format("\n  {}", warning);
  return lines;
}

}  // namespace spoke::runtime
