// The kinds of information descriptor. Each knows how to `get` its value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <sycl/abi/devices.hpp>
#include <sycl/aspect.hpp>
#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/exception.hpp>

namespace sycl::detail {

using fact = abi::number_fact;

inline bool has_aspect(abi::device* device, aspect which) noexcept {
  const auto bit = static_cast<unsigned>(which);
  return bit < 64 && (abi::device_number(device, fact::aspects) >> bit & 1) != 0;
}

template <abi::text_fact Fact>
struct text_info {
  using return_type = std::string;
  static const char* get(abi::platform* platform) { return abi::platform_text(platform, Fact); }
  static const char* get(abi::device* device) { return abi::device_text(device, Fact); }
};

template <typename T, fact Fact>
struct number_info {
  using return_type = T;
  static T get(abi::device* device) { return static_cast<T>(abi::device_number(device, Fact)); }
};

template <typename Enum>
std::vector<Enum> members_of(std::uint64_t bits) {
  std::vector<Enum> members;
  for (; bits != 0; bits &= bits - 1) members.push_back(static_cast<Enum>(__builtin_ctzll(bits)));
  return members;
}

template <typename Enum, fact Fact>
struct set_info {
  using return_type = std::vector<Enum>;
  static return_type get(abi::device* device) {
    return members_of<Enum>(abi::device_number(device, Fact));
  }
};

template <typename T, fact Fact>
struct powers_of_two_info {
  using return_type = std::vector<T>;
  static return_type get(abi::device* device) {
    return_type powers = set_info<T, Fact>::get(device);
    for (T& power : powers) power = T{1} << power;
    return powers;
  }
};

template <aspect Aspect>
struct aspect_info {
  using return_type = bool;
  static bool get(abi::device* device) { return has_aspect(device, Aspect); }
};

// 0 if the device lacks the type.
template <std::uint32_t ElementBytes, aspect... Needed>
struct vector_width_info {
  using return_type = std::uint32_t;
  static return_type get(abi::device* device) {
    if (!(has_aspect(device, Needed) && ...)) return 0;
    const std::uint64_t width = abi::device_number(device, fact::vector_bytes) / ElementBytes;
    return width == 0 ? 1 : static_cast<return_type>(width);
  }
};

// The same for every platform or device. Without values, it is zero or empty.
template <typename T, auto... Values>
struct fixed_info {
  using return_type = T;
  static T get(const void*) { return T{Values...}; }
};

struct extensions_info {
  using return_type = std::vector<std::string>;

  template <typename Owner>
  static return_type get(Owner* owner) {
    return_type names;
    const std::string text = text_info<abi::text_fact::extensions>::get(owner);
    for (std::size_t start = 0, end = 0; end != text.npos && start < text.size(); start = end + 1) {
      end = text.find(' ', start);
      if (end != start) names.push_back(text.substr(start, end - start));
    }
    return names;
  }
};

template <typename Owner>
bool has_extension(Owner* owner, const std::string& name) {
  for (const std::string& each : extensions_info::get(owner))
    if (each == name) return true;
  return false;
}

template <typename Info>
struct opencl_info : Info {
  static auto get(abi::device* device) {
    if (static_cast<backend>(abi::backend_of(abi::platform_of(device))) != backend::opencl)
      throw exception(errc::invalid,
                      "only OpenCL devices have profile, execution_capabilities and "
                      "preferred_interop_user_sync. Check get_backend first.");
    return Info::get(device);
  }
};

// A descriptor with this base also serves get_backend_info.
template <backend Backend>
struct backend_descriptor {
  static constexpr backend defining_backend = Backend;
};

template <typename Param, typename Object>
typename Param::return_type get_backend_info(const Object& object) {
  if (object.get_backend() != Param::defining_backend)
    throw exception(errc::backend_mismatch,
                    std::string("get_backend_info asked an object of the backend ") +
                        backend_names[static_cast<int>(object.get_backend())] +
                        " for a descriptor of " +
                        backend_names[static_cast<int>(Param::defining_backend)] +
                        ". Check get_backend first.");
  return object.template get_info<Param>();
}

}  // namespace sycl::detail
