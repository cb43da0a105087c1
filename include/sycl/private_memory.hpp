#pragma once

#include <new>
#include <type_traits>

#include <sycl/group.hpp>
#include <sycl/h_item.hpp>

namespace sycl {

template <typename T, int Dimensions = 1>
class private_memory {
  struct holder {  // `T` may be an array
    T value;
  };

 public:
  private_memory(const group<Dimensions>&) {
    if constexpr (!std::is_trivially_default_constructible_v<holder>)
      detail::in_every_item([this] { ::new (&own()) holder; });
  }
  private_memory(const private_memory& other) {
    detail::in_every_item([this, &other] { ::new (&own()) holder(other.own()); });
  }
  private_memory& operator=(const private_memory& other) {
    if (this != &other) detail::in_every_item([this, &other] { own() = other.own(); });
    return *this;
  }
  ~private_memory() {
    if constexpr (!std::is_trivially_destructible_v<holder>)
      detail::in_every_item([this] { own().~holder(); });
  }

  T& operator()(const h_item<Dimensions>&) { return own().value; }

 private:
  holder& own() const { return *static_cast<holder*>(__spoke_item_twin(storage_)); }

  // Only its address counts: each work-item has a twin of it.
  alignas(holder) mutable unsigned char storage_[sizeof(holder)];
};

}  // namespace sycl
