#include "runtime/user_mutex.hpp"

#include <mutex>
#include <set>

namespace spoke::runtime {
namespace {

struct turn {
  std::set<std::mutex*> mutexes;  // every turn locks in this order
  ref<command> locked;
  ref<command> copied_out;

  void take() const {
    std::vector<std::unique_lock<std::mutex>> held;
    held.reserve(mutexes.size());
    for (std::mutex* mutex : mutexes) held.emplace_back(*mutex);
    graph().release(*locked);
    copied_out->wait(0);
  }
};

user_function task_for(turn work) {
  return user_function({new turn(std::move(work)),
                        [](void* self, const void*) { static_cast<turn*>(self)->take(); },
                        [](void* self) noexcept { delete static_cast<turn*>(self); }});
}

ref<command> make_join(lane* owner = nullptr) { return make<command>(command::kind::join, owner); }

void plan(graph& edit, command& node, lane* user, std::span<const requirement* const> needs) {
  std::vector<std::byte*> unused(needs.size());
  plan_requirements(edit, node, user, needs, unused);
}

}  // namespace

user_mutex_plan::user_mutex_plan(graph& edit, lane& owner, lane* user,
                                 std::span<const requirement* const> needs,
                                 abi::list<abi::event> after)
    : edit_(edit), owner_(owner) {
  for (const requirement* need : needs)
    if (need->memory->user_mutex() != nullptr)
      shared_.push_back({need->memory, {0, need->memory->size()}, true, true});
  if (shared_.empty()) return;

  turn work;
  std::vector<const requirement*> others;
  for (const requirement* need : needs) {
    need->memory->provide(user, need->writes);  // all that can fail, before anything is planned
    if (std::mutex* mutex = need->memory->user_mutex())
      work.mutexes.insert(mutex);
    else
      others.push_back(need);
  }

  // What holds the command back may need the mutex itself.
  const ref<command> ready = make_join(&owner);
  plan(edit, *ready, user, others);
  claim_on_host(*ready);
  edit.enter(*ready);
  for (const abi::event& event : after) edit.depend(*ready, position(event));
  edit.release(*ready);

  work.locked = make_join();
  claim_on_host(*work.locked);
  work.copied_out = copied_out_ = make_join();
  holder_ = make<command>(command::kind::host_task, nullptr);
  holder_->task = task_for(std::move(work));
  edit.depend(*holder_, position(ready.get()));
  edit.release(*holder_);
}

user_mutex_plan::~user_mutex_plan() {
  if (shared_.empty()) return;
  claim_on_host(*copied_out_);
  edit_.release(*copied_out_);

  // The program may destroy the mutex as soon as the buffer has no users.
  const ref<command> unlocked = make_join(&owner_);
  claim_on_host(*unlocked);
  edit_.depend(*unlocked, position(holder_.get()));
  edit_.release(*unlocked);
}

// As a writer, which outdates the devices' copies: the program may write whenever it has the lock.
void user_mutex_plan::claim_on_host(command& node) {
  std::vector<const requirement*> needs;
  needs.reserve(shared_.size());
  for (const requirement& need : shared_) needs.push_back(&need);
  plan(edit_, node, nullptr, needs);
}

}  // namespace spoke::runtime
