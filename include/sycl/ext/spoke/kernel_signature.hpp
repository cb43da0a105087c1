// What a kernel given at run time takes, for programs that choose its arguments as they run.
#pragma once

#include <string>
#include <vector>

#include <sycl/abi/sources.hpp>
#include <sycl/kernel_bundle.hpp>

namespace sycl::ext::spoke {

using parameter = ::spoke::abi::parameter;
using parameter_kind = ::spoke::abi::parameter_kind;
using number_kind = ::spoke::abi::number_kind;

// The list lives as long as the kernel.
inline ::spoke::abi::list<parameter> get_parameters(const kernel& code) noexcept {
  return ::spoke::abi::parameters_of(sycl::detail::internals::state(code));
}

// The names that ext_oneapi_get_kernel takes, in the order of the source.
inline std::vector<std::string> get_kernel_names(
    const kernel_bundle<bundle_state::executable>& bundle) {
  std::vector<std::string> names;
  for (auto* id : ::spoke::abi::source_kernel_ids(sycl::detail::internals::state(bundle)))
    names.emplace_back(::spoke::abi::name_of_kernel_id(id));
  return names;
}

}  // namespace sycl::ext::spoke
