// Kernel bundles, and the kernels taken from them.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/bundles/device_image.hpp"
#include "runtime/context.hpp"
#include "runtime/kernels/constant_values.hpp"
#include "support/fork.hpp"

namespace spoke::runtime {

// Thread-safe. Only the constants of an input bundle ever change.
class bundle final : public abi::object {
 public:
  // An image keeps the values that it was compiled with, whatever it is joined to.
  struct member {
    ref<device_image> image;
    std::shared_ptr<const constant_values> values = std::make_shared<constant_values>();
  };

  // Drops repeated devices and images.
  bundle(context* owner, std::span<abi::device* const> devices, abi::bundle_state state,
         std::vector<member> members, constant_values values = {});

  context& owner() const { return *owner_; }
  abi::bundle_state state() const { return state_; }
  const std::vector<abi::device*>& devices() const { return devices_; }
  const std::vector<member>& members() const { return members_; }
  const abi::bundle_facts& facts() const { return facts_; }
  const std::vector<abi::object*>& unlisted_ids() const { return unlisted_ids_; }

  bool has_device(const abi::device& device) const;
  const member* holder_of(const kernel_id* id) const;  // null if there is none
  bool equals(const bundle& other) const;

  constant_values values() const;
  void set_value(abi::specialization_constant which, const void* value);

 private:
  ref<context> owner_;
  abi::bundle_state state_;
  std::vector<abi::device*> devices_;
  std::vector<member> members_;
  std::vector<abi::object*> images_;
  std::vector<abi::object*> ids_;
  std::vector<abi::object*> unlisted_ids_;
  std::unordered_map<const kernel_id*, std::size_t> holders_;
  abi::bundle_facts facts_{};

  mutable fork_safe_mutex values_mutex_;
  constant_values values_;
};

// These throw for an empty list, and the second also for a device that the context lacks.
void require_a_device(std::span<abi::device* const> devices);
void check_bundle_devices(const context& owner, std::span<abi::device* const> devices);

class kernel final : public abi::object {
 public:
  // Throws if `source`, which is executable, lacks the kernel.
  kernel(bundle& source, kernel_id& id);

  bundle& source() const { return *source_; }
  const kernel_id& id() const { return *id_; }
  const kernel_code& code() const { return *code_; }
  const constant_values& values() const { return *values_; }
  const abi::kernel_facts& facts() const { return facts_; }

 private:
  ref<bundle> source_;
  ref<kernel_id> id_;
  const constant_values* values_ = nullptr;
  std::unique_ptr<kernel_code> code_;
  std::string attributes_;
  abi::kernel_facts facts_;
};

}  // namespace spoke::runtime
