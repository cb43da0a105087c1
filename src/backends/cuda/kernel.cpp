#include "backends/cuda/kernel.hpp"

#include <array>
#include <bit>

namespace spoke::cuda {

kernel::kernel(const device& owner, context_handle context, const std::string& ptx,
               std::string_view source_name, std::uint64_t reserved_local_bytes)
    : context(context), name(source_name) {
  const context_scope scope(context);
  const std::string action = fmt::format("load kernel '{}' on {}", name, owner.info().name);

  std::array<char, 4096> log{};
  std::array options = {jit_option::error_log, jit_option::error_log_bytes};
  std::array<void*, 2> values = {log.data(), std::bit_cast<void*>(log.size() - 1)};
  module_handle loaded = nullptr;
  const status result =
      driver.load_module(&loaded, ptx.c_str(), options.size(), options.data(), values.data());
  if (is_failure(result)) {
    if (log[0] == '\0') throw describe(result, error_kind::runtime, action);
    fail(error_kind::build, "{} The driver's log:\n{}",
         describe(result, error_kind::build, action).what(), log.data());
  }
  module = unique_module(loaded, {context});

  check(driver.get_function(&function, loaded, compiled_entry_name), action);
  // Only a limit: each launch still takes just the shared memory that it asks for.
  check(driver.set_function_attribute(
            function, function_attribute::max_dynamic_shared_bytes,
            static_cast<int>(owner.info().local_memory_bytes - reserved_local_bytes)),
        action);
}

std::uint64_t kernel::private_bytes() const {
  const context_scope scope(context);
  int bytes = 0;
  check(driver.get_function_attribute(&bytes, function_attribute::local_bytes, function),
        "ask for a kernel's private memory");
  return bytes;
}

}  // namespace spoke::cuda
