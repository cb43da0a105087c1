#include "runtime/sources/source_objects.hpp"

#include <algorithm>
#include <map>

#include "runtime/sources/imported_code.hpp"
#include "runtime/sources/linked_image.hpp"
#include "runtime/sources/opencl_c_features.hpp"
#include "runtime/sources/sycl_code.hpp"

namespace spoke::runtime {
namespace {

using abi::source_language;
using device_list = std::vector<abi::device*>;

// Devices that differ mostly get the same warnings.
void add_once(std::string& log, const std::string& text) {
  if (log.find(text) == std::string::npos) log += text;
}

std::vector<std::unique_ptr<linked_code>> link_all(const source_objects::object_list& objects) {
  std::vector<std::string_view> sycl_objects;
  import_request modules;
  for (const auto& each : objects)
    if (each->language == source_language::sycl)
      sycl_objects.push_back(each->code);
    else
      modules.inputs.push_back(
          {each->language == source_language::spirv ? import_format::spirv : import_format::llvm_ir,
           each->code});
  std::vector<std::unique_ptr<linked_code>> linked;
  if (!sycl_objects.empty()) linked.push_back(link_sycl(sycl_objects));
  if (!modules.inputs.empty()) linked.push_back(import_code(modules));
  return linked;
}

}  // namespace

source_objects::object_list source_objects::compile(const source_text& source,
                                                    std::span<abi::device* const> devices,
                                                    const abi::build_request& request,
                                                    std::string& log) {
  const build_options options = read_build_options(source.language, request.options);
  log += options.notes;
  object_list made;
  const auto add = [&](source_language language, build_product product, device_list users) {
    add_once(log, product.log);
    made.push_back(
        std::make_shared<object>(object{language, std::move(product.code), std::move(users)}));
  };

  if (source.language == source_language::opencl) {
    std::map<std::vector<std::string_view>, device_list> alike;
    for (abi::device* each : devices) alike[opencl_c_features(each->info)].push_back(each);
    for (auto& [features, users] : alike)
      add(source_language::llvm_ir, compile_opencl_c(source, options, features), std::move(users));
  } else {
    add(source.language,
        source.language == source_language::sycl
            ? compile_sycl(source, options, request.registered_names)
            : build_product{source.code, {}},
        {devices.begin(), devices.end()});
  }
  return made;
}

ref<device_image> source_objects::link(context& owner, std::span<abi::device* const> devices,
                                       std::string& log) const {
  std::vector<std::pair<object_list, device_list>> alike;
  for (abi::device* device : devices) {
    object_list own = objects_;
    std::erase_if(own,
                  [&](const auto& each) { return std::ranges::count(each->devices, device) == 0; });
    auto group = std::ranges::find(alike, own, &decltype(alike)::value_type::first);
    if (group == alike.end()) group = alike.emplace(group, std::move(own), device_list());
    group->second.push_back(device);
  }

  auto image = make<linked_image>(owner);
  for (const auto& [objects, users] : alike)
    for (std::unique_ptr<linked_code>& code : link_all(objects)) {
      add_once(log, code->log);
      image->add(std::move(code), users);
    }
  return ref<device_image>::adopt(image.detach());
}

ref<device_image> source_objects::translate(context& owner, std::span<abi::device* const> devices,
                                            abi::bundle_state /*result*/) {
  std::string unread;
  return link(owner, devices, unread);
}

std::vector<bundle::member> gather_source_objects(std::vector<bundle::member> members) {
  source_objects::object_list all;
  std::erase_if(members, [&](const bundle::member& each) {
    const auto* found = dynamic_cast<const source_objects*>(each.image.get());
    if (found != nullptr) all.insert(all.end(), found->objects().begin(), found->objects().end());
    return found != nullptr;
  });
  if (!all.empty())
    members.push_back({ref<device_image>::adopt(new source_objects(std::move(all)))});
  return members;
}

}  // namespace spoke::runtime
