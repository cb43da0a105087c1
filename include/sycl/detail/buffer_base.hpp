// The part of a buffer that does not depend on its element type.
#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include <sycl/abi/memory.hpp>
#include <sycl/detail/box.hpp>
#include <sycl/property_list.hpp>

namespace sycl::detail {

// What a new buffer starts with. Without `data` it has no contents, whatever `use` says.
struct first_contents {
  std::size_t element_bytes;
  std::size_t alignment;
  abi::host_data use;
  const void* data;
};

template <int Dimensions>
class buffer_base : public shared_object<buffer_base<Dimensions>> {
  using base = shared_object<buffer_base>;

 public:
  range<Dimensions> get_range() const { return extent_; }
  std::size_t size() const noexcept { return extent_.size(); }
  std::size_t get_count() const { return size(); }
  bool is_sub_buffer() const { return abi::is_sub_buffer(this->state()); }
  void set_write_back(bool enabled = true) { abi::set_write_back(this->state(), enabled); }

 protected:
  buffer_base(handle state, const range<Dimensions>& extent) noexcept
      : base(std::move(state)), extent_(extent) {}

  // `owner` keeps `contents.data`.
  buffer_base(const range<Dimensions>& extent, const first_contents& contents, abi::callback owner,
              const property_list& properties)
      : base(handle(abi::create_buffer_of(box_of(contents.element_bytes, extent, extent),
                                          contents.alignment, contents.use, contents.data, owner,
                                          values_of(properties)))),
        extent_(extent) {}

  buffer_base(const buffer_base& parent, std::size_t element_bytes, const id<Dimensions>& offset,
              const range<Dimensions>& extent)
      : base(handle(abi::create_sub_buffer(parent.state(),
                                           box_of(element_bytes, parent.extent_, extent, offset)))),
        extent_(extent) {}

 private:
  range<Dimensions> extent_;
};

inline void check_reinterpretation(std::size_t bytes, const abi::box& wanted) {
  if (const std::size_t new_bytes = abi::bytes_in(wanted); new_bytes != bytes)
    throw exception(errc::invalid, "a buffer of " + std::to_string(bytes) +
                                       " bytes cannot be reinterpreted as one of " +
                                       std::to_string(new_bytes) + ": the sizes must be equal.");
}

}  // namespace sycl::detail
