// Brings the code for a request onto one device of one context. Thread-safe.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "backend/context.hpp"
#include "runtime/kernels/code_store.hpp"
#include "runtime/kernels/portable_request.hpp"
#include "support/error.hpp"

namespace spoke::runtime {

struct loaded_code {
  std::unique_ptr<backend::kernel> code;
  kernel_properties properties;
  std::string history;  // where it came from, or why there is no code
};

class kernel_loader : public std::enable_shared_from_this<kernel_loader> {
 public:
  // Without a `store`, code comes from the installed compiler. It outlives all jobs.
  kernel_loader(backend::context& context, backend::device& device, const code_store* store);

  const backend::device& device() const { return device_; }
  const code_store& store() const { return store_ != nullptr ? *store_ : code_store::installed(); }

  // From the cache, or else from the compiler, or else from what spoke-aot prepared.
  loaded_code load(const compile_request& request, const digest& hash, const link_request* link);
  std::optional<loaded_code> load_cached(const compile_request& request, const digest& hash);

  // Calls `deliver` on another thread, also after a failure, unless the loader is closed by then.
  void load_in_background(portable_request whole, std::function<void(loaded_code)> deliver);

  // From now on, nothing uses the context.
  void close();

 private:
  std::optional<loaded_code> load_kept_binary(const compile_request& request, const digest& hash);
  loaded_code load_stored(const compile_request& request, const digest& hash,
                          const stored_code& stored);
  // Throws `cause`, the reason why it was not compiled, if none suits.
  loaded_code load_prepared(compile_request request, const digest& hash, const error& cause);
  void run_job(const portable_request& whole, const std::function<void(loaded_code)>& deliver);

  backend::context& context_;
  backend::device& device_;
  const code_store* store_;
  backend::context::code_loader independent_loader_;
  std::atomic<bool> has_jobs_ = false;
  std::atomic<bool> is_closed_ = false;
};

}  // namespace spoke::runtime
