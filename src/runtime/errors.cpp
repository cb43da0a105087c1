#include "runtime/errors.hpp"

#include <array>
#include <cstdio>
#include <new>
#include <string>

#include <sycl/abi/image.hpp>
#include <sycl/context.hpp>

namespace {

static_assert(static_cast<int>(spoke::error_kind::backend_mismatch) + 1 ==
              static_cast<int>(sycl::errc::backend_mismatch));

class category final : public std::error_category {
 public:
  const char* name() const noexcept override { return "sycl"; }

  std::string message(int code) const override {
    constexpr std::array messages = {"success",
                                     "runtime error",
                                     "kernel error",
                                     "accessor error",
                                     "invalid nd_range",
                                     "event error",
                                     "invalid kernel argument",
                                     "build error",
                                     "invalid object or value",
                                     "memory allocation failed",
                                     "platform error",
                                     "profiling error",
                                     "feature not supported",
                                     "kernel not supported",
                                     "backend mismatch"};
    const auto index = static_cast<std::size_t>(code);
    return index < messages.size() ? messages[index] : "unknown error";
  }
};

}  // namespace

const std::error_category& sycl::sycl_category() noexcept {
  static const category& instance = *new category;  // NOLINT(bugprone-unhandled-exception-at-new)
  return instance;
}

namespace spoke::runtime {

std::exception_ptr to_sycl_exception(const error& failure, abi::object* context) {
  const auto code = static_cast<sycl::errc>(static_cast<int>(failure.kind()) + 1);
  return std::make_exception_ptr(
      context == nullptr
          ? sycl::exception(code, failure.what())
          : sycl::exception(sycl::detail::borrow_context(context), code, failure.what()));
}

std::exception_ptr current_sycl_exception(abi::object* context) noexcept {
  try {
    throw;
  } catch (const error& failure) {
    return to_sycl_exception(failure, context);
  } catch (...) {
    return std::current_exception();
  }
}

void print_failure(std::string_view occasion, const std::exception_ptr& failure) noexcept {
  const auto print = [&](const char* what) {
    std::fprintf(stderr, "spoke: %.*s: %s\n", static_cast<int>(occasion.size()), occasion.data(),
                 what);
  };
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& known) {
    print(known.what());
  } catch (...) {
    print("an exception that is not a std::exception");
  }
}

}  // namespace spoke::runtime

void __spoke_called_on_host(const char* builtin) {
  throw sycl::exception(
      sycl::errc::feature_not_supported,
      fmt::format("{} was called on the host, but has a meaning only in a kernel. Call the SYCL "
                  "function that uses it from a kernel.",
                  builtin));
}
