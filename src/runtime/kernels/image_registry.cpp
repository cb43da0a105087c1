#include "runtime/kernels/image_registry.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

#include "support/fork.hpp"

namespace spoke::runtime {
namespace {

struct definition {
  const abi::detailed_image* image;
  const abi::exported_function* function;
};

struct registry {
  fork_safe_mutex mutex;
  std::vector<const abi::image*> images;
  std::atomic<std::uint64_t> generation = 0;
  std::atomic<void (*)(const abi::image&)> wait_to_unload = nullptr;

  // Both are filled on demand.
  std::unordered_map<std::string_view, std::vector<definition>> definitions;
  std::unordered_map<const abi::kernel*, std::shared_ptr<const program>> programs;

  void note_change() {
    definitions.clear();
    programs.clear();
    ++generation;
  }

  // Of several namesakes, takes the one that the host's linker chose.
  const definition* find(const abi::external_function& wanted) {
    if (definitions.empty())
      for (const abi::image* image : images)
        if (const abi::detailed_image* details = details_of(*image))
          for (const auto& exported : std::span(details->exports, details->export_count))
            definitions[exported.function.symbol].push_back({details, &exported});
    const auto namesakes = definitions.find(wanted.symbol);
    if (namesakes == definitions.end()) return nullptr;
    for (const definition& each : namesakes->second)
      if (each.function->function.host_address == wanted.host_address) return &each;
    return &namesakes->second.front();
  }
};

// Never destroyed: images leave after the static objects of their binaries.
registry& the_registry() {
  static auto* const instance = new registry;
  return *instance;
}

std::string readable(const char* symbol) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      std::string_view(symbol).starts_with("_Z")
          ? __cxxabiv1::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
          : nullptr,
      &std::free);
  return name ? name.get() : symbol;
}

class linker {
 public:
  explicit linker(registry& known) : known_(known) {}

  program link(const abi::kernel& kernel) {
    const abi::kernel_details* details = details_of(kernel);
    add(*kernel.owner, kernel.symbol, details != nullptr ? details->needs : abi::requirements{});
    std::string contents;
    for (const program::part& part : result_.parts) {
      contents +=
          fmt::format("{:x} {:x}:", part.image->bitcode_hash[0], part.image->bitcode_hash[1]);
      for (const char* symbol : part.symbols) contents += fmt::format("{};", symbol);
      for (const auto& [position, index] : part.variables)
        contents += fmt::format("{}={};", position, index);
    }
    result_.code = digest_of(contents);
    return std::move(result_);
  }

 private:
  void add(const abi::image& image, const char* symbol, const abi::requirements& needs) {
    auto part = std::ranges::find(result_.parts, &image, &program::part::image);
    if (part == result_.parts.end()) part = result_.parts.insert(part, {&image, {}, {}});
    part->symbols.push_back(symbol);
    for (const std::uint32_t position : std::span(needs.constants, needs.constant_count))
      add_constant(*part, position);
    result_.aspects |= needs.aspects;
    for (const std::uint32_t position : std::span(needs.imports, needs.import_count))
      resolve(details_of(image)->imports[position]);
  }

  void add_constant(program::part& part, std::uint32_t position) {
    const auto [id, size] = details_of(*part.image)->constants[position];
    if ((size & abi::device_variable_bit) == 0) {
      if (std::ranges::count(part.constants, position) == 0) part.constants.push_back(position);
      return;
    }
    auto& all = result_.variables;
    const std::uint32_t index =
        std::ranges::find(all, id, &abi::specialization_constant::id) - all.begin();
    if (index == all.size()) all.push_back({id, size & ~abi::device_variable_bit});
    if (std::ranges::count(part.variables, std::pair(position, index)) == 0)
      part.variables.emplace_back(position, index);
  }

  void resolve(const abi::external_function& wanted) {
    if (!resolved_.insert(wanted.symbol).second) return;
    const definition* found = known_.find(wanted);
    if (found == nullptr)
      result_.problem = fmt::format(
          "it calls '{}', of which the program has no definition for devices. Define it with "
          "SYCL_EXTERNAL, in a file that spoke++ compiles",
          readable(wanted.symbol));
    else if (found->function->violation != nullptr)
      result_.problem = fmt::format("it calls '{}', which no device can run: {}",
                                    readable(wanted.symbol), found->function->violation);
    else
      add(found->image->base, found->function->function.symbol, found->function->needs);
  }

  registry& known_;
  program result_;
  std::unordered_set<std::string_view> resolved_;
};

}  // namespace

std::shared_ptr<const program> program_of(const abi::kernel& kernel) {
  registry& known = the_registry();
  const std::lock_guard lock(known.mutex);
  std::shared_ptr<const program>& linked = known.programs[&kernel];
  if (!linked) linked = std::make_shared<const program>(linker(known).link(kernel));
  return linked;
}

void before_unloading(void (*wait)(const abi::image&)) { the_registry().wait_to_unload = wait; }

std::uint64_t registry_generation() { return the_registry().generation.load(); }

std::vector<const abi::kernel*> registered_kernels() {
  std::vector<const abi::kernel*> kernels;
  const std::lock_guard lock(the_registry().mutex);
  for (const abi::image* image : the_registry().images)
    if (is_readable(*image))
      for (const abi::kernel& kernel : std::span(image->kernels, image->kernel_count))
        kernels.push_back(&kernel);
  return kernels;
}

}  // namespace spoke::runtime

void __spoke_register_image(const spoke::abi::image* image) noexcept {
  auto& known = spoke::runtime::the_registry();
  const std::lock_guard lock(known.mutex);
  known.images.push_back(image);
  known.note_change();
}

void __spoke_unregister_image(const spoke::abi::image* image) noexcept {
  auto& known = spoke::runtime::the_registry();
  if (const auto wait = known.wait_to_unload.load()) wait(*image);
  const std::lock_guard lock(known.mutex);
  std::erase(known.images, image);
  known.note_change();
}
