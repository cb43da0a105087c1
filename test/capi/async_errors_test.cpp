// Asynchronous errors reach the C API's callbacks, and never end the process.
#include <stdexcept>
#include <string>
#include <vector>

#include <dpctl_sycl_interface.h>
#include <syclinterface/dpctl_sycl_type_casters.hpp>

#include "harness/devices.hpp"

namespace {

using dpctl::syclinterface::unwrap;
using dpctl::syclinterface::wrap;

std::vector<std::string> calls;
void tell_queue(int code) { calls.push_back("queue " + std::to_string(code)); }
void tell_context(int code) { calls.push_back("context " + std::to_string(code)); }

class async_errors_test : public test::on_every_device {
 protected:
  // Which callbacks hear of a host task that throws `failure`.
  template <typename Failure>
  std::vector<std::string> calls_for(const Failure& failure, error_handler_callback* for_context,
                                     error_handler_callback* for_queue) {
    DPCTLSyclContextRef context = DPCTLContext_Create(wrap(&device), for_context, 0);
    DPCTLSyclQueueRef handle = DPCTLQueue_Create(context, wrap(&device), for_queue, 0);
    DPCTLContext_Delete(context);
    unwrap<sycl::queue>(handle)->submit(
        [&](sycl::handler& group) { group.host_task([failure] { throw failure; }); });
    DPCTLService_ClearLastError();
    DPCTLQueue_Wait(handle);
    DPCTLQueue_Delete(handle);
    EXPECT_STREQ(DPCTLService_GetLastError(), "asynchronous error: it broke");
    return std::exchange(calls, {});
  }
};

TEST_P(async_errors_test, go_to_the_queue_or_else_the_context_or_else_nowhere) {
  using names = std::vector<std::string>;
  const sycl::exception coded(sycl::errc::accessor, "it broke");
  const std::string code = std::to_string(coded.code().value());
  EXPECT_EQ(calls_for(coded, tell_context, tell_queue), names{"queue " + code});
  EXPECT_EQ(calls_for(coded, tell_context, nullptr), names{"context " + code});
  EXPECT_EQ(calls_for(coded, nullptr, nullptr), names{});
  EXPECT_EQ(calls_for(std::logic_error("it broke"), nullptr, tell_queue),
            names{"queue " + std::to_string(static_cast<int>(sycl::errc::runtime))});
}

SPOKE_TEST_ON_EVERY_DEVICE(async_errors_test);

}  // namespace
