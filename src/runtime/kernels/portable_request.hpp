// A compile request that outlives the library it came from, or goes to another process.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/kernels/digest.hpp"
#include "support/link_request.hpp"

namespace spoke::runtime {

struct portable_request {
  const link_request* link_or_null() const { return link ? &*link : nullptr; }

  compile_request request;
  digest hash{};  // of the bitcode, or of all that `link` holds
  std::optional<link_request> link;
  std::vector<std::shared_ptr<const std::string>> texts;  // what the views above refer to
};

// Kernels of one image share one copy of it.
portable_request make_portable(const compile_request& request, const digest& hash,
                               const link_request* link);

// Both sides must come from one build. The decoded request refers to `bytes`.
std::string encode(portable_request whole);
portable_request decode_request(std::string_view bytes);

std::string encode(compiled_kernel compiled);
compiled_kernel decode_kernel(std::string_view bytes);

}  // namespace spoke::runtime
