// Builds and launches kernels that are given at run time, in a line each.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace test {

namespace syclex = sycl::ext::oneapi::experimental;
using language = syclex::source_language;
using executable = sycl::kernel_bundle<sycl::bundle_state::executable>;
using source_bundle = sycl::kernel_bundle<sycl::bundle_state::ext_oneapi_source>;

inline std::vector<std::byte> bytes_of(const std::string& text) {
  const auto* first = reinterpret_cast<const std::byte*>(text.data());
  return {first, first + text.size()};
}

// OpenCL C whose kernel "answer" gives the value of an expression.
inline std::string answering(const std::string& expression) {
  return "kernel void answer(global int* out) { *out = " + expression + "; }\n";
}

class building : public on_every_device {
 protected:
  source_bundle source_of(language kind, const std::string& code,
                          const syclex::include_files& files = {}) const;

  executable build(language kind, const std::string& code, const std::string& options = "",
                   const syclex::include_files& files = {},
                   const syclex::registered_names& names = {});

  template <typename Space, typename... Arguments>
  void run(const sycl::kernel& kernel, const Space& space, const Arguments&... arguments) {
    submit([&](sycl::handler& commands) {
      commands.set_args(arguments...);
      commands.parallel_for(space, kernel);
    });
  }

  // Also waits.
  void submit(const std::function<void(sycl::handler&)>& group);

  // What the bundle's kernel "answer" writes to its one argument.
  int answer_of(const executable& bundle);

  std::string log;
};

}  // namespace test
