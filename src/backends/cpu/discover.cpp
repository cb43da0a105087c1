#include "backends/cpu/discover.hpp"

#include <algorithm>
#include <mutex>

#include "backend/context.hpp"
#include "backends/cpu/kernel.hpp"
#include "backends/cpu/pool.hpp"
#include "backends/cpu/processor.hpp"
#include "backends/cpu/stream.hpp"
#include "backends/cpu/threads.hpp"
#include "backends/cpu/topology.hpp"
#include "support/host_memory.hpp"

namespace spoke::cpu {
namespace {

std::vector<std::uint32_t> numbers_of(const std::vector<cpu_place>& cpus) {
  std::vector<std::uint32_t> numbers(cpus.size());
  std::ranges::transform(cpus, numbers.begin(), &cpu_place::number);
  return numbers;
}

class device final : public backend::device {
 public:
  device() : processor_(describe_processor()), pool_(new pool(processor_.info.compute_units)) {}

  device(const device& parent, cpu_share part)
      : processor_(parent.processor_),
        pool_(new pool(part.threads, numbers_of(part.cpus))),
        share_(std::move(part)) {
    processor_.info.compute_units = share_.threads;
  }

  const backend::device_info& info() const override { return processor_.info; }
  const compile_target& target() const override { return processor_.target; }
  pool& threads() const { return *pool_; }

  backend::partition_support partitions() const override { return partitions_of(share()); }

  std::vector<std::unique_ptr<backend::device>> partition(
      const backend::partition_rule& rule) override {
    std::vector<std::unique_ptr<backend::device>> parts;
    for (cpu_share& part : divide(share(), rule))
      parts.push_back(std::make_unique<device>(*this, std::move(part)));
    return parts;
  }

 private:
  // Few programs ask, and it takes several files for each CPU.
  const cpu_share& share() const {
    std::call_once(read_share_, [&] {
      if (share_.cpus.empty()) share_ = {read_topology(allowed_cpus()), info().compute_units};
    });
    return share_;
  }

  processor processor_;
  pool* pool_;
  mutable std::once_flag read_share_;
  mutable cpu_share share_;
};

class context final : public backend::context {
 public:
  explicit context(device& cpu) : device_(cpu) {}

  // The system would promise more than it has, and kill the process that then uses it.
  void* allocate(backend::device*, backend::memory_kind, std::size_t bytes,
                 std::size_t alignment) override {
    if (bytes > device_.info().max_allocation_bytes) return nullptr;
    return allocate_host_memory(bytes, alignment);
  }

  void release(backend::device*, backend::memory_kind, void* memory,
               std::size_t bytes) noexcept override {
    release_host_memory(memory, bytes);
  }

  std::unique_ptr<backend::kernel> load(backend::device&, const compile_request& request,
                                        const compiled_kernel& compiled,
                                        const std::filesystem::path& file) override {
    return load_kernel(request, compiled, file);
  }

  code_loader independent_loader() const override {
    return [](const compile_request& request, const compiled_kernel& compiled,
              const std::filesystem::path& file) -> std::unique_ptr<backend::kernel> {
      return load_kernel(request, compiled, file);
    };
  }

  std::unique_ptr<backend::stream> create_stream(backend::device& owner) override {
    return make_stream(static_cast<device&>(owner).threads());
  }

 private:
  device& device_;
};

class platform final : public backend::platform {
 public:
  const backend::platform_info& info() const override { return info_; }
  std::span<backend::device* const> devices() const override { return {&listed_, 1}; }

  std::unique_ptr<backend::context> create_context(std::span<backend::device* const>) override {
    return std::make_unique<context>(device_);
  }

 private:
  backend::platform_info info_{backend::api::native_cpu, "Spoke CPU", "Spoke", SPOKE_VERSION};
  device device_;
  backend::device* listed_ = &device_;
};

}  // namespace

std::vector<std::unique_ptr<backend::platform>> discover() {
  std::vector<std::unique_ptr<backend::platform>> platforms;
  platforms.push_back(std::make_unique<platform>());
  return platforms;
}

}  // namespace spoke::cpu
