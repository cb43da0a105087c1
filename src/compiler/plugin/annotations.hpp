// How the front-end plugin hands kernel attributes to the pass. The strings are those of
// <sycl/detail/kernel_attributes.hpp>.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace spoke::plugin {

inline constexpr llvm::StringLiteral annotation_prefix = "spoke.";
inline constexpr llvm::StringLiteral sub_group_size_annotation = "spoke.sub_group_size";
inline constexpr llvm::StringLiteral work_group_size_annotation = "spoke.work_group_size";

}  // namespace spoke::plugin
