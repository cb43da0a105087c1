#include "runtime/kernels/kernel_table.hpp"

#include <mutex>

#include "runtime/kernels/code_store.hpp"
#include "runtime/kernels/kernel_index.hpp"
#include "runtime/kernels/linkage.hpp"
#include "support/error.hpp"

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

[[noreturn]] void refuse_format(const abi::image& image) {
  fail(error_kind::kernel_not_supported,
       "this program holds its kernels in format {}, but this libspoke.so reads formats up to {}. "
       "Run "
       "it with the Spoke that built it, or build it again.",
       image.format_version, abi::image_format_version);
}

kernel_identity identity_of(const abi::kernel& kernel) {
  if (!is_readable(*kernel.owner)) refuse_format(*kernel.owner);
  return kernel_identity(kernel);
}

kernel_identity identity_of(const abi::kernel& kernel, const linkage& linked) {
  kernel_identity identity = identity_of(kernel);
  identity.bitcode_hash = linked.hash();
  identity.closure_size = linked.closure_size();
  identity.closure_alignment = linked.closure_alignment();
  return identity;
}

}  // namespace

struct kernel_table::state {
  backend::context& context;
  backend::device& device;
  const code_store* store;
  kernel_index index{};
  std::mutex adding{};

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
    const code_store& codes = store != nullptr ? *store : code_store::installed();
    const bool keeps_binary = device.gains_from_kept_binaries();
    if (keeps_binary)
      if (const auto kept = codes.find_driver_binary(request, bitcode_hash))
        if (auto code = context.load_driver_binary(device, request, *kept))
          return {std::move(code), kept->properties};

    const link_request link = linked != nullptr ? linked->request() : link_request{};
    const stored_code code = codes.get(request, bitcode_hash, linked != nullptr ? &link : nullptr);
    loaded_kernel loaded{context.load(device, request, code.compiled, code.file),
                         code.compiled.properties};
    if (keeps_binary)
      codes.keep_driver_binary(request, bitcode_hash,
                               {loaded.code->driver_binary(), loaded.properties});
    return loaded;
  }

  // Only threads that want the same variant wait here. After a failure, the next one tries again.
  [[gnu::noinline]] const loaded_kernel& load(const abi::kernel& kernel,
                                              const kernel_identity& identity,
                                              const kernel_variant& exact, const linkage* linked) {
    variant_entry& entry = entry_for(identity, exact);
    const std::lock_guard lock(entry.loading);
    if (entry.is_loaded.load()) return entry.loaded;

    const compile_request request{.bitcode = {kernel.owner->bitcode, kernel.owner->bitcode_size},
                                  .symbol = kernel.symbol,
                                  .source_name = kernel.source_name,
                                  .closure_size = identity.closure_size,
                                  .closure_alignment = identity.closure_alignment,
                                  .sub_group_size = kernel.required_sub_group_size != 0
                                                        ? kernel.required_sub_group_size
                                                        : device.info().default_sub_group_size,
                                  .variant = entry.variant,
                                  .target = device.target()};
    entry.loaded = build(request, identity.bitcode_hash, linked);
    entry.is_loaded.store(true);
    return entry.loaded;
  }
};

kernel_table::kernel_table(backend::context& context, backend::device& device,
                           const code_store* store)
    : state_(new state{context, device, store}) {}

kernel_table::~kernel_table() = default;

const loaded_kernel& kernel_table::find(const abi::kernel& kernel, const abi::launch& launch) {
  return state_->find(kernel, identity_of(kernel), exact_variant(launch), nullptr);
}

const loaded_kernel& kernel_table::find(const abi::kernel& kernel, const abi::launch& launch,
                                        const linkage& linked) {
  return state_->find(kernel, identity_of(kernel, linked), exact_variant(launch), &linked);
}

const loaded_kernel& kernel_table::find_general(const abi::kernel& kernel, const linkage& linked) {
  return state_->find(kernel, identity_of(kernel, linked),
                      {.kind = launch_kind::nd_range, .dimensions = 3}, &linked);
}

}  // namespace spoke::runtime
