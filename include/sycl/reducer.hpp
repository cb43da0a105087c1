#pragma once

#include <cstddef>

#include <sycl/functional.hpp>

namespace sycl {

// A view of one element of an `Accumulator`, or of all of them if `Dimensions` is 1.
template <typename T, typename BinaryOperation, int Dimensions, typename Accumulator>
class reducer {
  template <int D, detail::known_operation Wanted>
  using if_operation =
      detail::only_if<D == 0 && detail::operation_on<BinaryOperation, T> == Wanted>;

 public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  explicit reducer(Accumulator& accumulator, std::size_t index = 0)
      : accumulator_(accumulator), index_(index) {}
  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;

  template <int D = Dimensions, detail::only_if<D == 0> = 0>
  reducer& combine(const T& partial) {
    accumulator_.combine(index_, partial);
    return *this;
  }

  template <int D = Dimensions, detail::only_if<D == 1> = 0>
  reducer<T, BinaryOperation, 0, Accumulator> operator[](std::size_t index) const {
    return reducer<T, BinaryOperation, 0, Accumulator>(accumulator_, index);
  }

  template <typename A = Accumulator, detail::only_if<A::variable::has_identity> = 0>
  T identity() const {
    return accumulator_.identity();
  }

#define SPOKE_REDUCER_OPERATOR(op, name)                                            \
  template <int D = Dimensions, if_operation<D, detail::known_operation::name> = 0> \
  reducer& operator op(const T& partial) {                                          \
    return combine(partial);                                                        \
  }
  SPOKE_REDUCER_OPERATOR(+=, plus)
  SPOKE_REDUCER_OPERATOR(*=, multiplies)
  SPOKE_REDUCER_OPERATOR(&=, bit_and)
  SPOKE_REDUCER_OPERATOR(|=, bit_or)
  SPOKE_REDUCER_OPERATOR(^=, bit_xor)
#undef SPOKE_REDUCER_OPERATOR

  template <int D = Dimensions, if_operation<D, detail::known_operation::plus> = 0>
  reducer& operator++() {
    return combine(static_cast<T>(1));
  }
  template <int D = Dimensions, if_operation<D, detail::known_operation::plus> = 0>
  void operator++(int) {
    ++*this;
  }

 private:
  Accumulator& accumulator_;
  std::size_t index_;
};

}  // namespace sycl
