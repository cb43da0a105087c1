#include "runtime/kernels/kernel_request.hpp"

#include "support/error.hpp"

namespace spoke::runtime {

void refuse_format(const abi::image& image) {
  fail(error_kind::kernel_not_supported,
       "this program holds its kernels in format {}, but this libspoke.so reads formats up to {}. "
       "Run it with the Spoke that built it, or build it again.",
       image.format_version, abi::image_format_version);
}

kernel_identity identity_of(const abi::kernel& kernel, const linkage& linked) {
  kernel_identity identity = identity_of(kernel);
  identity.bitcode_hash = linked.hash();
  identity.closure_size = linked.closure_size();
  identity.closure_alignment = linked.closure_alignment();
  return identity;
}

compile_request request_for(const abi::kernel& kernel, const kernel_identity& identity,
                            const kernel_variant& variant, const compile_target& target,
                            std::uint32_t default_sub_group_size) {
  return {.bitcode = {kernel.owner->bitcode, kernel.owner->bitcode_size},
          .symbol = kernel.symbol,
          .source_name = kernel.source_name,
          .closure_size = identity.closure_size,
          .closure_alignment = identity.closure_alignment,
          .sub_group_size = sub_group_size_of(kernel, default_sub_group_size),
          .variant = variant,
          .target = target};
}

}  // namespace spoke::runtime
