// Makes bundles of source code, builds them, and finds their kernels by name.
#include <algorithm>
#include <filesystem>
#include <set>

#include "runtime/bundles/kernel_signature.hpp"
#include "runtime/errors.hpp"
#include "runtime/sources/source_objects.hpp"
#include "support/import_request.hpp"
#include "support/words.hpp"

namespace spoke::runtime {
namespace {

using abi::source_language;

constexpr std::size_t kernels_named_in_a_message = 20;

bool is_known(source_language language) { return language <= source_language::llvm_ir; }

// A string literal's size often counts its terminator.
std::string clean_text(abi::text given) {
  std::string_view text = without_byte_order_mark(view_of(given));
  while (text.ends_with('\0')) text.remove_suffix(1);
  return std::string(text);
}

class source_image final : public device_image {
 public:
  // What is too large is not copied. It is refused by `text`, as only building reports on code.
  source_image(source_language language, abi::text code, bool is_binary,
               abi::list<abi::source_file> includes)
      : bytes_(code.count) {
    source_.language = language;
    for (const abi::source_file& file : includes) bytes_ += file.contents.count;
    if (bytes_ > limit()) return;
    source_.code = is_binary || view_of(code).starts_with("BC\xC0\xDE") ? std::string(view_of(code))
                                                                        : clean_text(code);
    for (const abi::source_file& file : includes)
      source_.includes.push_back({std::string(view_of(file.name)), clean_text(file.contents)});
  }

  const source_text& text() const {
    if (bytes_ > limit())
      fail(error_kind::build, "the {} has {} bytes{}, and the limit is {} MiB. Split it.",
           name_of(source_.language), bytes_,
           is_compiled_by_clang(source_.language) ? " with its include files" : "", limit() >> 20U);
    return source_;
  }

  std::span<const ref<kernel_id>> kernels() const override { return {}; }
  ref<device_image> translate(context& /*owner*/, std::span<abi::device* const> /*devices*/,
                              abi::bundle_state /*result*/) override {
    return ref<device_image>(this);
  }

 private:
  std::size_t limit() const {
    return is_compiled_by_clang(source_.language) ? source_byte_limit : import_byte_limit;
  }

  std::size_t bytes_;
  source_text source_;
};

void check_form(source_language language, bool is_binary) {
  if (!is_known(language))
    fail(error_kind::invalid, "{} is not a source_language that this version of Spoke knows.",
         static_cast<int>(language));
  if (language == source_language::llvm_ir || is_binary == (language == source_language::spirv))
    return;
  fail(error_kind::invalid, "the {} was given as {}. Pass it as a {}.", name_of(language),
       is_binary ? "bytes" : "text", is_binary ? "std::string" : "std::vector<std::byte>");
}

void check_includes(source_language language, abi::list<abi::source_file> includes) {
  if (includes.count != 0 && !is_compiled_by_clang(language))
    fail(error_kind::invalid, "the {} cannot include files. Leave out include_files.",
         name_of(language));
  std::set<std::filesystem::path> names;
  for (const abi::source_file& file : includes) {
    const std::string_view name = view_of(file.name);
    const std::filesystem::path normal = std::filesystem::path(name).lexically_normal();
    const std::filesystem::path last = normal.filename();
    if (last.empty() || last == "." || last == ".." || name.find('\0') != std::string_view::npos)
      fail(error_kind::invalid, "include_files has the name '{}', which no file can have.", name);
    if (!names.insert(normal).second)
      fail(error_kind::invalid, "include_files has two files named '{}'. Add each once.",
           normal.string());
  }
}

std::vector<abi::device*> devices_to_build_for(const bundle& source,
                                               const abi::list<abi::device*>* named) {
  if (named == nullptr) return source.devices();
  check_bundle_devices(source.owner(), {named->begin(), named->end()});
  std::vector<abi::device*> devices;
  for (abi::device* device : *named)
    if (std::ranges::count(devices, device) == 0) devices.push_back(device);
  return devices;
}

bundle* translate(const bundle& source, const std::vector<abi::device*>& devices,
                  abi::bundle_state result, const abi::build_request& request, std::string& log) {
  source_objects::object_list objects;
  for (const bundle::member& each : source.members()) {
    const source_text& text = as<source_image>(each.image.get()).text();
    for (auto& object : source_objects::compile(text, devices, request, log))
      objects.push_back(std::move(object));
  }
  const auto compiled = make<source_objects>(std::move(objects));
  return new bundle(
      &source.owner(), devices, result,
      {{result == abi::bundle_state::object ? ref<device_image>(compiled.get())
                                            : compiled->link(source.owner(), devices, log)}});
}

std::string spell_kernels(const bundle& source) {
  const std::vector<abi::object*>& ids = source.unlisted_ids();
  if (ids.empty()) return "It has none that were built from source code";
  std::string names;
  for (std::size_t i = 0; i < std::min(ids.size(), kernels_named_in_a_message); ++i)
    names += fmt::format("{}'{}'", i == 0 ? "" : ", ", as<kernel_id>(ids[i]).name());
  if (ids.size() > kernels_named_in_a_message)
    names += fmt::format(" and {} more", ids.size() - kernels_named_in_a_message);
  return "It has " + names;
}

}  // namespace
}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::as;
using runtime::at_boundary;

bool can_build(device* /*target*/, source_language language) noexcept {
  return runtime::is_known(language);
}

object* create_source_bundle(object* context, source_language language, text code, bool is_binary,
                             list<source_file> includes) {
  return at_boundary([&] {
    runtime::check_form(language, is_binary);
    runtime::check_includes(language, includes);
    auto& owner = as<runtime::context>(context);
    auto image = runtime::ref<runtime::device_image>::adopt(
        new runtime::source_image(language, code, is_binary, includes));
    return new runtime::bundle(&owner, owner.devices(), bundle_state::source, {{std::move(image)}});
  });
}

object* translate_source(object* bundle, const list<device*>* devices, bundle_state result,
                         const build_request& request) {
  const auto save = [&](std::string_view log) {
    if (request.save_log != nullptr) request.save_log(request.log, {log.data(), log.size()});
  };
  return at_boundary([&] {
    const auto& source = as<runtime::bundle>(bundle);
    std::string log;
    try {
      auto built = runtime::ref<runtime::bundle>::adopt(runtime::translate(
          source, runtime::devices_to_build_for(source, devices), result, request, log));
      save(log);
      return built.detach();
    } catch (const error& failure) {
      save(log + failure.what());
      throw;
    }
  });
}

object* find_source_kernel(object* bundle, text name) noexcept {
  for (const runtime::bundle::member& each : as<runtime::bundle>(bundle).members())
    if (runtime::kernel_id* id = each.image->find_by_name(runtime::view_of(name))) return id;
  return nullptr;
}

object* require_source_kernel(object* bundle, text name) {
  return at_boundary([&] {
    object* const id = find_source_kernel(bundle, name);
    if (id == nullptr)
      fail(error_kind::invalid,
           "the kernel bundle has no kernel named '{}'. {}. A C++ function needs extern \"C\", or "
           "an entry in registered_names.",
           runtime::view_of(name), runtime::spell_kernels(as<runtime::bundle>(bundle)));
    return id;
  });
}

list<object*> source_kernel_ids(object* bundle) noexcept {
  const std::vector<object*>& ids = as<runtime::bundle>(bundle).unlisted_ids();
  return {ids.data(), ids.size()};
}

list<parameter> parameters_of(object* kernel) noexcept {
  const runtime::kernel_signature* found = as<runtime::kernel>(kernel).code().signature(nullptr);
  if (found == nullptr) return {};
  return {found->parameters.data(), found->parameters.size()};
}

}  // namespace spoke::abi
