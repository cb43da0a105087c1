#include "runtime/kernels/compiler_library.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <thread>

#include "support/error.hpp"
#include "support/fork.hpp"
#include "support/shared_library.hpp"
#include "support/shutdown.hpp"

namespace spoke::runtime {
namespace {

struct reply {
  compiled_kernel result;
  std::string message;
};

// At exit, LLVM's static objects are destroyed before the program's older ones, whose destructors
// may still launch new kernels. Those go to a second LLVM, in a loader namespace of its own.
std::atomic<bool> is_exiting = false;

// Neither a fork nor LLVM's destructors may come in the middle of one.
class compilation {
 public:
  compilation() {
    ++running;
    is_here = true;
    at_shutdown(shutdown_step::stop_compiling, wait_for_all);
  }
  compilation(const compilation&) = delete;

  // It may have made more static objects, and the wait must come before their destructors.
  ~compilation() {
    at_shutdown(shutdown_step::stop_compiling, wait_for_all);
    is_here = false;
    --running;
  }

 private:
  static void wait_for_all() {
    is_exiting = true;
    while (running > (is_here ? 1 : 0)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  static inline std::atomic<int> running = 0;
  static inline thread_local bool is_here = false;
  fork_delay delay_;
};

// PoCL makes its LLVM and clang global, and their templates would take the place of our LLVM's.
bool has_global_llvm() { return dlsym(RTLD_DEFAULT, "LLVMContextCreate") != nullptr; }

void* open_own_copy(const std::filesystem::path& file, const char* symbol) {
  static void* const library = [&] {
    void* const handle = dlmopen(LM_ID_NEWLM, file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle == nullptr)
      fail(error_kind::runtime, "cannot load {} into a namespace of its own: {}", file.string(),
           dlerror());
    return handle;
  }();
  // The copy's C library would go on reading an environment that `setenv` has since freed.
  static auto* const its_environment = static_cast<char***>(dlsym(library, "environ"));
  if (its_environment != nullptr) std::atomic_ref(*its_environment).store(environ);
  return dlsym(library, symbol);
}

}  // namespace

compiled_kernel compiler_library::compile(const compile_request& request,
                                          const link_request* link) const {
  const compilation guard;
  const bool needs_own_copy = is_exiting.load() || has_global_llvm();
  const char* const symbol = link != nullptr ? "spoke_link_and_compile" : "spoke_compile";
  void* entry = nullptr;
  try {
    entry =
        needs_own_copy ? open_own_copy(file_, symbol) : shared_library(file_).require<void>(symbol);
  } catch (const error& cause) {
    fail(error_kind::build,
         "kernel '{}' has to be compiled, but Spoke {}. Check that the installation is whole, and "
         "that LLVM 22's library is installed.",
         request.source_name, cause.what());
  }

  // The copy has a heap of its own, so its strings cannot be freed here.
  alignas(reply) std::byte storage[sizeof(reply)];
  const std::unique_ptr<reply, void (*)(reply*)> answer(
      new (storage) reply, needs_own_copy ? +[](reply*) {} : +[](reply* made) { made->~reply(); });
  const bool has_compiled = link != nullptr
                                ? reinterpret_cast<decltype(&spoke_link_and_compile)>(entry)(
                                      *link, request, answer->result, answer->message)
                                : reinterpret_cast<decltype(&spoke_compile)>(entry)(
                                      request, answer->result, answer->message);
  if (!has_compiled)
    fail(answer->result.lacks_aspect ? error_kind::kernel_not_supported : error_kind::build,
         "cannot compile kernel '{}' for {}: {}", request.source_name, request.target.architecture,
         answer->message);
  return answer->result;
}

}  // namespace spoke::runtime
