// Output from kernels. It is printed when the kernel has finished, before its event completes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sycl/abi/stream.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/detail/buffer_view.hpp>
#include <sycl/detail/stream_writer.hpp>
#include <sycl/half_type.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/nd_item.hpp>

namespace sycl {

template <int Dimensions>
class h_item;

enum class stream_manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

inline constexpr stream_manipulator flush = stream_manipulator::flush;
inline constexpr stream_manipulator dec = stream_manipulator::dec;
inline constexpr stream_manipulator hex = stream_manipulator::hex;
inline constexpr stream_manipulator oct = stream_manipulator::oct;
inline constexpr stream_manipulator noshowbase = stream_manipulator::noshowbase;
inline constexpr stream_manipulator showbase = stream_manipulator::showbase;
inline constexpr stream_manipulator noshowpos = stream_manipulator::noshowpos;
inline constexpr stream_manipulator showpos = stream_manipulator::showpos;
inline constexpr stream_manipulator endl = stream_manipulator::endl;
inline constexpr stream_manipulator fixed = stream_manipulator::fixed;
inline constexpr stream_manipulator scientific = stream_manipulator::scientific;
inline constexpr stream_manipulator hexfloat = stream_manipulator::hexfloat;
inline constexpr stream_manipulator defaultfloat = stream_manipulator::defaultfloat;

namespace detail {

struct stream_precision {
  int digits;
};
struct stream_width {
  int characters;
};

}  // namespace detail

constexpr detail::stream_precision setprecision(int precision) noexcept { return {precision}; }
constexpr detail::stream_width setw(int width) noexcept { return {width}; }

class stream {
  using value = detail::abi::stream_value;

 public:
  stream(std::size_t total_bytes, std::size_t work_item_bytes, handler&,
         const property_list& properties = {})
      : slot_(detail::abi::create_stream(total_bytes, work_item_bytes,
                                         detail::values_of(properties))),
        total_bytes_(total_bytes),
        work_item_bytes_(work_item_bytes) {}

  std::size_t size() const noexcept { return total_bytes_; }
  std::size_t get_size() const { return size(); }
  std::size_t get_work_item_buffer_size() const { return work_item_bytes_; }
  std::size_t get_max_statement_size() const { return work_item_bytes_; }

  template <typename Property>
  bool has_property() const noexcept {
    return detail::abi::properties_of(state()).has(Property::id);
  }
  template <typename Property>
  Property get_property() const {
    return detail::get_property<Property>(detail::abi::properties_of(state()));
  }

  friend bool operator==(const stream& a, const stream& b) { return a.state() == b.state(); }
  friend bool operator!=(const stream& a, const stream& b) { return a.state() != b.state(); }

  // NOLINTBEGIN(bugprone-return-const-ref-from-parameter): SYCL fixes the signature.

  // Not templates, so that whatever converts to one of these types can be written too.
#define SPOKE_WRITE(T, kind, bits)                                     \
  friend const stream& operator<<(const stream& out, T x) {            \
    out.writer().write(value::kind, static_cast<std::uint64_t>(bits)); \
    return out;                                                        \
  }
  SPOKE_WRITE(bool, boolean, x)
  SPOKE_WRITE(char, character, x)
  SPOKE_WRITE(signed char, int8, x)
  SPOKE_WRITE(short, int16, x)
  SPOKE_WRITE(int, int32, x)
  SPOKE_WRITE(long, int64, x)
  SPOKE_WRITE(long long, int64, x)
  SPOKE_WRITE(unsigned char, uint64, x)
  SPOKE_WRITE(unsigned short, uint64, x)
  SPOKE_WRITE(unsigned, uint64, x)
  SPOKE_WRITE(unsigned long, uint64, x)
  SPOKE_WRITE(unsigned long long, uint64, x)
  SPOKE_WRITE(half, float16, sycl::bit_cast<std::uint16_t>(x))
  SPOKE_WRITE(float, float32, sycl::bit_cast<std::uint32_t>(x))
  SPOKE_WRITE(double, float64, sycl::bit_cast<std::uint64_t>(x))
  SPOKE_WRITE(const volatile void*, pointer, reinterpret_cast<std::uintptr_t>(x))
#undef SPOKE_WRITE

  friend const stream& operator<<(const stream& out, const char* text) {
    out.writer().write(text);
    return out;
  }

  friend const stream& operator<<(const stream& out, stream_manipulator change) {
    out.apply(change);
    return out;
  }
  friend const stream& operator<<(const stream& out, detail::stream_precision precision) {
    out.writer().set(detail::abi::stream_format::precision, precision.digits + 1L);
    return out;
  }
  friend const stream& operator<<(const stream& out, detail::stream_width width) {
    out.writer().set(detail::abi::stream_format::width, width.characters);
    out.writer().set(detail::abi::stream_format::follows_setw, 1);
    return out;
  }

  template <typename T, access::address_space Space, access::decorated Decorated>
  friend const stream& operator<<(const stream& out,
                                  const multi_ptr<T, Space, Decorated>& address) {
    return out << static_cast<const volatile void*>(address.get());
  }

  // A vec or a swizzle. Its elements are numbers, even if they are `char`.
  template <typename Vec, typename = typename Vec::element_type,
            typename = typename Vec::value_type,
            typename = decltype(std::declval<const Vec&>().byte_size())>
  friend const stream& operator<<(const stream& out, const Vec& vector) {
    using element = typename Vec::element_type;
    using number = std::conditional_t<
        std::is_same_v<element, char>, signed char,
        std::conditional_t<std::is_same_v<element, std::byte>, unsigned char, element>>;
    return out.list<number>("", vector, static_cast<int>(vector.size()), "");
  }

  template <int D>
  friend const stream& operator<<(const stream& out, const id<D>& index) {
    return out.list<std::size_t>("{", index, D, "}");
  }
  template <int D>
  friend const stream& operator<<(const stream& out, const range<D>& extent) {
    return out.list<std::size_t>("{", extent, D, "}");
  }
  template <int D, bool WithOffset>
  friend const stream& operator<<(const stream& out, const item<D, WithOffset>& x) {
    out << "item(range: " << x.get_range() << ", id: " << x.get_id();
    if constexpr (WithOffset) out << ", offset: " << x.get_offset();
    return out << ')';
  }
  template <int D>
  friend const stream& operator<<(const stream& out, const nd_range<D>& x) {
    return out << "nd_range(global_range: " << x.get_global_range()
               << ", local_range: " << x.get_local_range() << ", offset: " << x.get_offset() << ')';
  }
  template <int D>
  friend const stream& operator<<(const stream& out, const nd_item<D>& x) {
    return out << "nd_item(global_id: " << x.get_global_id() << ", local_id: " << x.get_local_id()
               << ')';
  }
  template <int D>
  friend const stream& operator<<(const stream& out, const group<D>& x) {
    return out << "group(id: " << x.get_group_id() << ", global_range: " << x.get_global_range()
               << ", local_range: " << x.get_local_range()
               << ", group_range: " << x.get_group_range() << ')';
  }
  template <int D>
  friend const stream& operator<<(const stream& out, const h_item<D>& x) {
    return out << "h_item(global " << x.get_global() << ", logical local " << x.get_logical_local()
               << ", physical local " << x.get_physical_local() << ')';
  }

  // NOLINTEND(bugprone-return-const-ref-from-parameter)

 private:
  friend detail::internals;
  detail::abi::object* state() const noexcept { return slot_.state(); }

  detail::stream_writer writer() const {
    if (!__spoke_on_device())
      throw exception(
          errc::invalid,
          "a sycl::stream can only be written to in a kernel. Use std::cout on the host.");
    return detail::stream_writer(slot_.data());
  }

  template <typename Number, typename List>
  const stream& list(const char* open, const List& elements, int count, const char* close) const {
    if (*open != '\0') *this << *open;
#pragma GCC unroll 1  // each write is a few dozen instructions for the kernel's compiler
    for (int i = 0; i < count; ++i) {
      if (i != 0) writer().write(value::text, ',' | ' ' << 8);
      *this << static_cast<Number>(elements[i]);
    }
    if (*close != '\0') *this << *close;
    return *this;
  }

  void apply(stream_manipulator change) const {
    namespace format = detail::abi::stream_format;
    const detail::stream_writer out = writer();
    if (change == endl) out.write(value::text, '\n');
    if (change == endl || change == flush)
      out.flush();
    else if (change == dec || change == hex || change == oct)
      out.set(format::base, change == hex ? 1 : change == oct ? 2 : 0);
    else if (change == showbase || change == noshowbase)
      out.set(format::show_base, change == showbase);
    else if (change == showpos || change == noshowpos)
      out.set(format::show_plus, change == showpos);
    else
      out.set(format::notation, change == fixed        ? 1
                                : change == scientific ? 2
                                : change == hexfloat   ? 3
                                                       : 0);
  }

  detail::tracked_slot slot_;
  std::size_t total_bytes_;
  std::size_t work_item_bytes_;
};

}  // namespace sycl

template <>
struct std::hash<sycl::stream> : sycl::detail::hash_by_state<sycl::stream> {};
