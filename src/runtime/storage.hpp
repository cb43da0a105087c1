// The memory behind a buffer and its sub-buffers, on the host and on each device that has used it.
#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include "backend/interop.hpp"
#include "runtime/access_tracker.hpp"
#include "runtime/graph.hpp"

namespace spoke::runtime {

// A storage's memory at one place, to be named to the user. It lasts as long as the storage.
struct native_view {
  backend::handle handle_of(interval bytes) const;

  backend::native_memory* memory;  // null if the address is its handle
  std::byte* first;
};

// But for its constructor and destructor, it is used with the graph locked.
class storage final : public object_with_properties {
 public:
  storage(std::size_t bytes, std::size_t alignment, abi::host_data use, const void* data,
          user_function owner, const abi::properties& values);
  ~storage() override;

  // Makes sure of memory that `user` can reach, or the host for null. Plans nothing, so a failure
  // leaves all as it was.
  void provide(lane* user, bool writes);
  place place_of(const lane* user) const;

  // As access_tracker's, at a place that has been provided.
  void fetch(graph& edit, interval bytes, place where, command* reader = nullptr);
  void record(graph& edit, interval bytes, place where, bool writes, command& user);

  // Starts the copies that leave the host with all of the contents.
  void bring_to_host(graph& edit);

  std::byte* address(place where) const;
  std::size_t size() const { return bytes_; }

  // Overlaps whatever else may name the same memory, wherever that is. Needs no lock.
  address_range footprint() const { return footprint_; }

  bool written() const { return written_; }
  bool is_on_a_device() const { return !devices_.empty(); }
  std::vector<position> users() const { return tracker_.users(); }

  // An address in the binary whose functions it holds, or 0.
  std::uintptr_t user_code() const { return allocator_ ? allocator_.code() : owner_.code(); }

  // The queue of a command that wrote the contents or has read them since, if there is one.
  lane* latest_queue() const;

  // What the program locks to use the host memory. Null if it has no share in that memory.
  std::mutex* user_mutex() const { return user_mutex_; }

  // Before any use, and with or without the lock.
  void set_host_allocator(user_function allocate);

  // Keeps the user's memory as it is from now on, unless it has been written already.
  void spare_user_data();

  // Refuses all further use, and returns what may still be using the memory.
  std::vector<position> close();

  // The rest of the public members are in interop/native_storage.cpp.

  // For a new storage: the user's memory has the first contents once `available` is reached, and
  // `return_contents` brings the last ones back to it.
  void adopt(graph& edit, lane& carrier, std::unique_ptr<backend::native_memory> memory,
             const position& available);
  void return_contents(graph& edit);

  // As `provide`, for memory that has a native handle.
  place provide_native(lane& user, bool writes);
  void describe_as_image(const backend::image_shape& shape) { image_ = shape; }
  native_view view_at(place where) const;
  std::vector<ref<lane>> recent_users() const;

 private:
  class graph_planner;

  static constexpr place adopted_place = 1;

  struct device_memory {
    ref<lane> latest_user;  // copies go through its stream
    std::byte* first;
    std::unique_ptr<backend::native_memory> native{};  // unless `first` is the context's allocation

    bool is_opaque() const { return first == nullptr; }
  };

  void check_user(const lane* user) const;
  void provide_host(bool to_change);
  std::byte* allocate_host();
  void add_device_memory(lane& user);

  std::size_t bytes_;
  std::size_t alignment_;
  user_function owner_;
  user_function allocator_;
  std::mutex* user_mutex_;
  std::byte* host_;
  bool host_is_read_only_;
  address_range footprint_ =
      host_ != nullptr ? address_range::of(host_, bytes_) : address_range::of(this, 1);
  bool owns_host_ = false;
  bool written_ = false;
  bool closed_ = false;
  std::vector<device_memory> devices_;  // for the places from 1
  access_tracker tracker_;
  std::optional<backend::image_shape> image_;
};

// What one command does with one buffer.
struct requirement {
  ref<storage> memory;
  interval bytes;
  bool reads = true;  // false if the earlier contents do not matter
  bool writes = false;
};

// Orders `node` among the buffers' other users, with the copies that bring their contents to
// `user`, or to the host for null. Fills `addresses` with where each storage starts there.
void plan_requirements(graph& edit, command& node, lane* user,
                       std::span<const requirement* const> needs, std::span<std::byte*> addresses);

// The host's right to use part of a buffer. The constructor waits for it, and throws if the
// contents cannot be had.
class host_access {
 public:
  explicit host_access(const requirement& need);
  host_access(const host_access&) = delete;
  ~host_access() { graph().end_host_access(*node_); }

  std::byte* storage_address() const { return address_; }

 private:
  bool plan(const requirement& need, bool is_checked);

  ref<command> node_;
  std::byte* address_ = nullptr;
};

}  // namespace spoke::runtime
