// The logs of the sycl::stream objects that one kernel captures, in its device's memory.
#pragma once

#include <cstddef>
#include <vector>

#include <sycl/abi/stream.hpp>

#include "runtime/lane.hpp"

namespace spoke::runtime {

// What the copies of one sycl::stream share.
struct output_stream final : object_with_properties {
  output_stream(std::size_t total, std::size_t per_item, const abi::properties& values)
      : object_with_properties(values), total_bytes(total), item_bytes(per_item) {}

  std::size_t total_bytes;
  std::size_t item_bytes;
};

class stream_logs final : public abi::object {
 public:
  explicit stream_logs(lane& target) : lane_(&target) {}
  ~stream_logs() override;

  // Gives a log to the stream whose `abi::accessor_slot` is at this place in the closure.
  void attach(std::byte* slot);

  // A host task that runs `kernel` and then prints, so that all that waits for the command also
  // waits for its output. It keeps a copy of the closure.
  user_function run_and_print(const device_work& kernel);

 private:
  struct log {
    ref<output_stream> stream;
    abi::stream_log empty;
    abi::stream_log* on_device;
  };

  const log& log_of(output_stream& stream);
  void clear(const log& which);
  void print(const log& which);
  void transfer(void* to, const void* from, std::size_t bytes);

  ref<lane> lane_;
  std::vector<log> logs_;
};

}  // namespace spoke::runtime
