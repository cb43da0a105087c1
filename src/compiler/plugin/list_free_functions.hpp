// Makes kernels of the free functions in source that is compiled at run time.
#pragma once

#include <llvm/ADT/SmallVector.h>

namespace clang {
class Decl;
class FunctionDecl;
class FunctionTemplateDecl;
class Sema;
}  // namespace clang

namespace spoke::plugin {

// Instantiates the template of <sycl/detail/list_free_functions.hpp> for each function that has
// SYCL_EXT_ONEAPI_FUNCTION_PROPERTY. That header comes last, if at all.
class free_function_lister {
 public:
  // Takes each top-level declaration and each instantiated function.
  void visit(clang::Sema& sema, clang::Decl& declaration);

 private:
  void collect(clang::Decl& declaration);

  llvm::SmallVector<clang::FunctionDecl*> waiting_;
  clang::FunctionTemplateDecl* lister_ = nullptr;
};

}  // namespace spoke::plugin
