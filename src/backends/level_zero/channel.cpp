#include "backends/level_zero/channel.hpp"

#include "support/settings.hpp"

namespace spoke::level_zero {
namespace {

constexpr std::string_view submitting = "submit to a Level Zero command queue";

// A list may still be in use just after its last command has signalled an event.
struct running_list {
  ~running_list() { ze.FenceHostSynchronize(fence.get(), forever); }

  held_list list;
  held_fence fence;
};

}  // namespace

std::optional<backend::platform_interop::queue_home> home_of_list(backend::queue_handle list) {
  auto* const handle = reinterpret_cast<ze_command_list_handle_t>(list.value);
  ze_context_handle_t context = nullptr;
  ze_device_handle_t device = nullptr;
  if (list.form != backend::queue_form::immediate_list ||
      ze.CommandListGetContextHandle == nullptr || ze.CommandListGetDeviceHandle == nullptr ||
      ze.CommandListGetContextHandle(handle, &context) != ZE_RESULT_SUCCESS ||
      ze.CommandListGetDeviceHandle(handle, &device) != ZE_RESULT_SUCCESS)
    return std::nullopt;
  return {{to_number(context), to_number(device)}};
}

channel::channel(ze_context_handle_t context, const device& owner)
    : context_(context), device_(owner), keeps_order_(owner.driver().api >= in_order_version) {
  auto shape = tagged<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  shape.ordinal = owner.facts().compute_ordinal;
  shape.flags = keeps_order_ ? in_order_flag : 0;
  shape.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
  list_ = create<held_list>("create a command list for " + owner.info().name,
                            ze.CommandListCreateImmediate, context, owner.handle(), &shape);
  // The validation layer's check of lifetimes takes a new immediate list for a closed one.
  if (text_setting("ZE_ENABLE_HANDLE_LIFETIME")) ze.CommandListReset(list_.get());
}

channel::channel(ze_context_handle_t context, const device& owner, backend::foreign adopted,
                 backend::queue_form form)
    : context_(context), device_(owner) {
  if (form == backend::queue_form::immediate_list)
    list_ = {reinterpret_cast<ze_command_list_handle_t>(adopted.value), {adopted.is_owned}};
  else
    queue_ = {reinterpret_cast<ze_command_queue_handle_t>(adopted.value), {adopted.is_owned}};
}

backend::queue_handle channel::handle() const {
  if (queue_) return {to_number(queue_.get()), backend::queue_form::queue};
  return {to_number(list_.get()), backend::queue_form::immediate_list};
}

ze_command_list_handle_t channel::open(bool for_barrier) {
  if (queue_) {
    auto shape = tagged<ze_command_list_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC);
    shape.commandQueueGroupOrdinal = device_.facts().compute_ordinal;
    list_ = create<held_list>(submitting, ze.CommandListCreate, context_, device_.handle(), &shape);
  }
  if (!keeps_order_ && !for_barrier) {
    check(ze.CommandListAppendBarrier(list_.get(), nullptr, 0, nullptr),
          "order a command after the earlier ones");
    has_stray_barrier_ = !queue_;
  }
  return list_.get();
}

std::shared_ptr<void> channel::close() {
  has_stray_barrier_ = false;
  if (!queue_) return nullptr;
  const auto shape = tagged<ze_fence_desc_t>(ZE_STRUCTURE_TYPE_FENCE_DESC);
  auto fence = create<held_fence>(submitting, ze.FenceCreate, queue_.get(), &shape);
  ze_command_list_handle_t list = list_.get();
  check(ze.CommandListClose(list), submitting);
  check(ze.CommandQueueExecuteCommandLists(queue_.get(), 1, &list, fence.get()), submitting);
  return std::make_shared<running_list>(std::move(list_), std::move(fence));
}

}  // namespace spoke::level_zero
