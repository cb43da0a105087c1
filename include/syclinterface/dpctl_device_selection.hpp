// What a DPCTLSyclDeviceSelectorRef points to.
#pragma once

#include <string>

#include <sycl/ext/oneapi/filter_selector.hpp>

namespace dpctl::syclinterface {

class dpctl_device_selector {
 public:
  static constexpr int REJECT_DEVICE = -1;

  virtual ~dpctl_device_selector() = default;
  virtual int operator()(const sycl::device&) const { return REJECT_DEVICE; }
};

template <int (*Score)(const sycl::device&)>
class scoring_selector : public dpctl_device_selector {
 public:
  int operator()(const sycl::device& device) const override { return Score(device); }
};

class dpctl_default_selector : public scoring_selector<sycl::default_selector_v> {};
class dpctl_cpu_selector : public scoring_selector<sycl::cpu_selector_v> {};
class dpctl_gpu_selector : public scoring_selector<sycl::gpu_selector_v> {};
class dpctl_accelerator_selector : public scoring_selector<sycl::accelerator_selector_v> {};

class dpctl_filter_selector : public dpctl_device_selector {
 public:
  dpctl_filter_selector(const std::string& filter) : filter_(filter) {}
  int operator()(const sycl::device& device) const override { return filter_(device); }

 private:
  sycl::ext::oneapi::filter_selector filter_;
};

}  // namespace dpctl::syclinterface
