#include "runtime/storage.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/exit_rescue.hpp"
#include "runtime/interop/peers.hpp"
#include "support/host_memory.hpp"

namespace spoke::runtime {
namespace {

// The specification names no error for another context, and programs do use one of the same device.
void check_binding(const abi::properties& values, const abi::device& user) {
  if (values.context == nullptr) return;
  const std::vector<abi::device*>& members = as<context>(values.context).devices();
  for (const abi::device* level = &user; level != nullptr; level = level->parent)
    if (std::ranges::count(members, level) != 0) return;
  fail(error_kind::invalid,
       "a buffer or image with the context_bound property was used on '{}', which is not a device "
       "of that context. Submit to a queue of the context that it is bound to.",
       user.info.name);
}

}  // namespace

class storage::graph_planner final : public access_tracker::planner {
 public:
  graph_planner(storage& memory, graph& edit, command* user)
      : memory_(memory), edit_(edit), user_(user) {}

  bool are_peers(place first, place second) override {
    return reaches(first, second) || reaches(second, first);
  }

  position copy(interval bytes, place from, place to, const position& after) override {
    const bool is_pulled = from == host_place || (to != host_place && reaches(to, from));
    const device_memory& mover = memory_.devices_[(is_pulled ? to : from) - 1];
    const auto node = make<command>(command::kind::device, mover.latest_user.get());
    const byte_layout layout{.row_bytes = bytes.size()};
    if (mover.is_opaque())
      node->work = opaque_copy_work{mover.native.get(), bytes.begin, memory_.host_ + bytes.begin,
                                    bytes.size(), to == host_place};
    else
      node->work = copy_work{{memory_.address(to) + bytes.begin, layout},
                             {memory_.address(from) + bytes.begin, layout}};
    node->is_transfer = true;
    node->has_reader = user_ != nullptr && user_->can_report_loss();
    node->will_read_result_of(after);
    edit_.depend(*node, after);
    edit_.release(*node);
    return position(node.get());
  }

  void depend_on(const position& earlier) override { edit_.depend(*user_, earlier); }

  void note_source(const position& writer) override {
    if (user_ != nullptr) user_->will_read_result_of(writer);
  }

  bool has_failed(const position& copy) override {
    const command* node = copy.source ? copy.source->as_command() : nullptr;
    return node != nullptr && node->has_lost_contents();
  }

 private:
  bool reaches(place user, place peer) const {
    const device_memory& near = memory_.devices_[user - 1];
    const device_memory& far = memory_.devices_[peer - 1];
    return !near.is_opaque() && !far.is_opaque() &&
           &near.latest_user->owner() == &far.latest_user->owner() &&
           has_peer_access(near.latest_user->device(), far.latest_user->device());
  }

  storage& memory_;
  graph& edit_;
  command* user_;
};

storage::storage(std::size_t bytes, std::size_t alignment, abi::host_data use, const void* data,
                 user_function owner, const abi::properties& values)
    : object_with_properties(values),
      bytes_(bytes),
      alignment_(std::max(alignment, minimum_alignment)),
      owner_(std::move(owner)),
      user_mutex_(use == abi::host_data::written_back ? static_cast<std::mutex*>(values.mutex)
                                                      : nullptr),
      host_(static_cast<std::byte*>(const_cast<void*>(data))),
      host_is_read_only_(use == abi::host_data::read_only),
      tracker_(bytes, use != abi::host_data::none && use != abi::host_data::uninitialized) {}

storage::~storage() {
  if (!devices_.empty()) cancel_rescue(*this);
  for (device_memory& memory : devices_)
    if (memory.latest_user->device().owner.is_lost_to_fork)
      std::construct_at(&memory.native);  // the driver cannot take it back
    else if (!memory.native)
      memory.latest_user->owner().native().release(
          &memory.latest_user->device().native, backend::memory_kind::device, memory.first, bytes_);
  if (owns_host_ && !allocator_) release_host_memory(host_, bytes_);
}

void storage::check_user(const lane* user) const {
  if (closed_)
    fail(error_kind::invalid,
         "an accessor was used after its buffer was destroyed. Keep the buffer until the command "
         "is submitted.");
  if (user != nullptr) check_binding(properties(), user->device());
}

void storage::provide(lane* user, bool writes) {
  check_user(user);
  const place where = place_of(user);
  if (where == host_place) return provide_host(writes || written_);
  if (where > devices_.size()) add_device_memory(*user);
  ref<lane>& latest = devices_[where - 1].latest_user;
  if (lane& carrier = user->carrier(); latest.get() != &carrier) latest = ref(&carrier);
  if (devices_.size() > 1 && written_) provide_host(true);  // copies pass through the host
}

// Past the last place for a device that has no memory yet.
place storage::place_of(const lane* user) const {
  if (user == nullptr || user->device().info.uses_host_memory || bytes_ == 0) return host_place;
  const auto found = std::ranges::find_if(devices_, [&](const device_memory& memory) {
    return !memory.is_opaque() && &memory.latest_user->owner() == &user->owner() &&
           &memory.latest_user->device() == &user->device();
  });
  return found - devices_.begin() + 1;
}

// Memory that must not change is used in place until the contents do. Its readers keep it.
void storage::provide_host(bool to_change) {
  if (bytes_ == 0 || (host_ != nullptr && !(host_is_read_only_ && to_change))) return;
  std::byte* own = allocate_host();
  if (host_ != nullptr) std::memcpy(own, host_, bytes_);
  host_ = own;
  owns_host_ = true;
  host_is_read_only_ = false;
}

std::byte* storage::allocate_host() {
  void* own = nullptr;
  if (allocator_)
    allocator_(static_cast<const void*>(&own));
  else
    own = allocate_host_memory(bytes_, alignment_);
  if (own == nullptr)
    fail(error_kind::memory_allocation,
         "the host has no room for a buffer of {} bytes. Use smaller or fewer buffers.", bytes_);
  return static_cast<std::byte*>(own);
}

void storage::set_host_allocator(user_function allocate) {
  allocator_ = std::move(allocate);
  provide_host(false);
}

void storage::add_device_memory(lane& user) {
  const backend::device_info& info = user.device().info;
  void* first = bytes_ > info.max_allocation_bytes
                    ? nullptr
                    : user.owner().native().allocate(
                          &user.device().native, backend::memory_kind::device, bytes_, alignment_);
  if (first == nullptr)
    fail(error_kind::memory_allocation,
         "'{}', which has {} bytes of memory, has no room for a buffer of {}. Use smaller or fewer "
         "buffers.",
         info.name, info.global_memory_bytes, bytes_);
  devices_.push_back({ref(&user), static_cast<std::byte*>(first)});
  rescue_at_exit(*this);
}

void storage::fetch(graph& edit, interval bytes, place where, command* reader) {
  graph_planner plan(*this, edit, reader);
  tracker_.fetch(bytes, where, plan);
}

void storage::bring_to_host(graph& edit) {
  if (closed_ || !written_) return;
  provide_host(true);
  fetch(edit, {0, bytes_}, host_place);
}

void storage::record(graph& edit, interval bytes, place where, bool writes, command& user) {
  graph_planner plan(*this, edit, &user);
  tracker_.record(bytes, where, writes, position(&user), plan);
  written_ = written_ || writes;
}

std::byte* storage::address(place where) const {
  return where == host_place ? host_ : devices_[where - 1].first;
}

lane* storage::latest_queue() const {
  for (const position& user : tracker_.users())
    if (const command* node = user.source ? user.source->as_command() : nullptr)
      if (node->owner() != nullptr) return node->owner();
  return nullptr;
}

void storage::spare_user_data() {
  const bool stays = user_mutex_ != nullptr || properties().has(abi::property::use_host_ptr);
  if (!written_ && !owns_host_ && !stays) host_is_read_only_ = true;
}

std::vector<position> storage::close() {
  closed_ = true;
  return tracker_.take_users();
}

void plan_requirements(graph& edit, command& node, lane* user,
                       std::span<const requirement* const> needs, std::span<std::byte*> addresses) {
  for (const requirement* need : needs) need->memory->provide(user, need->writes);
  for (const requirement* need : needs)
    if (need->reads) need->memory->fetch(edit, need->bytes, need->memory->place_of(user), &node);
  for (std::size_t i = 0; i < needs.size(); ++i) {
    storage& memory = *needs[i]->memory;
    const place where = memory.place_of(user);
    memory.record(edit, needs[i]->bytes, where, needs[i]->writes, node);
    addresses[i] = memory.address(where);
  }
}

host_access::host_access(const requirement& need)
    : node_(make<command>(command::kind::host_access, nullptr)) {
  if (!plan(need, false)) {
    // Writing outdates the devices' copies, so make sure first that the contents can be read.
    {
      const host_access reading({need.memory, need.bytes});
    }
    plan(need, true);
  }
  graph::wait_for_host_access(*node_);
  if (const error* loss = node_->loss()) {
    graph().end_host_access(*node_);
    throw error(*loss);
  }
}

bool host_access::plan(const requirement& need, bool is_checked) {
  graph edit;
  if (!is_checked && need.reads && need.writes && need.memory->is_on_a_device()) return false;
  const requirement* const needs[] = {&need};
  plan_requirements(edit, *node_, nullptr, needs, {&address_, 1});
  if (edit.current_task_holds_back([&](const command& each) { return &each == node_.get(); })) {
    edit.withdraw_host_access(*node_);
    fail(error_kind::invalid,
         "a host task made a host accessor that would wait for the task itself. Give the task an "
         "accessor of its command group instead.");
  }
  edit.release(*node_);
  return true;
}

}  // namespace spoke::runtime
