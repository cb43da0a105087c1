// A SYCL queue on OpenMP's device, context and stream. It needs <omp.h>, so sycl.hpp leaves it out.
#pragma once

#include <omp.h>

#include <sycl/interop.hpp>

#define SYCL_EXT_SPOKE_OPENMP 1

namespace sycl::detail {

// The code is an int in OpenMP 5, and an enumeration in OpenMP 6.
template <typename Result, typename Interop, typename Code>
Result ask_openmp(Result (*get)(Interop, omp_interop_property_t, Code*), omp_interop_t interop,
                  omp_interop_property_t which, int& result) {
  Code code = omp_irc_success;
  const Result answer = get(interop, which, &code);
  result = code;
  return answer;
}

}  // namespace sycl::detail

namespace sycl::ext::spoke {

// The queue is in-order, and has a stream of its own if `interop` has no targetsync. OpenMP keeps
// its handles, so destroy the queue and what was made from it before the interop object.
inline queue make_queue(omp_interop_t interop, const async_handler& on_errors = {},
                        const property_list& properties = {}) {
  ::spoke::abi::openmp_interop given{reinterpret_cast<void*>(interop), 0, -1, 0, 0};
  if (interop != omp_interop_none) {
    // Runtimes differ in whether a handle is an integer or a pointer.
    const auto property = [&](omp_interop_property_t which, std::intptr_t otherwise) {
      int result = omp_irc_other;
      void* const pointer = sycl::detail::ask_openmp(omp_get_interop_ptr, interop, which, result);
      if (result == omp_irc_success && pointer != nullptr)
        return reinterpret_cast<std::intptr_t>(pointer);
      const auto number = sycl::detail::ask_openmp(omp_get_interop_int, interop, which, result);
      return result == omp_irc_success ? static_cast<std::intptr_t>(number) : otherwise;
    };
    given.runtime_id = property(omp_ipr_fr_id, 0);
    given.device = property(omp_ipr_device, -1);
    given.context = property(omp_ipr_device_context, 0);
    given.queue = property(omp_ipr_targetsync, 0);
  }
  return sycl::detail::internals::make<queue>(sycl::detail::handle(::spoke::abi::adopt_openmp_queue(
      given, sycl::detail::to_callback(on_errors), sycl::detail::values_of(properties))));
}

}  // namespace sycl::ext::spoke
