// Annotates each kernel's entry with an identity that both parses of a file agree on, and with the
// layout of its captures. Mangled names will not do: a lambda under #ifdef renumbers the others.
#pragma once

namespace clang {
class ASTContext;
}

namespace spoke::plugin {

// Needs: every template instantiated, and no code generated for the entries.
void identify_kernels(clang::ASTContext& context);

}  // namespace spoke::plugin
