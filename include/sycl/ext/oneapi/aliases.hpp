// What SYCL 2020 took from DPC++, under the names that it had there.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/detail/native_types.hpp>
#include <sycl/functional.hpp>
#include <sycl/reduction.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {
namespace ext::oneapi {

// NOLINTBEGIN(misc-unused-using-decls)
using sycl::bit_and;
using sycl::bit_or;
using sycl::bit_xor;
using sycl::logical_and;
using sycl::logical_or;
using sycl::maximum;
using sycl::minimum;
using sycl::multiplies;
using sycl::plus;

using sycl::has_known_identity;
using sycl::has_known_identity_v;
using sycl::known_identity;
using sycl::known_identity_v;
using sycl::reduction;

using sycl::atomic_fence;
using sycl::atomic_ref;
using sycl::memory_order;
using sycl::memory_order_acq_rel;
using sycl::memory_order_acquire;
using sycl::memory_order_relaxed;
using sycl::memory_order_release;
using sycl::memory_order_seq_cst;
using sycl::memory_scope;
using sycl::memory_scope_device;
using sycl::memory_scope_sub_group;
using sycl::memory_scope_system;
using sycl::memory_scope_work_group;
using sycl::memory_scope_work_item;

using sycl::sub_group;
// NOLINTEND(misc-unused-using-decls)

}  // namespace ext::oneapi

namespace ONEAPI {
using namespace ext::oneapi;
}

namespace detail {

template <backend Backend, typename SyclType>
struct interop {
  using type = backend_return_t<Backend, SyclType>;
};
template <>
struct interop<backend::level_zero, queue> {
  using type = ze_command_queue_handle_t;
};
template <>
struct interop<backend::opencl, event> {
  using type = _cl_event*;
};

}  // namespace detail
}  // namespace sycl
