#include "backends/opencl/clock.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "support/host_clock.hpp"

namespace spoke::opencl {
namespace {

constexpr std::string_view action = "read the device's clock";
constexpr std::int64_t comparison_lifetime_ns = 500'000'000;

owned<cl_event> mark(const cl_icd_dispatch& cl, cl_command_queue queue) {
  cl_int result = CL_SUCCESS;
  owned<cl_event> marker = enqueue_marker(cl, queue, result);
  check(result, action);
  return marker;
}

std::int64_t wait_for_end(const cl_icd_dispatch& cl, cl_event event) {
  cl_ulong time = 0;
  check(cl.clWaitForEvents(1, &event), action);
  check(cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr),
        action);
  return static_cast<std::int64_t>(time);
}

class timestamp final : public backend::timestamp {
 public:
  timestamp(const cl_icd_dispatch& cl, cl_command_queue queue, std::int64_t host_lead)
      : cl_(cl), host_lead_(host_lead), enqueued_(host_nanoseconds()), marker_(mark(cl, queue)) {}

  // Drift must not put it before its own submission.
  std::uint64_t nanoseconds() override {
    return std::max(enqueued_, wait_for_end(cl_, marker_.get()) + host_lead_);
  }

 private:
  const cl_icd_dispatch& cl_;
  std::int64_t host_lead_;
  std::int64_t enqueued_;
  owned<cl_event> marker_;
};

}  // namespace

// A marker has ended before the host sees it end. The quickest of a few is closest.
void queue_clock::compare_clocks(const cl_icd_dispatch& cl, cl_command_queue queue) {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (int attempt = 0; attempt < 4; ++attempt) {
    const std::int64_t ended = wait_for_end(cl, mark(cl, queue).get());
    least = std::min(least, host_nanoseconds() - ended);
  }
  host_lead_ = least;
  compared_at_ = host_nanoseconds();
}

std::unique_ptr<backend::timestamp> queue_clock::stamp(const cl_icd_dispatch& cl,
                                                       cl_command_queue queue, bool is_idle) {
  if (compared_at_ == 0 || (is_idle && host_nanoseconds() - compared_at_ > comparison_lifetime_ns))
    compare_clocks(cl, queue);
  return std::make_unique<timestamp>(cl, queue, host_lead_);
}

}  // namespace spoke::opencl
