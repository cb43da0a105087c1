#include "api/simulated_gpus.hpp"

#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <mutex>

#include "backend/context.hpp"
#include "backends/cpu/discover.hpp"
#include "runtime/backends.hpp"

namespace spoke::cuda {
namespace {

using backend::ticket;

constexpr int poison = 0x5a;

std::atomic<bool> has_shut_down = false;  // at exit, as CUDA does

struct backlog {
  std::deque<std::function<void()>> commands;
  ticket finished = 0;

  // One lock for all streams, because they run each other's commands.
  static std::recursive_mutex& mutex() {
    static auto& instance = *new std::recursive_mutex;
    return instance;
  }

  void run_to(ticket position) {
    const std::lock_guard lock(mutex());
    for (; finished < position; ++finished) {
      if (!has_shut_down) commands.front()();
      commands.pop_front();
    }
  }
};

class lazy_stream final : public backend::stream {
 public:
  ticket run(const backend::launch&) override { refuse("kernels"); }
  std::unique_ptr<backend::timestamp> stamp() override { refuse("clocks"); }

  ticket copy(void* to, const void* from, std::size_t bytes) override {
    test::simulated_gpus.bytes_copied += bytes;
    return add([=] { std::memcpy(to, from, bytes); });
  }

  ticket fill(void* to, std::span<const std::byte> pattern, std::size_t count) override {
    return add([to, count, bytes = std::vector(pattern.begin(), pattern.end())] {
      for (std::size_t i = 0; i < count; ++i)
        std::memcpy(static_cast<std::byte*>(to) + i * bytes.size(), bytes.data(), bytes.size());
    });
  }

  ticket prefetch(const void*, std::size_t) override {
    return add([] {});
  }

  ticket follow(stream& other, ticket position) override {
    return add([earlier = static_cast<lazy_stream&>(other).backlog_, position] {
      earlier->run_to(position);
    });
  }

  bool reached(ticket position) override {
    const std::lock_guard lock(backlog::mutex());
    return backlog_->finished >= position;
  }
  void wait(ticket position) override { backlog_->run_to(position); }
  std::vector<error> take_errors() override { return {}; }

 private:
  [[noreturn]] static void refuse(const char* what) {
    fail(error_kind::feature_not_supported, "simulated GPUs have no {}", what);
  }

  ticket add(std::function<void()> command) {
    const std::lock_guard lock(backlog::mutex());
    backlog_->commands.push_back(std::move(command));
    return backlog_->finished + backlog_->commands.size();
  }

  std::shared_ptr<backlog> backlog_ = std::make_shared<backlog>();
};

class simulated_context final : public backend::context {
 public:
  void* allocate(backend::device*, backend::memory_kind, std::size_t bytes,
                 std::size_t alignment) override {
    void* memory = nullptr;
    if (posix_memalign(&memory, alignment, bytes) != 0) return nullptr;
    ++test::simulated_gpus.live_allocations;
    return std::memset(memory, poison, bytes);
  }

  void release(backend::device*, backend::memory_kind, void* memory,
               std::size_t bytes) noexcept override {
    explicit_bzero(memory, bytes);
    std::free(memory);
    --test::simulated_gpus.live_allocations;
    test::simulated_gpus.live_allocations.notify_all();
  }

  std::unique_ptr<backend::kernel> load(backend::device&, const compile_request&,
                                        const compiled_kernel&,
                                        const std::filesystem::path&) override {
    fail(error_kind::feature_not_supported, "simulated GPUs have no kernels");
  }

  std::unique_ptr<backend::stream> create_stream(backend::device&) override {
    return std::make_unique<lazy_stream>();
  }
};

class simulated_device final : public backend::device {
 public:
  simulated_device() {
    info_.type = backend::device_type::gpu;
    info_.name = "simulated GPU";
    info_.global_memory_bytes = info_.max_allocation_bytes = test::simulated_gpu_bytes;
  }
  const backend::device_info& info() const override { return info_; }
  const compile_target& target() const override { return target_; }
  backend::peer_support support_for_peer(const device&) const override { return {true, false}; }

 private:
  backend::device_info info_;
  compile_target target_;
};

class simulated_platform final : public backend::platform {
 public:
  const backend::platform_info& info() const override { return info_; }
  std::span<backend::device* const> devices() const override { return devices_; }
  std::unique_ptr<backend::context> create_context(std::span<backend::device* const>) override {
    return std::make_unique<simulated_context>();
  }

 private:
  backend::platform_info info_{backend::api::cuda, "simulated", "", ""};
  simulated_device first_;
  simulated_device second_;
  backend::device* devices_[2] = {&first_, &second_};
};

std::vector<std::unique_ptr<backend::platform>> discover(std::vector<backend::refusal>&) {
  std::vector<std::unique_ptr<backend::platform>> platforms;
  std::atexit([] { has_shut_down = true; });
  platforms.push_back(std::make_unique<simulated_platform>());
  return platforms;
}

}  // namespace
}  // namespace spoke::cuda

std::vector<spoke::runtime::known_backend> spoke::runtime::known_backends() {
  return {
      {sycl::backend::cuda, std::nullopt, {{"", "", cuda::discover}}},
      {sycl::backend::native_cpu, std::nullopt, {{"", "", [](auto&) { return cpu::discover(); }}}}};
}
