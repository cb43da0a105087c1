#pragma once

#include <cstddef>

#include <sycl/detail/array_operators.hpp>

namespace sycl {

template <typename DataT, std::size_t NumElements>
class marray : public detail::array_operators::enable<marray<DataT, NumElements>> {
 public:
  using value_type = DataT;
  using reference = DataT&;
  using const_reference = const DataT&;
  using iterator = DataT*;
  using const_iterator = const DataT*;

  constexpr marray() = default;

  template <std::size_t N = NumElements, detail::only_if<(N > 1)> = 0>
  explicit constexpr marray(const DataT& value) {
    *this = value;
  }

  template <typename First, typename... Rest, detail::if_fills<marray, First, Rest...> = 0>
  constexpr marray(const First& first, const Rest&... rest) {
    [[maybe_unused]] DataT* next = detail::append_elements(elements_, first);
    ((next = detail::append_elements(next, rest)), ...);
  }

  template <typename T, detail::only_if<std::is_convertible_v<const T&, DataT>> = 0>
  constexpr marray& operator=(const T& value) {
    const auto converted = static_cast<DataT>(value);
    for (DataT& element : elements_) element = converted;
    return *this;
  }

  constexpr operator detail::scalar_if<NumElements == 1, DataT>() const {
    return detail::scalar_if<NumElements == 1, DataT>(elements_[0]);
  }

  static constexpr std::size_t size() noexcept { return NumElements; }
  constexpr reference operator[](std::size_t index) { return elements_[index]; }
  constexpr const_reference operator[](std::size_t index) const { return elements_[index]; }

  constexpr iterator begin() { return elements_; }
  constexpr const_iterator begin() const { return elements_; }
  constexpr iterator end() { return elements_ + NumElements; }
  constexpr const_iterator end() const { return elements_ + NumElements; }

 private:
  DataT elements_[NumElements]{};
};

template <typename T, typename... Rest>
marray(T, T, Rest...) -> marray<T, sizeof...(Rest) + 2>;

}  // namespace sycl
