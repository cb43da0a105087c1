// Compiles every loaded kernel for the targets that spoke-aot was given.
#include <algorithm>
#include <vector>

#include "runtime/backends.hpp"
#include "runtime/discovery.hpp"
#include "runtime/kernels/code_store.hpp"
#include "runtime/kernels/kernel_request.hpp"
#include "runtime/kernels/prepared_code.hpp"
#include "support/prepare_request.hpp"

namespace spoke::runtime {
namespace {

std::vector<backend::named_target> targets_of(const prepare_request& request) {
  std::vector<backend::named_target> targets;
  for (const std::string& name : request.targets) {
    if (name == "here") {
      for (abi::platform* platform : abi::platforms())
        for (const abi::device* device : platform->devices)
          targets.push_back({device->native.target(), device->info.default_sub_group_size,
                             device->info.max_closure_bytes});
    } else if (const auto named = target_named(name)) {
      targets.push_back(*named);
    } else {
      fail(error_kind::invalid,
           "'{}' is not a target. Use x86-64, x86-64-v2 to x86-64-v4, sm_70 or a later NVIDIA "
           "architecture, or here.",
           name);
    }
  }
  return targets;
}

// An image that does not record the shape of a kernel's launches gets every shape.
std::vector<kernel_variant> shapes_of(const abi::kernel& kernel) {
  const abi::kernel_details* details = details_of(kernel);
  if (details != nullptr && details->launch_dimensions != 0)
    return {{static_cast<launch_kind>(details->launch_kind), details->launch_dimensions}};
  std::vector<kernel_variant> shapes(1);
  for (const launch_kind kind : {launch_kind::range, launch_kind::nd_range})
    for (std::uint8_t dimensions = 1; dimensions <= 3; ++dimensions)
      shapes.push_back({kind, dimensions});
  return shapes;
}

std::vector<kernel_variant> variants_of(const abi::kernel& kernel, const prepare_request& request) {
  std::vector<kernel_variant> variants;
  for (kernel_variant variant : shapes_of(kernel)) {
    if (variant.kind != launch_kind::single_task) variants.push_back(variant);
    variant.small_indices = true;
    variants.push_back(variant);
    if (variant.kind != launch_kind::nd_range) continue;
    if (kernel.required_local_size[0] != 0) {
      variants.back().local_size = std::to_array(kernel.required_local_size);
      continue;
    }
    for (const auto& size : request.group_sizes) {
      if (3 - std::ranges::count(size, 0U) != variant.dimensions) continue;
      std::ranges::replace_copy(size, variant.local_size.begin(), 0U, 1U);
      variants.push_back(variant);
    }
  }
  return variants;
}

void prepare(const abi::kernel& kernel, const backend::named_target& device,
             const prepare_request& request, prepared_file_writer& file) {
  const bool is_large =
      is_too_large(kernel, program_of(kernel)->variables.size(), device.max_closure_bytes);
  const linkage linked(kernel, nullptr, is_large);
  const link_request inputs = linked.request();
  const auto add = [&](const kernel_variant& variant, bool links) {
    const kernel_identity identity = links ? identity_of(kernel, linked) : identity_of(kernel);
    const compile_request asked =
        request_for(kernel, identity, variant, device.target, device.default_sub_group_size);
    file.add(asked, identity.bitcode_hash,
             code_store::installed()
                 .get(asked, identity.bitcode_hash, links ? &inputs : nullptr)
                 .compiled);
  };
  for (const kernel_variant& variant : variants_of(kernel, request))
    add(variant, is_large || !is_self_contained(kernel));
  add(general_variant, true);
}

std::string prepare_all(const prepare_request& request) {
  const std::vector<const abi::kernel*> kernels = registered_kernels();
  if (kernels.empty())
    fail(error_kind::invalid, "there are no kernels here. Name the libraries that hold them.");
  prepared_file_writer file;
  std::string report;
  for (const backend::named_target& device : targets_of(request)) {
    // A program may hold kernels that are meant for other devices.
    std::vector<std::string> problems;
    for (const abi::kernel* kernel : kernels) {
      try {
        prepare(*kernel, device, request, file);
      } catch (const error& problem) {
        problems.emplace_back(problem.what());
      }
    }
    if (problems.size() == kernels.size()) throw error(error_kind::build, problems.front());
    report += fmt::format("{}: {} of {} kernels\n", device.target.architecture,
                          kernels.size() - problems.size(), kernels.size());
    for (const std::string& problem : problems) report += fmt::format("  left out: {}\n", problem);
  }
  return report + fmt::format("Wrote {}, {} KiB", request.output,
                              (file.write(request.output) + 1023) / 1024);
}

}  // namespace
}  // namespace spoke::runtime

bool __spoke_prepare_kernels(const spoke::prepare_request& request, std::string& report) noexcept {
  try {
    report = spoke::runtime::prepare_all(request);
    return true;
  } catch (const std::exception& problem) {
    report = problem.what();
    return false;
  }
}
