// Makes kernels of the functions that have SYCL_EXT_ONEAPI_FUNCTION_PROPERTY.
#pragma once

namespace clang {
class Decl;
class Sema;
}  // namespace clang

namespace spoke::plugin {

// Takes a top-level declaration or an instantiated function. For each such function that it
// defines, instantiates sycl::detail::define_free_function.
void define_free_functions(clang::Sema& sema, clang::Decl& declaration);

// Takes anything that has just been instantiated. If that is sycl::detail::kind_of_function<F>,
// gives it the value that F's properties name.
void answer_function_trait(clang::Decl* instantiated);

}  // namespace spoke::plugin
