#pragma once

#include <memory>
#include <vector>

#include "backend/context.hpp"
#include "runtime/device_variables.hpp"
#include "runtime/discovery.hpp"
#include "runtime/kernels/kernel_table.hpp"
#include "runtime/object.hpp"
#include "runtime/usm.hpp"

namespace spoke::backend {
struct foreign;
}

namespace spoke::runtime {

class context final : public object_with_properties {
 public:
  context(abi::list<abi::device*> devices, user_function on_errors, const abi::properties& values,
          const backend::foreign* adopted = nullptr);

  const std::vector<abi::device*>& devices() const { return devices_; }
  backend::context& native() const { return *native_; }
  const user_function& on_errors() const { return on_errors_; }
  usm_table& usm() { return usm_; }
  device_variables& variables() { return variables_; }

  // Both throw unless the device is a member or descends from one, whose kernels it shares.
  void require(const abi::device& device) const { index_of(device); }
  kernel_table& kernels(const abi::device& device) const;

 private:
  std::size_t index_of(const abi::device& device) const;
  void recover_from_fork();

  std::vector<abi::device*> devices_;
  user_function on_errors_;
  std::unique_ptr<backend::context> native_;
  std::vector<std::unique_ptr<kernel_table>> kernels_;
  usm_table usm_;
  device_variables variables_{*native_};
  fork_hook forked_{[this] { recover_from_fork(); }};
};

}  // namespace spoke::runtime
