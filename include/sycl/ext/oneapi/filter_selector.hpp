// sycl_ext_oneapi_filter_selector: selects a device by a text such as "opencl:gpu:1,cpu".
#pragma once

#include <string>

#include <sycl/device_selector.hpp>
#include <sycl/version.hpp>

namespace sycl {
namespace ext::oneapi {

class filter_selector : public device_selector {
 public:
  filter_selector(const std::string& filter) : filter_(filter) {
    sycl::detail::abi::score_by_filter(nullptr, filter_.c_str());
  }

  int operator()(const device& candidate) const override {
    return sycl::detail::abi::score_by_filter(sycl::detail::internals::state(candidate),
                                              filter_.c_str());
  }

  // A selection leaves no state to reset.
  void reset() const {}

 private:
  std::string filter_;
};

}  // namespace ext::oneapi

namespace ONEAPI {
using ext::oneapi::filter_selector;
}  // namespace ONEAPI

}  // namespace sycl
