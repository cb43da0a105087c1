#include "runtime/kernels/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace spoke::runtime {

digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

}  // namespace spoke::runtime
