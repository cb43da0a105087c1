// The images of the loaded binaries, and the links between them. Thread-safe.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <sycl/abi/image.hpp>

#include "runtime/kernels/digest.hpp"

namespace spoke::runtime {

// Null for an image of version 1.
inline const abi::detailed_image* details_of(const abi::image& image) {
  return image.format_version == 2 ? reinterpret_cast<const abi::detailed_image*>(&image) : nullptr;
}

inline const abi::kernel_details* details_of(const abi::kernel& kernel) {
  const abi::detailed_image* image = details_of(*kernel.owner);
  return image != nullptr ? &image->details[&kernel - image->base.kernels] : nullptr;
}

inline bool is_readable(const abi::image& image) {
  return image.format_version >= 1 && image.format_version <= abi::image_format_version;
}

// A kernel, and the functions of other images that it reaches.
struct program {
  struct part {
    const abi::image* image;
    std::vector<const char*> symbols;
    std::vector<std::uint32_t> constants;  // positions in the image's table
    std::vector<std::pair<std::uint32_t, std::uint32_t>> variables{};  // those, and the program's
  };

  std::vector<part> parts;                              // the kernel's own comes first
  std::vector<abi::specialization_constant> variables;  // the device variables, each once
  std::uint64_t aspects = 0;
  digest code{};
  std::string problem;  // why it cannot be linked; empty if it can
};

std::shared_ptr<const program> program_of(const abi::kernel& kernel);

// `wait` is called before an image leaves, with no lock held.
void before_unloading(void (*wait)(const abi::image&));

// Changes whenever an image comes or goes.
std::uint64_t registry_generation();

// Those of readable images, in the order of loading.
std::vector<const abi::kernel*> registered_kernels();

}  // namespace spoke::runtime
