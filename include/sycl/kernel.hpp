// A kernel's identifier, a kernel of an executable bundle, and what can be asked about it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <sycl/abi/bundles.hpp>
#include <sycl/context.hpp>
#include <sycl/detail/descriptors.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/range.hpp>

namespace sycl {

enum class bundle_state { input, object, executable, ext_oneapi_source };

template <bundle_state State>
class kernel_bundle;

class kernel_id {
 public:
  kernel_id() = delete;

  const char* get_name() const noexcept { return detail::abi::name_of_kernel_id(state()); }

  friend bool operator==(const kernel_id& a, const kernel_id& b) { return a.state() == b.state(); }
  friend bool operator!=(const kernel_id& a, const kernel_id& b) { return !(a == b); }

 private:
  friend detail::internals;
  explicit kernel_id(detail::handle state) noexcept : state_(std::move(state)) {}
  detail::abi::object* state() const noexcept { return state_.get(); }

  detail::handle state_;
};

namespace detail {

// A class that holds one pointer has the layout of that pointer, so lists need no copy.
template <typename T, typename State>
const T* view_as(State* const* states) noexcept {
  static_assert(sizeof(T) == sizeof(State*));
  return reinterpret_cast<const T*>(states);
}

template <typename State = abi::object, typename T>
abi::list<State*> states_of(const std::vector<T>& objects) noexcept {
  static_assert(sizeof(T) == sizeof(State*));
  return {reinterpret_cast<State* const*>(objects.data()), objects.size()};
}

template <typename T, typename State>
std::vector<T> objects_of(abi::list<State*> states) {
  return {view_as<T>(states.begin()), view_as<T>(states.end())};
}

template <typename Name>
abi::kernel_name name_of() noexcept {
  return {&name_tag<Name>, spelling_of<Name>()};
}

}  // namespace detail

template <typename KernelName>
kernel_id get_kernel_id() {
  return detail::internals::make<kernel_id>(
      detail::handle(detail::abi::get_kernel_id(detail::name_of<KernelName>())));
}

inline std::vector<kernel_id> get_kernel_ids() {
  const detail::handle all(detail::abi::application_bundle());
  return detail::objects_of<kernel_id>(detail::abi::facts_of_bundle(all.get()).kernel_ids);
}

inline bool is_compatible(const std::vector<kernel_id>& ids, const device& target) {
  return detail::abi::is_compatible(detail::states_of(ids), detail::internals::state(target));
}

template <typename KernelName>
bool is_compatible(const device& target) {
  return sycl::is_compatible({get_kernel_id<KernelName>()}, target);
}

class kernel {
 public:
  kernel() = delete;

  backend get_backend() const noexcept { return get_context().get_backend(); }
  context get_context() const {
    return detail::borrow_context(detail::abi::facts_of_bundle(facts().bundle).context);
  }

  // Defined in kernel_bundle.hpp.
  inline kernel_bundle<bundle_state::executable> get_kernel_bundle() const;

  template <typename Param>
  typename Param::return_type get_info() const {
    return Param::get(state());
  }

  template <typename Param>
  typename Param::return_type get_info(const device& target) const {
    return Param::get(state(), detail::internals::state(target));
  }

  template <typename Param>
  typename Param::return_type get_backend_info() const {
    return detail::get_backend_info<Param>(*this);
  }

  friend bool operator==(const kernel& a, const kernel& b) {
    return a.facts().id == b.facts().id &&
           detail::abi::are_equal_bundles(a.facts().bundle, b.facts().bundle);
  }
  friend bool operator!=(const kernel& a, const kernel& b) { return !(a == b); }

 private:
  friend detail::internals;
  explicit kernel(detail::handle state) noexcept : state_(std::move(state)) {}
  detail::abi::object* state() const noexcept { return state_.get(); }
  const detail::abi::kernel_facts& facts() const noexcept {
    return detail::abi::facts_of_kernel(state());
  }

  detail::handle state_;
};

namespace detail {

template <typename T, abi::kernel_fact Fact>
struct kernel_number_info {
  using return_type = T;
  static T get(abi::object* kernel, abi::device* target) {
    return static_cast<T>(abi::kernel_number(kernel, target, Fact));
  }
};

template <abi::kernel_fact First>
struct kernel_range_info {
  using return_type = range<3>;
  static return_type get(abi::object* kernel, abi::device* target) {
    const auto size = [&](std::uint32_t dimension) {
      return abi::kernel_number(kernel, target,
                                abi::kernel_fact{static_cast<std::uint32_t>(First) + dimension});
    };
    return {size(0), size(1), size(2)};
  }
};

}  // namespace detail

namespace info::kernel {

struct num_args {
  using return_type = std::uint32_t;
  static return_type get(detail::abi::object* kernel) {
    return detail::abi::parameter_count(kernel);
  }
};

struct function_name {
  using return_type = std::string;
  static return_type get(detail::abi::object* kernel) {
    return detail::abi::name_of_kernel_id(detail::abi::facts_of_kernel(kernel).id);
  }
};

struct attributes {
  using return_type = std::string;
  static return_type get(detail::abi::object* kernel) {
    return detail::abi::facts_of_kernel(kernel).attributes;
  }
};

}  // namespace info::kernel

namespace info::kernel_device_specific {

#define SPOKE_NUMBER(name, type, fact) \
  struct name : detail::kernel_number_info<type, detail::abi::kernel_fact::fact> {}
SPOKE_NUMBER(work_group_size, std::size_t, max_group_size);
SPOKE_NUMBER(preferred_work_group_size_multiple, std::size_t, preferred_group_multiple);
SPOKE_NUMBER(private_mem_size, std::size_t, private_bytes);
SPOKE_NUMBER(max_num_sub_groups, std::uint32_t, max_sub_groups);
SPOKE_NUMBER(compile_num_sub_groups, std::uint32_t, required_sub_groups);
SPOKE_NUMBER(max_sub_group_size, std::uint32_t, max_sub_group_size);
SPOKE_NUMBER(compile_sub_group_size, std::uint32_t, required_sub_group_size);
#undef SPOKE_NUMBER

struct global_work_size : detail::kernel_range_info<detail::abi::kernel_fact::max_global_size_0> {};
struct compile_work_group_size
    : detail::kernel_range_info<detail::abi::kernel_fact::required_local_size_0> {};

}  // namespace info::kernel_device_specific
}  // namespace sycl

template <>
struct std::hash<sycl::kernel_id> : sycl::detail::hash_by_state<sycl::kernel_id> {};

template <>
struct std::hash<sycl::kernel> {
  std::size_t operator()(const sycl::kernel& kernel) const noexcept {
    return reinterpret_cast<std::uintptr_t>(
        spoke::abi::facts_of_kernel(sycl::detail::internals::state(kernel)).id);
  }
};
