#include "runtime/buffer.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "runtime/adopted_handles.hpp"
#include "runtime/errors.hpp"
#include "runtime/host_threads.hpp"

namespace spoke::runtime {
namespace {

void write_back(const buffer_ending& ending) {
  const bool has_destination =
      ending.final_data ? static_cast<bool>(*ending.final_data) : ending.user_data != nullptr;
  if (!ending.write_back || !has_destination || ending.bytes.size() == 0) return;
  if (const graph edit; !ending.memory->written() && !(ending.forced && ending.has_first_contents))
    return;

  const host_access access({.memory = ending.memory, .bytes = ending.bytes});
  const std::byte* contents = access.storage_address() + ending.bytes.begin;
  if (!ending.final_data && contents == ending.user_data) return;
  std::unique_lock<std::mutex> lock;
  if (void* mutex = ending.memory->properties().mutex)
    lock = std::unique_lock(*static_cast<std::mutex*>(mutex));
  if (ending.final_data)
    (*ending.final_data)(contents);
  else
    std::memcpy(ending.user_data, contents, ending.bytes.size());
}

bool is_held(const position& user) {
  const command* node = user.source ? user.source->as_command() : nullptr;
  return node != nullptr && !node->left_the_runtime();
}

// A buffer with no memory of the user's never waits for a host task.
void close_storage(const buffer_ending& ending) {
  std::vector<position> users;
  {
    graph edit;
    users = ending.memory->close();
    if (!ending.uses_user_data && std::ranges::any_of(users, is_held)) {
      edit.keep_until(ref<abi::object>(ending.memory.get()), users, ending.memory->user_code());
      return;
    }
  }
  for (const position& user : users) user.wait();
}

void report(const std::exception_ptr& failure, const storage& memory) {
  ref<lane> queue;
  {
    const graph edit;
    queue = ref(memory.latest_queue());
  }
  if (queue)
    queue->add_error(failure);
  else
    print_failure("a buffer's contents could not be written back", failure);
}

void end(const buffer_ending& ending) noexcept {
  try {
    write_back(ending);
    if (ending.closes_storage && ending.write_back && ending.is_adopted) {
      graph edit;
      ending.memory->return_contents(edit);
    }
  } catch (...) {
    report(current_sycl_exception(), *ending.memory);
  }
  if (ending.closes_storage) close_storage(ending);
}

void end_after_users(const buffer_ending& ending) {
  const std::vector<position> users = [&] {
    const graph edit;
    return ending.memory->users();
  }();
  const long_wait for_users([&] { return std::ranges::all_of(users, &position::reached); });
  end(ending);
}

// A host task that lets go of the last copy may be among the users, and cannot wait for itself.
// Once it has returned, it waits for no other host task either.
bool must_end_later(const graph& edit, const storage& memory) {
  const std::vector<position> users = memory.users();
  if (command::destroying_task()) return std::ranges::any_of(users, is_held);
  return edit.current_task_holds_back([&](const command& each) {
    return std::ranges::any_of(users,
                               [&](const position& user) { return user.source.get() == &each; });
  });
}

std::string spell(const std::size_t (&sizes)[3], const abi::box& box) {
  int first = 0;
  while (first < 2 && box.extent[first] == 1 && box.range[first] == 1 && box.offset[first] == 0)
    ++first;
  std::string text;
  for (int i = first; i < 3; ++i) text += fmt::format("{}{}", i == first ? "" : ", ", sizes[i]);
  return "{" + text + "}";
}

}  // namespace

buffer::~buffer() {
  bool ends_later = false;
  ref<command> extension;
  if (command::current_task() != nullptr) {
    graph edit;
    ends_later = must_end_later(edit, *ending_.memory);
    const bool has_results = ending_.uses_user_data || ending_.final_data || ending_.is_adopted;
    if (ends_later && has_results) extension = edit.extend_current_task();
  }
  if (!ends_later) {
    end(ending_);
    leave_handles_to_user();
    return;
  }
  run_on_host_thread(
      [extension, parent = parent_,
       ending = std::make_shared<buffer_ending>(std::move(ending_))]() mutable {
        end_after_users(*ending);
        ending.reset();
        parent = {};
        if (extension) graph().end_extension(*extension);
      },
      at_exit::abandon);
}

void buffer::set_final_data(user_function write) {
  std::optional<user_function> replaced(std::move(write));
  const graph edit;
  ending_.final_data.swap(replaced);
  if (ending_.user_data != nullptr) memory()->spare_user_data();
}

void buffer::set_write_back(bool enabled) {
  const graph edit;
  ending_.write_back = ending_.forced = enabled;
  if (!enabled && ending_.user_data != nullptr) memory()->spare_user_data();
}

void check_bounds(const abi::box& box, std::string_view what) {
  for (int i = 0; i < 3; ++i)
    if (box.range[i] > box.extent[i] || box.offset[i] > box.extent[i] - box.range[i])
      fail(error_kind::invalid,
           "{} with range {} and offset {} reaches past its buffer, whose range is {}.", what,
           spell(box.range, box), spell(box.offset, box), spell(box.extent, box));
}

}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::as;
using runtime::at_boundary;

std::size_t bytes_in(const box& whole) {
  if (std::ranges::count(whole.extent, 0U) != 0) return 0;
  return at_boundary([&] {
    std::size_t bytes = whole.element_bytes;
    for (const std::size_t size : whole.extent)
      if (__builtin_mul_overflow(bytes, size, &bytes) || bytes > PTRDIFF_MAX)
        fail(error_kind::memory_allocation,
             "a buffer with range {} and elements of {} bytes is larger than the limit of {} "
             "bytes. Check the range for a negative or overflowed size.",
             runtime::spell(whole.extent, whole), whole.element_bytes, PTRDIFF_MAX);
    return bytes;
  });
}

object* create_buffer(std::size_t bytes, std::size_t alignment, host_data use, const void* data,
                      callback owner, const properties& values) {
  runtime::buffer_ending ending;
  ending.memory = runtime::make<runtime::storage>(bytes, alignment, use, data,
                                                  runtime::user_function(owner), values);
  ending.bytes = {0, bytes};
  ending.closes_storage = true;
  ending.uses_user_data = use == host_data::read_only || use == host_data::written_back;
  ending.has_first_contents = ending.uses_user_data || use == host_data::initialized;
  if (use == host_data::written_back) ending.user_data = const_cast<void*>(data);
  return new runtime::buffer(std::move(ending), nullptr);
}

object* create_buffer_of(const box& whole, std::size_t alignment, host_data use, const void* data,
                         callback owner, const properties& values) {
  std::size_t bytes = 0;
  try {
    bytes = bytes_in(whole);
  } catch (...) {
    const runtime::user_function unused(owner);
    throw;
  }
  return create_buffer(bytes, alignment, data != nullptr ? use : host_data::none, data, owner,
                       values);
}

void set_host_allocator(object* buffer, callback allocate) {
  runtime::user_function owned(allocate);
  at_boundary([&] { as<runtime::buffer>(buffer).memory()->set_host_allocator(std::move(owned)); });
}

object* create_sub_buffer(object* parent, const box& part) {
  return at_boundary([&] {
    auto& whole = as<runtime::buffer>(parent);
    if (whole.is_sub_buffer())
      fail(error_kind::invalid,
           "a sub-buffer cannot be made from a sub-buffer. Make it from the original buffer.");
    runtime::check_bounds(part, "a sub-buffer");
    const runtime::byte_layout layout = runtime::layout_of(part);
    if (layout.row_bytes != layout.bytes())
      fail(error_kind::invalid,
           "a sub-buffer with range {} is not contiguous in its buffer, whose range is {}. Use a "
           "ranged accessor for such a part.",
           runtime::spell(part.range, part), runtime::spell(part.extent, part));
    runtime::buffer_ending ending;
    ending.memory = whole.memory();
    ending.has_first_contents = whole.has_first_contents();
    ending.bytes.begin = runtime::first_byte_of(part);
    ending.bytes.end = ending.bytes.begin + layout.bytes();
    return new runtime::buffer(std::move(ending), &whole);
  });
}

bool is_sub_buffer(object* buffer) noexcept { return as<runtime::buffer>(buffer).is_sub_buffer(); }

void set_final_data(object* buffer, callback write) noexcept {
  as<runtime::buffer>(buffer).set_final_data(runtime::user_function(write));
}

void set_write_back(object* buffer, bool enabled) noexcept {
  as<runtime::buffer>(buffer).set_write_back(enabled);
}

}  // namespace spoke::abi
