#include "runtime/bundles/application_kernels.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "runtime/bundles/application_code.hpp"
#include "runtime/bundles/bundle.hpp"
#include "runtime/errors.hpp"
#include "runtime/kernels/linkage.hpp"
#include "runtime/launch_limits.hpp"
#include "support/fork.hpp"

namespace spoke::runtime {
namespace {

using entry_list = std::vector<const abi::kernel*>;

// Empty once the kernel's binary is unloaded.
entry_list entries_of(const kernel_id& id);

class application_id final : public kernel_id {
 public:
  using kernel_id::kernel_id;

  bool is_compatible(abi::device& device) const override {
    const std::uint64_t offered = abi::device_number(&device, abi::number_fact::aspects);
    return std::ranges::any_of(entries_of(*this), [&](const abi::kernel* entry) {
      return (program_of(*entry)->aspects & ~offered) == 0 &&
             has_required_sizes(*entry, device.info);
    });
  }
};

// It serves in all three states, because a kernel is compiled for the shape of each launch.
class application_image final : public device_image {
 public:
  explicit application_image(std::string name)
      : id_(ref<kernel_id>::adopt(new application_id(std::move(name)))) {}

  kernel_id& id() const { return *id_; }
  std::span<const ref<kernel_id>> kernels() const override { return {&id_, 1}; }

  ref<device_image> translate(context& /*owner*/, std::span<abi::device* const> /*devices*/,
                              abi::bundle_state result) override {
    if (result == abi::bundle_state::executable)
      for (const abi::kernel* entry : entries_of(*id_)) require_linked(*entry, *program_of(*entry));
    return ref<device_image>(this);
  }

  std::unique_ptr<kernel_code> open(context& owner, const kernel_id& id,
                                    const constant_values& values) const override {
    return make_application_code(owner, values, [&id]() -> const abi::kernel& {
      const entry_list entries = entries_of(id);
      if (entries.empty())
        fail(error_kind::invalid, "the library that defines kernel '{}' has been unloaded.",
             id.name());
      return *entries.front();
    });
  }

  bool uses_constant(const void* id) const override {
    for (const abi::kernel* entry : entries_of(*id_)) {
      const std::shared_ptr<const program> linked = program_of(*entry);
      for (const program::part& part : linked->parts)
        for (const std::uint32_t position : part.constants)
          if (id == nullptr || details_of(*part.image)->constants[position].id == id) return true;
    }
    return false;
  }

 private:
  ref<kernel_id> id_;
};

// The headers spell a name as "... [T = name]".
std::string_view name_in(std::string_view spelling) {
  constexpr std::string_view start = "[T = ";
  spelling.remove_prefix(spelling.find(start) + start.size());
  spelling.remove_suffix(1);
  return spelling;
}

// Holds the catalogue's lock, and shows the images that are registered now.
class catalogue {
 public:
  struct record {
    ref<application_image> image;
    entry_list entries;
  };

  catalogue() : lock_(all().mutex) {
    const std::uint64_t generation = registry_generation();
    if (std::exchange(all().generation, generation) != generation) refresh();
  }

  const std::vector<record*>& loaded() const { return all().loaded; }

  // `key` is an id or an entry.
  const record* find(const void* key) const {
    const auto found = all().by_address.find(key);
    return found != all().by_address.end() ? found->second : nullptr;
  }

  // A library that hides its symbols, or that is opened at run time, has tags of its own.
  const record* find_named(abi::kernel_name wanted) const {
    for (auto each = all().records.lower_bound({wanted.tag, ""});
         each != all().records.end() && each->first.first == wanted.tag; ++each)
      if (!each->second.entries.empty()) return &each->second;
    for (const record* each : loaded())
      if (each->image->id().name() == name_in(wanted.spelling)) return each;
    return nullptr;
  }

 private:
  // Records are kept, so that an id stays the same object. The name is part of the key, because
  // another library may be loaded where an unloaded one was.
  struct contents {
    fork_safe_mutex mutex;
    std::uint64_t generation = 0;
    std::map<std::pair<const void*, std::string>, record> records;
    std::vector<record*> loaded;
    std::unordered_map<const void*, record*> by_address;
  };

  static contents& all() {
    static auto* const instance = new contents;
    return *instance;
  }

  static void refresh() {
    for (record* each : std::exchange(all().loaded, {})) each->entries.clear();
    all().by_address.clear();
    for (const abi::kernel* entry : registered_kernels()) {
      const abi::kernel_details* details = details_of(*entry);
      if (details != nullptr && details->name_tag == nullptr) continue;  // given at run time
      record& kept =
          all().records[{details != nullptr ? details->name_tag : entry, entry->source_name}];
      if (!kept.image) kept.image = make<application_image>(entry->source_name);
      if (kept.entries.empty()) all().loaded.push_back(&kept);
      kept.entries.push_back(entry);
      all().by_address[entry] = all().by_address[&kept.image->id()] = &kept;
    }
  }

  std::lock_guard<fork_safe_mutex> lock_;
};

entry_list entries_of(const kernel_id& id) {
  const catalogue known;
  const catalogue::record* found = known.find(&id);
  return found != nullptr ? found->entries : entry_list();
}

kernel_id* id_named(abi::kernel_name wanted) {
  const catalogue::record* found = catalogue().find_named(wanted);
  return found != nullptr ? &found->image->id() : nullptr;
}

}  // namespace

std::vector<ref<device_image>> application_images() {
  const catalogue known;
  std::vector<ref<device_image>> images;
  images.reserve(known.loaded().size());
  for (const catalogue::record* each : known.loaded()) images.emplace_back(each->image.get());
  return images;
}

ref<device_image> application_image_of(const kernel_id& id) {
  const catalogue::record* found = catalogue().find(&id);
  return ref<device_image>(found != nullptr ? found->image.get() : nullptr);
}

const kernel_id* id_of(const abi::kernel& entry) {
  const catalogue::record* found = catalogue().find(&entry);
  return found != nullptr ? &found->image->id() : nullptr;
}

}  // namespace spoke::runtime

namespace spoke::abi {

object* get_kernel_id(kernel_name wanted) {
  return runtime::at_boundary([&] {
    runtime::kernel_id* id = runtime::id_named(wanted);
    if (id == nullptr)
      fail(error_kind::invalid,
           "the application defines no kernel named '{}'. Use the type that its single_task or "
           "parallel_for is given as the name.",
           runtime::name_in(wanted.spelling));
    return runtime::ref(id).detach();
  });
}

bool bundle_has_named_kernel(object* bundle, kernel_name wanted, device* target) noexcept {
  runtime::kernel_id* id = runtime::id_named(wanted);
  return id != nullptr && bundle_has_kernel(bundle, id, target);
}

}  // namespace spoke::abi
