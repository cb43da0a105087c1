// How and where memory is accessed.
#pragma once

#include <type_traits>

namespace sycl {

enum class access_mode { read, write, read_write, discard_write, discard_read_write, atomic };

enum class target {
  device,
  host_task,
  constant_buffer,
  local,
  host_buffer,
  image,  // these three are SYCL 1.2.1's, and no accessor has them
  host_image,
  image_array,
  global_buffer = device
};

namespace access {

using mode = sycl::access_mode;
using sycl::target;

enum class placeholder { false_t, true_t };
enum class address_space {
  global_space,
  local_space,
  constant_space,
  private_space,
  generic_space,
  ext_intel_global_device_space = global_space,
  ext_intel_global_host_space = global_space
};
enum class decorated { no, yes, legacy };
enum class fence_space { local_space, global_space, global_and_local };

}  // namespace access

template <access_mode Mode, target Target = target::device>
struct mode_tag_t {
  explicit mode_tag_t() = default;
};

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};
inline constexpr mode_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_tag_t<access_mode::read, target::constant_buffer> read_constant{};

namespace detail {

template <typename T>
inline constexpr access_mode default_access_mode =
    std::is_const_v<T> ? access_mode::read : access_mode::read_write;

template <typename T, access_mode Mode>
using accessed_type = std::conditional_t<Mode == access_mode::read, const T, T>;

}  // namespace detail

class handler;

template <typename T>
class buffer_allocator;

template <typename T, int Dimensions = 1,
          typename AllocatorT = buffer_allocator<std::remove_const_t<T>>>
class buffer;

template <typename DataT, int Dimensions = 1,
          access_mode AccessMode = detail::default_access_mode<DataT>,
          target AccessTarget = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor;

template <typename DataT, int Dimensions = 1,
          access_mode AccessMode = detail::default_access_mode<DataT>>
class host_accessor;

template <typename DataT, int Dimensions = 1>
class local_accessor;

}  // namespace sycl
