// Errors, thrown at once or handed to an asynchronous handler.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <type_traits>
#include <vector>

#include <sycl/detail/handle.hpp>

namespace sycl {

enum class errc : int {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

}  // namespace sycl

template <>
struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

class context;

SPOKE_EXPORT const std::error_category& sycl_category() noexcept;

inline std::error_code make_error_code(errc code) noexcept {
  return {static_cast<int>(code), sycl_category()};
}

class SPOKE_EXPORT exception : public virtual std::exception {
 public:
  exception(std::error_code code, const std::string& what) : exception(code, what.c_str()) {}
  exception(std::error_code code, const char* what) : code_(code), message_(what) {}
  exception(std::error_code code) : exception(code, code.message()) {}
  exception(int value, const std::error_category& category, const std::string& what)
      : exception({value, category}, what) {}
  exception(int value, const std::error_category& category, const char* what)
      : exception({value, category}, what) {}
  exception(int value, const std::error_category& category)
      : exception(std::error_code(value, category)) {}

  // These and get_context are defined in context.hpp.
  inline exception(const context& where, std::error_code code, const std::string& what);
  inline exception(const context& where, std::error_code code, const char* what);
  inline exception(const context& where, std::error_code code);
  inline exception(const context& where, int value, const std::error_category& category,
                   const std::string& what);
  inline exception(const context& where, int value, const std::error_category& category,
                   const char* what);
  inline exception(const context& where, int value, const std::error_category& category);

  const std::error_code& code() const noexcept { return code_; }
  const std::error_category& category() const noexcept { return code_.category(); }
  const char* what() const noexcept override { return message_.what(); }
  bool has_context() const noexcept { return context_.get() != nullptr; }
  inline context get_context() const;

 private:
  std::error_code code_;
  std::runtime_error message_;  // a string that copies without throwing
  detail::handle context_;
};

class exception_list {
 public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  using iterator = std::vector<std::exception_ptr>::const_iterator;
  using const_iterator = iterator;

  exception_list() = default;

  size_type size() const { return errors_.size(); }
  iterator begin() const { return errors_.begin(); }
  iterator end() const { return errors_.end(); }

 private:
  friend detail::internals;
  explicit exception_list(const detail::abi::list<std::exception_ptr>& errors)
      : errors_(errors.begin(), errors.end()) {}

  std::vector<std::exception_ptr> errors_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

inline abi::callback to_callback(const async_handler& on_errors) {
  if (!on_errors) return {};
  return make_callback([on_errors](const void* errors) {
    on_errors(internals::make<exception_list>(
        *static_cast<const abi::list<std::exception_ptr>*>(errors)));
  });
}

}  // namespace detail
}  // namespace sycl
