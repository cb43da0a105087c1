#include "runtime/kernels/kernel_table.hpp"

#include <mutex>

#include "runtime/kernels/kernel_index.hpp"
#include "runtime/kernels/kernel_report.hpp"
#include "runtime/kernels/kernel_request.hpp"
#include "runtime/kernels/linkage.hpp"
#include "runtime/kernels/specializer.hpp"
#include "support/fork.hpp"

namespace spoke::runtime {
namespace {

static_assert(static_cast<launch_kind>(abi::launch_kind::range) == launch_kind::range &&
              static_cast<launch_kind>(abi::launch_kind::nd_range) == launch_kind::nd_range);

// All that a launch allows its code to assume.
kernel_variant exact_variant(const abi::launch& launch) {
  kernel_variant variant;
  variant.kind =
      has_groups(launch.kind) ? launch_kind::nd_range : static_cast<launch_kind>(launch.kind);
  variant.dimensions = launch.dimensions;
  std::uint64_t items = 0;
  variant.small_indices =
      launch.kind != abi::launch_kind::offset_nd_range &&
      !__builtin_mul_overflow(launch.global_size[0], launch.global_size[1], &items) &&
      !__builtin_mul_overflow(items, launch.global_size[2], &items) && items <= small_index_limit;
  variant.short_rows = variant.kind == launch_kind::range && launch.dimensions > 1 &&
                       launch.global_size[0] < short_row_limit;
  if (variant.kind == launch_kind::nd_range)
    for (std::size_t axis = 0; axis < 3; ++axis)
      variant.local_size[axis] = static_cast<std::uint32_t>(launch.local_size[axis]);
  return variant;
}

}  // namespace

struct kernel_table::state {
  backend::device& device;
  std::shared_ptr<kernel_loader> loader;
  kernel_index index{};
  fork_safe_mutex adding{};

  const loaded_kernel& find(const abi::kernel& kernel, const kernel_identity& identity,
                            const kernel_variant& exact, const linkage* linked) {
    if (const kernel_entry* const known = index.find(identity)) {
      const variant_entry* const entry = known->find(exact);
      if (entry != nullptr && entry->is_loaded.load(std::memory_order_acquire))
        return entry->loaded;
    }
    return load(kernel, identity, exact, linked);
  }

  variant_entry& entry_for(const kernel_identity& identity, const kernel_variant& exact) {
    const std::lock_guard lock(adding);
    return index.find_or_add(identity).find_or_add(exact);
  }

  loaded_kernel build(const compile_request& request, const digest& bitcode_hash,
                      const linkage* linked) {
    static const specialization_mode mode = specialization_setting();
    std::optional<link_request> link;
    if (linked != nullptr) link = linked->request();
    const link_request* const inputs = link ? &*link : nullptr;
    loaded_code general = loader->load(request, bitcode_hash, inputs);
    report_code({request, device}, general.history, general.properties,
                mode == specialization_mode::off
                    ? "not specialised: SPOKE_SPECIALIZE is 0"
                    : "not specialised yet: that is done once it has run for long enough");
    std::shared_ptr<specializer> variants;
    if (mode != specialization_mode::off && !general.properties.wanted.empty())
      variants = std::make_shared<specializer>(loader, make_portable(request, bitcode_hash, inputs),
                                               general, mode);
    return {std::move(general.code), general.properties, std::move(variants)};
  }

  // Only threads that want the same variant wait here. After a failure, the next one tries again.
  [[gnu::noinline]] const loaded_kernel& load(const abi::kernel& kernel,
                                              const kernel_identity& identity,
                                              const kernel_variant& exact, const linkage* linked) {
    variant_entry& entry = entry_for(identity, exact);
    std::optional<fork_delay> delay;  // a driver may itself fork, and its code is lost to a child
    if (device.target().format == code_format::cpu_shared_object) delay.emplace();
    const std::lock_guard lock(entry.loading);
    if (entry.is_loaded.load()) return entry.loaded;

    const compile_request request = request_for(kernel, identity, entry.variant, device.target(),
                                                device.info().default_sub_group_size);
    entry.loaded = build(request, identity.bitcode_hash, linked);
    entry.is_loaded.store(true);
    return entry.loaded;
  }
};

kernel_table::kernel_table(backend::context& context, backend::device& device,
                           const code_store* store)
    : state_(new state{device, std::make_shared<kernel_loader>(context, device, store)}) {}

kernel_table::~kernel_table() { state_->loader->close(); }

const loaded_kernel& kernel_table::find(const abi::kernel& kernel, const abi::launch& launch) {
  return state_->find(kernel, identity_of(kernel), exact_variant(launch), nullptr);
}

const loaded_kernel& kernel_table::find(const abi::kernel& kernel, const abi::launch& launch,
                                        const linkage& linked) {
  return state_->find(kernel, identity_of(kernel, linked), exact_variant(launch), &linked);
}

const loaded_kernel& kernel_table::find_general(const abi::kernel& kernel, const linkage& linked) {
  return state_->find(kernel, identity_of(kernel, linked), general_variant, &linked);
}

}  // namespace spoke::runtime
