// Gathers what a command group function asks for, and submits it.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <vector>

#include "runtime/accessor.hpp"
#include "runtime/lane.hpp"
#include "runtime/memory_command.hpp"
#include "runtime/stream_logs.hpp"

namespace spoke::runtime {

class kernel;
class kernel_setup;

// Submits work that uses no accessor. Unless it has to wait in the runtime or is profiled, it goes
// straight to the stream, with no command and no allocation.
abi::event submit_work(lane& target, abi::list<abi::event> after, const device_work& work);

}  // namespace spoke::runtime

struct spoke::abi::command_group {
 public:
  explicit command_group(runtime::lane& target);
  command_group(const command_group&) = delete;
  ~command_group();

  void set_secondary(runtime::lane& fallback) { secondary_ = &fallback; }
  void add_dependencies(list<event> events);
  // `source`, if it is known, is kept until the command is submitted.
  void add_accessor(runtime::accessor& added, runtime::buffer* source = nullptr);

  void set_kernel(const kernel& code, const launch& shape, const void* closure, closure_type type);
  void set_kernel_object(runtime::kernel& code, const launch& shape,
                         const std::size_t (&offset)[3]);
  runtime::kernel_setup& setup();
  void set_memory_command(const memory_command& command, runtime::user_function owner);
  void set_host_task(runtime::user_function task);
  void set_interop_task(runtime::user_function task);
  void set_native_command(runtime::user_function task);
  void set_barrier(bool follows_all);
  void set_memory_rows(memory_command first_row, const runtime::row_steps& steps);

  event submit();

 private:
  enum class action : std::uint8_t { none, kernel, memory, rows, barrier, host_task, interop_task };

  struct use {
    runtime::ref<runtime::accessor> accessor;
    runtime::ref<runtime::buffer> source;
  };

  // An accessor in the closure, and its index among the uses.
  struct patch {
    std::size_t offset;
    std::size_t use;
  };

  void refuse_second_action(const char* second) const;
  void prepare_kernel_object();
  void prepare_native_kernel();
  runtime::device_work prepare_on(runtime::lane& target, const kernel& code, const launch& shape);
  runtime::device_work prepare_or_fall_back(const kernel& code, const launch& shape);
  std::span<const runtime::accessor_place> accessor_places();
  std::byte* keep_bytes(const void* bytes, std::size_t size);
  std::size_t index_of(const object* accessor) const;
  void find_accessors(const kernel& code, const launch& shape, const void* closure,
                      closure_type type);
  void fill_in_addresses(runtime::command& node, std::span<std::byte* const> addresses);
  event submit_to_graph();
  event submit_interop_task();

  runtime::lane& lane_;
  runtime::lane* secondary_ = nullptr;
  runtime::lane* chosen_ = &lane_;  // one of those two
  alignas(std::max_align_t) std::array<std::byte, 2048> first_block_;
  std::pmr::monotonic_buffer_resource arena_{first_block_.data(), first_block_.size(),
                                             std::pmr::new_delete_resource()};
  std::pmr::vector<event> after_{&arena_};  // retained
  std::pmr::vector<use> uses_{&arena_};

  action action_ = action::none;
  bool follows_all_ = false;  // of a barrier
  bool is_native_ = false;    // of an interop task: it only enqueues, so it need not wait
  runtime::device_work work_;
  std::byte* closure_ = nullptr;
  std::pmr::vector<patch> patches_{&arena_};
  std::pmr::vector<std::size_t> stream_offsets_{&arena_};  // in the closure
  runtime::ref<runtime::stream_logs> logs_;
  runtime::kernel_setup* setup_ = nullptr;  // in the arena; most kernels have none
  memory_command memory_{};
  runtime::user_function function_;  // the host task, or the owner of a copy's memory
};
