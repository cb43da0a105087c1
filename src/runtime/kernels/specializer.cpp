#include "runtime/kernels/specializer.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/kernels/kernel_report.hpp"
#include "support/error.hpp"
#include "support/fork.hpp"
#include "support/settings.hpp"
#include "support/shutdown.hpp"
#include "support/text.hpp"

namespace spoke::runtime {
namespace {

// Work is counted in instructions, by the compiler's guess. A launch below this is not looked at.
constexpr double least_work = 1 << 16;
constexpr double least_items_with_loop = 64;

// What one compute unit does in some 20 ms.
constexpr double hot_work_on_cpu = 1e8;
constexpr double hot_work_on_gpu = 4e8;

// The guess may be far too low for a loop, so time counts too.
constexpr std::chrono::milliseconds hot_time{50};
constexpr double share_with_time = 1.0 / 8;
constexpr double share_with_time_and_loop = 1.0 / 256;

constexpr double first_launch_factor = 8;     // nothing shows yet that it will be repeated
constexpr double slow_driver_factor = 8;      // its compiler takes that much longer
constexpr unsigned factor_bits_for_next = 2;  // each variant takes four times the work of the last

double hot_work_of(const backend::device& device) {
  const bool is_cpu = device.info().type == backend::device_type::cpu;
  return (is_cpu ? hot_work_on_cpu : hot_work_on_gpu) * device.info().compute_units *
         (device.target().format == code_format::spirv ? slow_driver_factor : 1);
}

double fewest_items_of(const kernel_properties& kernel) {
  const double items = least_work / static_cast<double>(kernel.work_per_item);
  return kernel.has_loop != 0 && items <= least_items_with_loop ? 0 : items;
}

// On a GPU, a stride in local memory that is not a constant costs a register and an addition for
// each access. It hardly ever changes, so there is nothing to wait for.
bool gains_from_local_shapes(const compile_target& target, const wanted_facts& wanted) {
  return (target.format == code_format::ptx || target.format == code_format::opencl_ptx) &&
         std::ranges::any_of(wanted.values, [](argument_field field) {
           return field.has(argument_field::is_local_stride);
         });
}

}  // namespace

specialization_mode specialization_setting() {
  constexpr const char* name = "SPOKE_SPECIALIZE";
  const std::string text = text_setting(name).value_or("");
  if (lower_case(unquote(text)) == "eager") return specialization_mode::eager;
  try {
    return flag_setting(name, true) ? specialization_mode::when_hot : specialization_mode::off;
  } catch (const error& wrong) {
    fail(wrong.kind(), "{} is '{}'. Set it to 1, 0 or eager.", name, text);
  }
}

specializer::specializer(std::shared_ptr<kernel_loader> loader, portable_request general,
                         const loaded_code& code, specialization_mode mode)
    : loader_(std::move(loader)),
      general_(std::move(general)),
      properties_(code.properties),
      max_group_size_(code.code->max_group_size),
      is_eager_(mode == specialization_mode::eager),
      hot_work_(hot_work_of(loader_->device())),
      fewest_items_(is_eager_ ? 0 : fewest_items_of(properties_)),
      wants_local_shapes_(!is_eager_ &&
                          gains_from_local_shapes(general_.request.target, properties_.wanted)) {}

void specializer::choose(backend::launch& work, const launch_arguments& arguments, double items) {
  const launch_facts given = facts_of(properties_.wanted, work, arguments);
  variant* chosen = find(given);
  if (chosen == nullptr) chosen = observe(given, items);
  if (chosen != nullptr) {
    if (backend::kernel* ready = chosen->code.load()) {
      work.code = ready;
      return;
    }
    work.successor = &chosen->code;
  }
  if (backend::kernel* ready = local_shapes_.code.load();
      ready != nullptr && implies(given, local_shapes_.facts))
    work.code = ready;
}

specializer::variant* specializer::find(const launch_facts& given) const {
  for (const std::unique_ptr<variant>& each : std::span(variants_.data(), variant_count_.load()))
    if (implies(given, each->facts)) return each.get();
  return nullptr;
}

specializer::variant* specializer::observe(const launch_facts& given, double items) {
  const std::unique_lock lock(observing_, std::try_to_lock);
  if (!lock || shutdown_has_begun()) return nullptr;
  if (variant* const just_added = find(given)) return just_added;
  if (variant* const recalled = recall(given)) return recalled;
  if (compiled_ == max_compiled) return nullptr;

  if (unserved_.launches++ == 0) {
    unserved_.common = given;
    unserved_.start = std::chrono::steady_clock::now();
  }
  unserved_.common = common_to(unserved_.common, given);
  unserved_.work += items * static_cast<double>(properties_.work_per_item);
  common_to_all_ = common_to(common_to_all_.value_or(given), given);
  if (wants_local_shapes_ && unserved_.work >= hot_work_ * share_with_time_and_loop)
    fix_local_shapes(given);
  if (!is_eager_ && !is_hot(unserved_)) return nullptr;

  // The last variant is for whatever comes later, too.
  const launch_facts facts = ++compiled_ == max_compiled ? *common_to_all_ : unserved_.common;
  unserved_ = {};
  if (facts.empty()) {
    report_refusal({general_.request, loader_->device()}, "its arguments keep changing");
    return nullptr;
  }
  variant& added = add(facts);
  if (is_eager_) {
    compile_now(added);
    return &added;
  }
  loader_->load_in_background(request_for(facts),
                              [alive = weak_from_this(), &added](loaded_code loaded) {
                                const std::shared_ptr<specializer> self = alive.lock();
                                if (self && self->install(added, std::move(loaded)))
                                  self->remember(added.facts);
                              });
  return &added;
}

bool specializer::is_hot(const streak& unserved) const {
  const unsigned factor = 1U << (compiled_ * factor_bits_for_next);
  const double needed = hot_work_ * factor;
  if (unserved.launches == 1)
    return compiled_ == 0 && unserved.work >= needed * first_launch_factor;
  const double share = properties_.has_loop != 0 ? share_with_time_and_loop : share_with_time;
  return unserved.work >= needed ||
         (unserved.work >= needed * share &&
          std::chrono::steady_clock::now() - unserved.start >= hot_time * factor);
}

specializer::variant* specializer::recall(const launch_facts& given) {
  if (!to_recall_) to_recall_ = is_eager_ ? std::vector<launch_facts>() : remembered();
  const auto suits = [&](const launch_facts& facts) { return implies(given, facts); };
  const auto found = std::ranges::find_if(*to_recall_, suits);
  if (found == to_recall_->end()) return nullptr;
  const launch_facts facts = *found;
  to_recall_->erase(found);
  std::optional<loaded_code> loaded;
  try {
    std::optional<fork_delay> delay;
    if (general_.request.target.format == code_format::cpu_shared_object) delay.emplace();
    loaded = loader_->load_cached(request_for(facts).request, general_.hash);
  } catch (const error&) {
    return nullptr;  // the general code serves
  }
  if (!loaded) return nullptr;
  variant& added = add(facts);
  install(added, std::move(*loaded));
  return &added;
}

void specializer::fix_local_shapes(const launch_facts& given) {
  wants_local_shapes_ = false;
  launch_facts shapes{.values = given.values};
  for (std::uint32_t position = 0; position < properties_.wanted.value_count; ++position)
    if (properties_.wanted.values[position].has(argument_field::shapes_local_memory))
      shapes.known |= std::uint64_t{1} << position;
  local_shapes_.facts = common_to(shapes, given);
  if (!local_shapes_.facts.empty()) compile_now(local_shapes_);
}

specializer::variant& specializer::add(const launch_facts& facts) {
  std::unique_ptr<variant>& added = variants_.at(variant_count_.load());
  added = std::make_unique<variant>();
  added->facts = facts;
  ++variant_count_;
  return *added;
}

portable_request specializer::request_for(const launch_facts& facts) const {
  portable_request whole = general_;
  whole.request.assumed = {properties_.wanted, facts};
  return whole;
}

void specializer::compile_now(variant& target) {
  const portable_request whole = request_for(target.facts);
  loaded_code loaded;
  try {
    loaded = loader_->load(whole.request, whole.hash, whole.link_or_null());
  } catch (const error& problem) {
    loaded.history = problem.what();
  }
  install(target, std::move(loaded));
}

// A launch was checked against the general code's limits, and must get the same results.
bool specializer::install(variant& target, loaded_code loaded) const {
  const portable_request whole = request_for(target.facts);
  const reported_kernel subject{whole.request, loader_->device()};
  const kernel_properties& special = loaded.properties;
  std::string_view objection;
  if (!loaded.code)
    objection = loaded.history;
  else if (special.reserved_local_bytes > properties_.reserved_local_bytes ||
           loaded.code->max_group_size < max_group_size_)
    objection = "the variant has tighter limits";
  else if (special.math_lanes != properties_.math_lanes ||
           special.scalar_math > properties_.scalar_math)
    objection = "the variant could round differently";
  if (!loaded.code || !objection.empty()) {
    report_refusal(subject, objection);
    return false;
  }
  target.owned = std::move(loaded.code);
  target.owned->label += " (specialised)";
  target.code = target.owned.get();
  report_variant(subject, loaded.history, special);
  return true;
}

// Newest first.
std::vector<launch_facts> specializer::remembered() const {
  const std::string bytes = loader_->store().find_notes(general_.request, general_.hash);
  std::vector<launch_facts> all(std::min(bytes.size() / sizeof(launch_facts), max_recalled));
  if (!all.empty()) std::memcpy(all.data(), bytes.data(), all.size() * sizeof(launch_facts));
  return all;
}

void specializer::remember(const launch_facts& facts) const {
  std::vector<launch_facts> all = remembered();
  std::erase(all, facts);
  all.insert(all.begin(), facts);
  loader_->store().keep_notes(
      general_.request, general_.hash,
      {reinterpret_cast<const char*>(all.data()), all.size() * sizeof(launch_facts)});
}

}  // namespace spoke::runtime
