#include "runtime/forked_child.hpp"

#include "runtime/interop/backends.hpp"

namespace spoke::runtime {
namespace {

class refusing_stream final : public backend::stream {
 public:
  using ticket = backend::ticket;

  explicit refusing_stream(const abi::platform& owner) : owner_(owner) {}

  ticket run(const backend::launch&) override { refuse_in_child(owner_); }
  ticket copy(void*, const void*, std::size_t) override { refuse_in_child(owner_); }
  ticket fill(void*, std::span<const std::byte>, std::size_t) override { refuse_in_child(owner_); }
  ticket prefetch(const void*, std::size_t) override { refuse_in_child(owner_); }
  ticket follow(stream&, ticket) override { refuse_in_child(owner_); }
  std::unique_ptr<backend::timestamp> stamp() override { refuse_in_child(owner_); }
  bool reached(ticket) override { return true; }
  void wait(ticket) override {}
  std::vector<error> take_errors() override { return {}; }

 private:
  const abi::platform& owner_;
};

class refusing_context final : public backend::context {
 public:
  explicit refusing_context(const abi::platform& owner) : owner_(owner) {}

  void* allocate(backend::device*, backend::memory_kind, std::size_t, std::size_t) override {
    refuse_in_child(owner_);
  }
  void release(backend::device*, backend::memory_kind, void*, std::size_t) noexcept override {}
  std::unique_ptr<backend::kernel> load(backend::device&, const compile_request&,
                                        const compiled_kernel&,
                                        const std::filesystem::path&) override {
    refuse_in_child(owner_);
  }
  std::unique_ptr<backend::stream> create_stream(backend::device&) override {
    refuse_in_child(owner_);
  }

 private:
  const abi::platform& owner_;
};

}  // namespace

void refuse_in_child(const abi::platform& owner) {
  fail(error_kind::runtime,
       "the {} backend cannot be used after a fork, because its driver was started in the parent "
       "process. Use the native_cpu device, call fork before the first SYCL call, or start the "
       "child with exec or spawn.",
       backend_name(owner.backend_id));
}

std::unique_ptr<backend::context> context_for_child(const abi::platform& owner) {
  return std::make_unique<refusing_context>(owner);
}

std::unique_ptr<backend::stream> stream_for_child(const abi::platform& owner) {
  return std::make_unique<refusing_stream>(owner);
}

}  // namespace spoke::runtime
