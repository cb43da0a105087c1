#pragma once

#include <cstddef>

#include <sycl/detail/index_array.hpp>
#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset>
class item;

template <int Dimensions = 1>
class id : public detail::index_array<id<Dimensions>, Dimensions> {
  using base = detail::index_array<id, Dimensions>;

 public:
  constexpr id() noexcept : base() {}
  template <int D = Dimensions, detail::only_if<D == 1> = 0>
  constexpr id(std::size_t dim0) noexcept : base(dim0) {}
  template <int D = Dimensions, detail::only_if<D == 2> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1) noexcept : base(dim0, dim1) {}
  template <int D = Dimensions, detail::only_if<D == 3> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept
      : base(dim0, dim1, dim2) {}

  constexpr id(const range<Dimensions>& extent) noexcept : base() {
    for (int i = 0; i < Dimensions; ++i) (*this)[i] = extent[i];
  }
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset>& work_item) noexcept : id(work_item.get_id()) {}

  constexpr operator detail::number_if_1d<Dimensions>() const noexcept {
    return detail::number_if_1d<Dimensions>(this->get(0));
  }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

namespace detail {

// The position of `index` in `extent`, where the last dimension varies fastest.
template <int Dimensions>
constexpr std::size_t linear_index(const id<Dimensions>& index,
                                   const range<Dimensions>& extent) noexcept {
  if constexpr (Dimensions == 1)
    return index[0];
  else if constexpr (Dimensions == 2)
    return index[0] * extent[1] + index[1];
  else
    return (index[0] * extent[1] + index[1]) * extent[2] + index[2];
}

// The inverse of `linear_index`.
template <int Dimensions>
constexpr id<Dimensions> index_at(std::size_t position, const range<Dimensions>& extent) noexcept {
  id<Dimensions> index;
  for (int i = Dimensions - 1; i > 0; --i) {
    index[i] = position % extent[i];
    position /= extent[i];
  }
  index[0] = position;
  return index;
}

}  // namespace detail
}  // namespace sycl
