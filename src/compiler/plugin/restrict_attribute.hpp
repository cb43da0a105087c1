// Teaches clang [[intel::kernel_args_restrict]], which becomes an annotation of the function.
#pragma once

namespace clang {
class Attr;
class FunctionDecl;
}  // namespace clang

namespace spoke::plugin {

// Annotates the function if this attribute of its type was written so.
void hoist_restrict(const clang::Attr& in_type, clang::FunctionDecl& function);

}  // namespace spoke::plugin
