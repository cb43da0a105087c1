// What linking leaves, whatever the language: kernels that are launched like the application's.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runtime/bundles/kernel_signature.hpp"
#include "runtime/context.hpp"

namespace spoke::runtime {

// Its images are registered for as long as it lives.
class linked_code {
 public:
  linked_code() = default;
  linked_code(const linked_code&) = delete;
  virtual ~linked_code() = default;

  // Makes the copy of the program's variables that a device's launches share, if there are any.
  // The caller frees it as USM.
  virtual void* create_variables(context& /*owner*/, abi::device& /*device*/) const {
    return nullptr;
  }

  std::vector<kernel_signature> kernels;                     // named by `entry->source_name`
  std::vector<std::pair<std::string, std::string>> aliases;  // a registered name and its kernel's
  std::string log;
};

}  // namespace spoke::runtime
