#include "runtime/kernels/kernel_loader.hpp"

#include <mutex>

#include "runtime/kernels/background_thread.hpp"
#include "runtime/kernels/prepared_code.hpp"
#include "runtime/trace/trace_file.hpp"
#include "support/error.hpp"
#include "support/fork.hpp"
#include "support/shutdown.hpp"

namespace spoke::runtime {
namespace {

// Times one step towards a kernel's code.
class step {
 public:
  step(const char* action, const compile_request& request) : action_(action), request_(request) {}
  step(const step&) = delete;
  ~step() {
    if (!trace::is_on()) return;
    trace::add({.category = "compilation",
                .name = fmt::format("{} {}", action_, request_.source_name),
                .start = start_,
                .details = fmt::format(R"("target":{},"specialised":{})",
                                       trace::json_string(request_.target.architecture),
                                       !request_.assumed.facts.empty())});
  }

  std::string took() const { return fmt::format("{:.0f} ms", (host_nanoseconds() - start_) / 1e6); }

 private:
  const char* action_;
  const compile_request& request_;
  std::uint64_t start_ = host_nanoseconds();
};

loaded_code labelled(std::unique_ptr<backend::kernel> code, const compile_request& request,
                     const kernel_properties& properties) {
  code->label = request.source_name;
  return {std::move(code), properties, "from the cache"};
}

}  // namespace

kernel_loader::kernel_loader(backend::context& context, backend::device& device,
                             const code_store* store)
    : context_(context),
      device_(device),
      store_(store),
      independent_loader_(context.independent_loader()) {}

std::optional<loaded_code> kernel_loader::load_kept_binary(const compile_request& request,
                                                           const digest& hash) {
  if (!device_.gains_from_kept_binaries()) return std::nullopt;
  const std::optional<compiled_kernel> kept = store().find_driver_binary(request, hash);
  if (!kept) return std::nullopt;
  const step loading("load", request);
  auto code = context_.load_driver_binary(device_, request, *kept);
  if (!code) return std::nullopt;
  return labelled(std::move(code), request, kept->properties);
}

loaded_code kernel_loader::load_stored(const compile_request& request, const digest& hash,
                                       const stored_code& stored) {
  const step loading("load", request);
  loaded_code loaded = labelled(independent_loader_ != nullptr
                                    ? independent_loader_(request, stored.compiled, stored.file)
                                    : context_.load(device_, request, stored.compiled, stored.file),
                                request, stored.compiled.properties);
  if (independent_loader_ == nullptr && device_.gains_from_kept_binaries())
    store().keep_driver_binary(request, hash, {loaded.code->driver_binary(), loaded.properties});
  return loaded;
}

std::optional<loaded_code> kernel_loader::load_cached(const compile_request& request,
                                                      const digest& hash) {
  if (std::optional<loaded_code> kept = load_kept_binary(request, hash)) return kept;
  const std::optional<stored_code> stored = store().find(request, hash);
  if (!stored) return std::nullopt;
  return load_stored(request, hash, *stored);
}

loaded_code kernel_loader::load_prepared(compile_request request, const digest& hash,
                                         const error& cause) {
  prepared_code found = find_prepared(request, hash);
  if (found.compiled.code.empty())
    throw found.problem.empty() ? cause : error(cause.kind(), cause.what() + (" " + found.problem));
  request.variant = found.variant;
  found.compiled.properties.wanted = {};  // specialising needs the compiler too
  return {labelled(context_.load(device_, request, found.compiled, {}), request, {}).code,
          found.compiled.properties, "prepared by spoke-aot"};
}

loaded_code kernel_loader::load(const compile_request& request, const digest& hash,
                                const link_request* link) {
  if (std::optional<loaded_code> cached = load_cached(request, hash)) return std::move(*cached);
  std::optional<step> compiling(std::in_place, "compile", request);
  stored_code stored;
  try {
    stored = store().get(request, hash, link);
  } catch (const error& cause) {
    return load_prepared(request, hash, cause);
  }
  std::string history = "compiled in " + compiling->took();
  compiling.reset();
  loaded_code loaded = load_stored(request, hash, stored);
  loaded.history = std::move(history);
  return loaded;
}

void kernel_loader::load_in_background(portable_request whole,
                                       std::function<void(loaded_code)> deliver) {
  has_jobs_ = true;
  run_in_background([self = shared_from_this(), whole = std::move(whole),
                     deliver = std::move(deliver)] { self->run_job(whole, deliver); });
}

void kernel_loader::run_job(const portable_request& whole,
                            const std::function<void(loaded_code)>& deliver) {
  if (is_closed_) return;
  std::optional<stored_code> stored;
  loaded_code loaded;
  try {
    const step compiling("compile", whole.request);
    stored = store().get_apart(whole);
    loaded.history = "compiled in the background in " + compiling.took();
  } catch (const std::exception& problem) {
    loaded.history = problem.what();
  }

  // A fork must not copy the system's loader at work, nor wait for a driver, which may fork too.
  std::optional<fork_delay> delay;
  if (independent_loader_ != nullptr) delay.emplace();
  const std::lock_guard lock(background_loading());
  if (is_closed_ || shutdown_has_begun()) return;
  try {
    if (stored) {
      loaded.code = load_stored(whole.request, whole.hash, *stored).code;
      loaded.properties = stored->compiled.properties;
    }
  } catch (const std::exception& problem) {
    loaded.history = problem.what();
  }
  deliver(std::move(loaded));
}

// The caller may be inside dlclose, and so must not wait for a job's dlopen.
void kernel_loader::close() {
  is_closed_ = true;
  if (has_jobs_ && independent_loader_ == nullptr) {
    const std::lock_guard wait_for_job(background_loading());
  }
}

}  // namespace spoke::runtime
