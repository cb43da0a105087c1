// Sets of kernels for a context and some of its devices, and the functions that make them.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <sycl/abi/bundles.hpp>
#include <sycl/abi/sources.hpp>
#include <sycl/context.hpp>
#include <sycl/kernel.hpp>
#include <sycl/kernel_handler.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

namespace detail {

// Defined in free_function_body.hpp.
template <auto* Function>
abi::kernel_name name_of_function() noexcept;

}  // namespace detail

template <bundle_state State>
class device_image {
 public:
  device_image() = delete;

  bool has_kernel(const kernel_id& id) const noexcept {
    return detail::abi::image_has_kernel(state(), detail::internals::state(id), nullptr);
  }
  bool has_kernel(const kernel_id& id, const device& target) const noexcept {
    return detail::abi::image_has_kernel(state(), detail::internals::state(id),
                                         detail::internals::state(target));
  }

  friend bool operator==(const device_image& a, const device_image& b) {
    return a.state() == b.state();
  }
  friend bool operator!=(const device_image& a, const device_image& b) { return !(a == b); }

 private:
  friend detail::internals;
  detail::abi::object* state() const noexcept { return state_.get(); }

  detail::handle state_;
};

template <bundle_state State>
class kernel_bundle {
 public:
  using device_image_iterator = const device_image<State>*;

  kernel_bundle() = delete;

  bool empty() const noexcept { return facts().images.count == 0; }
  backend get_backend() const noexcept { return get_context().get_backend(); }
  context get_context() const noexcept { return detail::borrow_context(facts().context); }
  std::vector<device> get_devices() const noexcept {
    return detail::objects_of<device>(facts().devices);
  }

  bool has_kernel(const kernel_id& id) const noexcept {
    return detail::abi::bundle_has_kernel(state(), detail::internals::state(id), nullptr);
  }
  bool has_kernel(const kernel_id& id, const device& target) const noexcept {
    return detail::abi::bundle_has_kernel(state(), detail::internals::state(id),
                                          detail::internals::state(target));
  }
  template <typename KernelName>
  bool has_kernel() const noexcept {
    return detail::abi::bundle_has_named_kernel(state(), detail::name_of<KernelName>(), nullptr);
  }
  template <typename KernelName>
  bool has_kernel(const device& target) const noexcept {
    return detail::abi::bundle_has_named_kernel(state(), detail::name_of<KernelName>(),
                                                detail::internals::state(target));
  }

  std::vector<kernel_id> get_kernel_ids() const {
    return detail::objects_of<kernel_id>(facts().kernel_ids);
  }

  template <bundle_state S = State, detail::only_if<S == bundle_state::executable> = 0>
  kernel get_kernel(const kernel_id& id) const {
    return detail::internals::make<kernel>(
        detail::handle(detail::abi::get_kernel(state(), detail::internals::state(id))));
  }
  template <typename KernelName, bundle_state S = State,
            detail::only_if<S == bundle_state::executable> = 0>
  kernel get_kernel() const {
    return get_kernel(get_kernel_id<KernelName>());
  }

  bool ext_oneapi_has_kernel(const std::string& name) const noexcept {
    return detail::abi::find_source_kernel(state(), detail::text_of(name)) != nullptr;
  }
  std::string ext_oneapi_get_raw_kernel_name(const std::string& name) const {
    return detail::abi::name_of_kernel_id(source_id(name));
  }
  template <bundle_state S = State, detail::only_if<S == bundle_state::executable> = 0>
  kernel ext_oneapi_get_kernel(const std::string& name) const {
    return detail::internals::make<kernel>(
        detail::handle(detail::abi::get_kernel(state(), source_id(name))));
  }

  template <auto* Function>
  bool ext_oneapi_has_kernel() const noexcept {
    return detail::abi::bundle_has_named_kernel(state(), detail::name_of_function<Function>(),
                                                nullptr);
  }
  template <auto* Function>
  bool ext_oneapi_has_kernel(const device& target) const noexcept {
    return detail::abi::bundle_has_named_kernel(state(), detail::name_of_function<Function>(),
                                                detail::internals::state(target));
  }
  template <auto* Function, bundle_state S = State,
            detail::only_if<S == bundle_state::executable> = 0>
  kernel ext_oneapi_get_kernel() const {
    return get_kernel(detail::internals::make<kernel_id>(
        detail::handle(detail::abi::get_kernel_id(detail::name_of_function<Function>()))));
  }

  bool contains_specialization_constants() const noexcept {
    return detail::abi::bundle_uses_constant(state(), nullptr);
  }
  bool native_specialization_constant() const noexcept {
    return contains_specialization_constants();
  }
  template <auto& SpecName>
  bool has_specialization_constant() const noexcept {
    return detail::abi::bundle_uses_constant(state(), &SpecName);
  }

  template <auto& SpecName, bundle_state S = State, detail::only_if<S == bundle_state::input> = 0>
  void set_specialization_constant(detail::constant_type<SpecName> value) {
    detail::abi::set_bundle_constant(state(), detail::describe_constant<SpecName>(),
                                     std::addressof(value));
  }
  template <auto& SpecName>
  detail::constant_type<SpecName> get_specialization_constant() const {
    return detail::read_constant<detail::constant_type<SpecName>>(
        detail::abi::get_bundle_constant, state(), detail::describe_constant<SpecName>());
  }

  device_image_iterator begin() const {
    return detail::view_as<device_image<State>>(facts().images.begin());
  }
  device_image_iterator end() const { return begin() + facts().images.count; }

  friend bool operator==(const kernel_bundle& a, const kernel_bundle& b) {
    return detail::abi::are_equal_bundles(a.state(), b.state());
  }
  friend bool operator!=(const kernel_bundle& a, const kernel_bundle& b) { return !(a == b); }

 private:
  friend detail::internals;
  explicit kernel_bundle(detail::handle state) noexcept : state_(std::move(state)) {}
  detail::abi::object* state() const noexcept { return state_.get(); }
  const detail::abi::bundle_facts& facts() const noexcept {
    return detail::abi::facts_of_bundle(state());
  }
  detail::abi::object* source_id(const std::string& name) const {
    return detail::abi::require_source_kernel(state(), detail::text_of(name));
  }

  detail::handle state_;
};

namespace detail {

template <bundle_state State>
kernel_bundle<State> adopt_bundle(abi::object* owned) {
  return internals::make<kernel_bundle<State>>(handle(owned));
}

// Calls abi::get_bundle or abi::has_bundle. Null stands for all devices, or all kernels.
template <bundle_state State, typename Function>
auto ask_for_bundle(Function function, const context& owner, const std::vector<device>* devices,
                    const std::vector<kernel_id>* ids) {
  abi::object* const state = internals::state(owner);
  const auto wanted = ids != nullptr ? states_of(*ids) : abi::list<abi::object*>{};
  return function(
      state, devices != nullptr ? states_of<abi::device>(*devices) : abi::devices_of_context(state),
      static_cast<abi::bundle_state>(State), ids != nullptr ? &wanted : nullptr);
}

template <bundle_state Result, bundle_state State>
kernel_bundle<Result> translate(const kernel_bundle<State>* bundles, std::size_t count,
                                const std::vector<device>* devices) {
  const auto targets =
      devices != nullptr ? states_of<abi::device>(*devices) : abi::list<abi::device*>{};
  return adopt_bundle<Result>(abi::translate_bundles(
      {reinterpret_cast<abi::object* const*>(bundles), count},
      devices != nullptr ? &targets : nullptr, static_cast<abi::bundle_state>(Result)));
}

}  // namespace detail

inline kernel_bundle<bundle_state::executable> kernel::get_kernel_bundle() const {
  return detail::internals::make<kernel_bundle<bundle_state::executable>>(
      detail::handle::share(facts().bundle));
}

// get_kernel_bundle and has_kernel_bundle have the same six forms.
#define SPOKE_BUNDLE_QUERY(result, name, finish, function)                            \
  template <bundle_state State>                                                       \
  result name(const context& owner) {                                                 \
    return finish(detail::ask_for_bundle<State>(function, owner, nullptr, nullptr));  \
  }                                                                                   \
  template <bundle_state State>                                                       \
  result name(const context& owner, const std::vector<device>& devices) {             \
    return finish(detail::ask_for_bundle<State>(function, owner, &devices, nullptr)); \
  }                                                                                   \
  template <bundle_state State>                                                       \
  result name(const context& owner, const std::vector<kernel_id>& ids) {              \
    return finish(detail::ask_for_bundle<State>(function, owner, nullptr, &ids));     \
  }                                                                                   \
  template <bundle_state State>                                                       \
  result name(const context& owner, const std::vector<device>& devices,               \
              const std::vector<kernel_id>& ids) {                                    \
    return finish(detail::ask_for_bundle<State>(function, owner, &devices, &ids));    \
  }                                                                                   \
  template <typename KernelName, bundle_state State>                                  \
  result name(const context& owner, const std::vector<device>& devices) {             \
    return sycl::name<State>(owner, devices, {get_kernel_id<KernelName>()});          \
  }                                                                                   \
  template <typename KernelName, bundle_state State>                                  \
  result name(const context& owner) {                                                 \
    return sycl::name<KernelName, State>(owner, owner.get_devices());                 \
  }
SPOKE_BUNDLE_QUERY(kernel_bundle<State>, get_kernel_bundle, detail::adopt_bundle<State>,
                   detail::abi::get_bundle)
SPOKE_BUNDLE_QUERY(bool, has_kernel_bundle, , detail::abi::has_bundle)
#undef SPOKE_BUNDLE_QUERY

template <bundle_state State, typename Selector>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       Selector selector) {
  return detail::adopt_bundle<State>(detail::abi::select_bundle(
      detail::internals::state(owner), detail::states_of<detail::abi::device>(devices),
      static_cast<detail::abi::bundle_state>(State),
      [](void* function, detail::abi::object* const* image) {
        return static_cast<bool>(
            (*static_cast<Selector*>(function))(*detail::view_as<device_image<State>>(image)));
      },
      static_cast<void*>(std::addressof(selector))));
}

template <bundle_state State, typename Selector>
kernel_bundle<State> get_kernel_bundle(const context& owner, Selector selector) {
  return sycl::get_kernel_bundle<State>(owner, owner.get_devices(), std::move(selector));
}

// Joining no bundles gives an empty one, for the default platform.
template <bundle_state State>
kernel_bundle<State> join(const std::vector<kernel_bundle<State>>& bundles) {
  if (bundles.empty())
    return sycl::get_kernel_bundle<State>(platform().khr_get_default_context(),
                                          std::vector<kernel_id>());
  return detail::adopt_bundle<State>(detail::abi::join_bundles(detail::states_of(bundles)));
}

#define SPOKE_BUNDLE_STEP(name, from, to)                                                      \
  inline kernel_bundle<bundle_state::to> name(const kernel_bundle<bundle_state::from>& bundle, \
                                              const property_list& = {}) {                     \
    return detail::translate<bundle_state::to>(&bundle, 1, nullptr);                           \
  }                                                                                            \
  inline kernel_bundle<bundle_state::to> name(const kernel_bundle<bundle_state::from>& bundle, \
                                              const std::vector<device>& devices,              \
                                              const property_list& = {}) {                     \
    return detail::translate<bundle_state::to>(&bundle, 1, &devices);                          \
  }
SPOKE_BUNDLE_STEP(compile, input, object)
SPOKE_BUNDLE_STEP(link, object, executable)
SPOKE_BUNDLE_STEP(build, input, executable)
#undef SPOKE_BUNDLE_STEP

inline kernel_bundle<bundle_state::executable> link(
    const std::vector<kernel_bundle<bundle_state::object>>& bundles, const property_list& = {}) {
  return detail::translate<bundle_state::executable>(bundles.data(), bundles.size(), nullptr);
}

inline kernel_bundle<bundle_state::executable> link(
    const std::vector<kernel_bundle<bundle_state::object>>& bundles,
    const std::vector<device>& devices, const property_list& = {}) {
  return detail::translate<bundle_state::executable>(bundles.data(), bundles.size(), &devices);
}

}  // namespace sycl

template <sycl::bundle_state State>
struct std::hash<sycl::device_image<State>>
    : sycl::detail::hash_by_state<sycl::device_image<State>> {};

template <sycl::bundle_state State>
struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State>& bundle) const noexcept {
    return spoke::abi::facts_of_bundle(sycl::detail::internals::state(bundle)).hash;
  }
};
