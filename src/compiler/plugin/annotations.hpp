// How the front-end plugin hands attributes to the pass. The strings are those of
// <sycl/detail/kernel_attributes.hpp>, and of the driver's SYCL_EXTERNAL.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace spoke::plugin {

inline constexpr llvm::StringLiteral annotation_prefix = "spoke.";
inline constexpr llvm::StringLiteral sub_group_size_annotation = "spoke.sub_group_size";
inline constexpr llvm::StringLiteral work_group_size_annotation = "spoke.work_group_size";
inline constexpr llvm::StringLiteral size_hint_annotation = "spoke.work_group_size_hint";
inline constexpr llvm::StringLiteral type_hint_annotation = "spoke.vec_type_hint";

// Followed by a kernel's identity, a line break and its captures.
inline constexpr llvm::StringLiteral identity_annotation = "spoke.identity ";

// The pass keeps these two as attributes of the function, which its clone inherits.
inline constexpr llvm::StringLiteral device_has_annotation = "spoke.device_has";
inline constexpr llvm::StringLiteral external_annotation = "spoke.external";

}  // namespace spoke::plugin
