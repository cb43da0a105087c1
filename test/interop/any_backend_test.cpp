// What holds on every backend: peers, host tasks that take a handle, and mismatches.
#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

using interop_test = test::on_every_device;
using sycl::backend;
using sycl::errc;

static_assert(SYCL_BACKEND_OPENCL == 1 && SYCL_EXT_ONEAPI_PEER_ACCESS == 1);
static_assert(!std::is_aggregate_v<sycl::interop_handle>);
static_assert(
    std::is_same_v<sycl::backend_return_t<backend::level_zero, sycl::device>, ze_device_handle_t>);

template <backend Backend>
void expect_mismatch_unless_own(sycl::queue& queue) {
  if (queue.get_backend() == Backend) return;
  const auto mismatches = [](const std::function<void()>& action) {
    return test::throws(errc::backend_mismatch, {"get_backend"}, action);
  };
  EXPECT_TRUE(mismatches([&] { sycl::get_native<Backend>(queue); }));
  EXPECT_TRUE(mismatches([&] { sycl::get_native<Backend>(queue.get_device()); }));
  EXPECT_TRUE(mismatches([&] { sycl::get_native<Backend>(queue.get_context()); }));
  EXPECT_TRUE(mismatches([&] {
    sycl::make_event<Backend>(sycl::backend_input_t<Backend, sycl::event>{}, queue.get_context());
  }));
  const sycl::event task = queue.submit([&](sycl::handler& commands) {
    commands.host_task([](sycl::interop_handle handle) { handle.get_native_queue<Backend>(); });
  });
  EXPECT_TRUE(mismatches([&] { sycl::get_native<Backend>(task); }));
  EXPECT_TRUE(mismatches([&] { queue.wait_and_throw(); }));
}

TEST_P(interop_test, handles_of_other_backends_are_refused) {
  expect_mismatch_unless_own<backend::opencl>(queue);
  expect_mismatch_unless_own<backend::ext_oneapi_cuda>(queue);
  expect_mismatch_unless_own<backend::ext_oneapi_level_zero>(queue);
}

TEST_P(interop_test, a_task_with_a_handle_keeps_contents_and_host_accessors) {
  sycl::buffer<int> on_device(2);
  sycl::buffer<int> on_host(1);
  queue.fill(sycl::accessor(on_device, sycl::write_only), 4);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor untouched(on_device, commands);
    const sycl::accessor out(on_host, commands, sycl::write_only_host_task);
    commands.host_task([=](auto... handle) {
      out[0] = (0 + ... + (handle.get_backend() == GetParam().get_backend()));
    });
  });
  EXPECT_EQ(test::contents(on_device), std::vector(2, 4));
  EXPECT_EQ(test::contents(on_host), std::vector{1});
}

TEST_P(interop_test, a_kernel_gets_its_accessors_as_pointers) {
  sycl::buffer<int> values(2);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor second(values, commands, sycl::range(1), sycl::id(1));
    const sycl::local_accessor<int> scratch(1, commands);
    commands.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) {
      *sycl::get_native<backend::cuda>(scratch) = 6;
      sycl::get_native<backend::cuda>(second)[1] = scratch[0];
    });
  });
  EXPECT_EQ(test::contents(values)[1], 6);
}

TEST_P(interop_test, a_device_is_its_own_peer) {
  EXPECT_TRUE(device.ext_oneapi_can_access_peer(device));
  for (int round = 0; round < 2; ++round) device.ext_oneapi_enable_peer_access(device);
  for (int round = 0; round < 3; ++round) device.ext_oneapi_disable_peer_access(device);
}

TEST_P(interop_test, peer_access_follows_the_same_rules_everywhere) {
  for (const sycl::device& peer : test::devices()) {
    if (peer == device) continue;
    const auto enable = [&] { device.ext_oneapi_enable_peer_access(peer); };
    const auto disable = [&] { device.ext_oneapi_disable_peer_access(peer); };
    EXPECT_TRUE(test::throws(errc::invalid, {}, disable));
    if (!device.ext_oneapi_can_access_peer(peer)) {
      EXPECT_FALSE(device.ext_oneapi_can_access_peer(
          peer, sycl::ext::oneapi::peer_access::atomics_supported));
      EXPECT_TRUE(peer.get_platform() == device.get_platform()
                      ? test::throws(errc::feature_not_supported, {"cannot access"}, enable)
                      : test::throws(errc::invalid, {"different platforms"}, enable));
      continue;
    }
    enable();
    EXPECT_TRUE(test::throws(errc::invalid, {"already"}, enable));
    sycl::queue owner(peer);
    int* remote = sycl::malloc_device<int>(1, owner);
    queue.single_task([=] { *remote = 9; }).wait();
    int seen = 0;
    owner.copy(remote, &seen, 1).wait();
    EXPECT_EQ(seen, 9);
    sycl::free(remote, owner);
    disable();
  }
}

TEST_P(interop_test, copies_between_devices_work_without_peer_access) {
  for (const sycl::device& peer : device.get_platform().get_devices()) {
    sycl::queue owner(peer);
    int* near = sycl::malloc_device<int>(1, queue);
    int* far = sycl::malloc_device<int>(1, owner);
    int seen = 0;
    queue.copy(near, &seen, 1, queue.copy(far, near, 1, owner.fill(far, 3, 1))).wait();
    EXPECT_EQ(seen, 3);
    sycl::free(near, queue);
    sycl::free(far, owner);
  }
}

SPOKE_TEST_ON_EVERY_DEVICE(interop_test);

}  // namespace
