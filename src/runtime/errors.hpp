// How failures reach the user.
#pragma once

#include <exception>
#include <string_view>

#include <sycl/abi/object.hpp>

#include "support/error.hpp"

namespace spoke::runtime {

// As a sycl::exception, which carries `context` if there is one.
std::exception_ptr to_sycl_exception(const error& failure, abi::object* context = nullptr);

// The exception being handled: the runtime's own as a sycl::exception, the user's as it is.
std::exception_ptr current_sycl_exception(abi::object* context = nullptr) noexcept;

// Wraps the body of each exported function that can fail.
template <typename Function>
decltype(auto) at_boundary(Function&& function) {
  try {
    return function();
  } catch (const std::exception&) {
    std::rethrow_exception(current_sycl_exception());
  }
}

// For a failure that nobody is left to catch. Writes "spoke: <occasion>: <what>" to stderr.
void print_failure(std::string_view occasion, const std::exception_ptr& failure) noexcept;

}  // namespace spoke::runtime
