// Compiled code, loaded into the process.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "backend/stream.hpp"
#include "support/cpu_entry.hpp"

namespace spoke::cpu {

class kernel final : public backend::kernel {
 public:
  // `library` keeps `entry` loaded.
  kernel(const compile_request& request, const kernel_properties& properties, cpu_entry entry,
         std::shared_ptr<void> library = nullptr)
      : entry_(entry),
        properties_(properties),
        kind_(request.variant.kind),
        closure_alignment_(request.closure_alignment),
        name_(request.source_name),
        library_(std::move(library)) {}

  cpu_entry entry() const { return entry_; }
  const kernel_properties& properties() const { return properties_; }
  launch_kind kind() const { return kind_; }
  std::size_t closure_alignment() const { return closure_alignment_; }
  const std::string& name() const { return name_; }

 private:
  cpu_entry entry_;
  kernel_properties properties_;
  launch_kind kind_;
  std::size_t closure_alignment_;
  std::string name_;
  std::shared_ptr<void> library_;
};

// Prefers `file`, where debuggers and profilers can find the symbols, and works without it.
std::unique_ptr<kernel> load_kernel(const compile_request& request, const compiled_kernel& compiled,
                                    const std::filesystem::path& file);

}  // namespace spoke::cpu
