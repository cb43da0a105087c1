// Buffers over the user's native memory, and the native memory of buffers.
#include "runtime/buffer.hpp"
#include "runtime/errors.hpp"
#include "runtime/interop/backends.hpp"

#include <algorithm>

namespace spoke::runtime {
namespace {

// A buffer over the first `bytes` of the memory, which gets its last contents.
abi::object* adopt_memory(context& owner, std::unique_ptr<backend::native_memory> memory,
                          std::size_t bytes, abi::event available) {
  abi::device* home = owner.devices().front();
  for (abi::device* each : owner.devices())
    if (&each->native == memory->home()) home = each;
  const auto carrier = make<lane>(owner, *home, user_function(), abi::properties());

  buffer_ending ending;
  ending.memory =
      make<storage>(bytes, 1, abi::host_data::none, nullptr, user_function(), abi::properties());
  ending.bytes = {0, bytes};
  ending.closes_storage = true;
  ending.uses_user_data = true;
  ending.is_adopted = true;
  {
    graph edit;
    ending.memory->adopt(edit, *carrier, std::move(memory), position(available));
  }
  return new buffer(std::move(ending), nullptr);
}

// One handle for each context or device that has used it lately, once they are up to date.
// The user may write through the first handle, so that counts as the latest contents.
abi::natives natives_of_memory(std::uint32_t backend, const buffer& which) {
  storage& memory = *which.memory();
  const interval bytes = which.bytes();
  if (bytes.size() == 0) return {};
  const auto node = make<command>(command::kind::host_access, nullptr);
  std::vector<ref<lane>> users;
  std::vector<place> places;
  std::vector<native_view> views;
  {
    graph edit;
    users = memory.recent_users();
    if (users.empty()) return {};
    const abi::platform& latest = users.front()->device().owner;
    std::erase_if(users,
                  [&](const auto& each) { return each->device().owner.backend_id != backend; });
    if (users.empty()) require_backend(backend, latest, "the buffer's memory");
    std::erase_if(users, [&](const ref<lane>& each) {
      const place where = memory.provide_native(*each, true);
      if (std::ranges::count(places, where) != 0) return true;
      places.push_back(where);
      return false;
    });
    for (const place where : places) {
      memory.fetch(edit, bytes, where);
      views.push_back(memory.view_at(where));
    }
    memory.record(edit, bytes, places.front(), true, *node);
    edit.release(*node);
  }
  graph::wait_for_host_access(*node);
  graph().end_host_access(*node);

  std::vector<backend::handle> handles;
  handles.reserve(views.size());
  for (const native_view& each : views) handles.push_back(each.handle_of(bytes));
  for (std::size_t i = 0; i < handles.size(); ++i)
    interop_of(users[i]->device().owner).hand_out(backend::handle_kind::memory, handles[i]);
  return as_result(std::move(handles));
}

}  // namespace
}  // namespace spoke::runtime

namespace spoke::abi {

natives natives_of_buffer(std::uint32_t backend, object* buffer) {
  return runtime::at_boundary(
      [&] { return runtime::natives_of_memory(backend, runtime::as<runtime::buffer>(buffer)); });
}

adopted_buffer adopt_buffer(const foreign& passed, object* context, event available,
                            std::size_t element_bytes) {
  return runtime::at_boundary([&]() -> adopted_buffer {
    runtime::context& owner = runtime::target_context(passed.backend, context);
    auto memory = runtime::interop_of(owner).adopt_memory(runtime::to_backend(passed));
    if (memory->image())
      fail(error_kind::invalid,
           "make_buffer was given an image. Use make_unsampled_image or make_sampled_image.");
    const std::size_t bytes = memory->bytes() / element_bytes * element_bytes;
    return {runtime::adopt_memory(owner, std::move(memory), bytes, available), bytes};
  });
}

adopted_image adopt_image(const foreign& passed, object* context, event available, int dimensions) {
  return runtime::at_boundary([&]() -> adopted_image {
    runtime::context& owner = runtime::target_context(passed.backend, context);
    auto memory = runtime::interop_of(owner).adopt_memory(runtime::to_backend(passed));
    const std::optional<backend::image_shape> shape = memory->image();
    if (!shape || static_cast<int>(shape->dimensions) != dimensions)
      fail(error_kind::invalid, "an image of {} dimensions cannot be made from {}.", dimensions,
           shape ? fmt::format("one of {}", shape->dimensions) : "a buffer");
    const std::size_t bytes = memory->bytes();
    return {runtime::adopt_memory(owner, std::move(memory), bytes, available),
            static_cast<int>(shape->format),
            {shape->size[0], shape->size[1], shape->size[2]}};
  });
}

void describe_as_image(object* buffer, int format, int dimensions,
                       const pixel_layout& layout) noexcept {
  backend::image_shape shape{.format = static_cast<std::uint32_t>(format),
                             .dimensions = static_cast<std::uint32_t>(dimensions),
                             .row_pitch = layout.pitch[0],
                             .slice_pitch = layout.pitch[1]};
  std::ranges::copy(layout.extent, shape.size.begin());
  runtime::as<runtime::buffer>(buffer).memory()->describe_as_image(shape);
}

}  // namespace spoke::abi
