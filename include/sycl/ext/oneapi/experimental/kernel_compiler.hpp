// sycl_ext_oneapi_kernel_compiler, with its OpenCL and SPIR-V companions: kernels that a program
// gives as source code or as a module while it runs.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <sycl/abi/sources.hpp>
#include <sycl/exception.hpp>
#include <sycl/ext/oneapi/experimental/source_language.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/kernel_bundle.hpp>

namespace sycl::ext::oneapi::experimental {

struct include_files : sycl::detail::run_time_property<include_files> {
  include_files() = default;
  include_files(const std::string& name, const std::string& content) { add(name, content); }

  void add(const std::string& name, const std::string& content) {
    for (const auto& file : record)
      if (file.first == name)
        throw exception(errc::invalid,
                        "include_files already has a file named '" + name + "'. Add each once.");
    record.emplace_back(name, content);
  }

  std::vector<std::pair<std::string, std::string>> record;
};

struct build_options : sycl::detail::run_time_property<build_options> {
  build_options() = default;
  build_options(const std::string& option) : opts{option} {}
  build_options(const std::vector<std::string>& options) : opts(options) {}

  void add(const std::string& option) { opts.push_back(option); }

  std::vector<std::string> opts;
};

struct save_log : sycl::detail::run_time_property<save_log> {
  save_log(std::string* to) : log(to) {}

  std::string* log;
};

struct registered_names : sycl::detail::run_time_property<registered_names> {
  registered_names() = default;
  registered_names(const std::string& name) : names{name} {}
  registered_names(const std::vector<std::string>& all) : names(all) {}

  void add(const std::string& name) { names.push_back(name); }

  std::vector<std::string> names;
};

using include_files_key = include_files;
using build_options_key = build_options;
using save_log_key = save_log;
using registered_names_key = registered_names;

// The extension's earlier name for it.
using registered_kernel_names = registered_names;
using registered_kernel_names_key = registered_names;

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

namespace compiler_api = ext::oneapi::experimental;

using source_bundle = kernel_bundle<bundle_state::ext_oneapi_source>;

template <typename List>
using if_source_properties = only_if<holds_only<List, compiler_api::include_files>>;

template <typename List>
using if_build_properties =
    only_if<holds_only<List, compiler_api::build_options, compiler_api::save_log,
                       compiler_api::registered_names>>;

template <typename List>
source_bundle create_source_bundle(const context& owner, compiler_api::source_language language,
                                   abi::text code, bool is_binary, const List& given) {
  std::vector<abi::source_file> files;
  if constexpr (List::template has_property<compiler_api::include_files>())
    for (const auto& file : given.template get_property<compiler_api::include_files>().record)
      files.push_back({text_of(file.first), text_of(file.second)});
  return adopt_bundle<bundle_state::ext_oneapi_source>(abi::create_source_bundle(
      internals::state(owner), static_cast<abi::source_language>(language), code, is_binary,
      {files.data(), files.size()}));
}

template <bundle_state Result, typename List>
kernel_bundle<Result> translate_source(const source_bundle& source,
                                       const std::vector<device>* devices, const List& given) {
  std::vector<abi::text> options;
  std::vector<abi::text> names;
  if constexpr (List::template has_property<compiler_api::build_options>())
    for (const std::string& each : given.template get_property<compiler_api::build_options>().opts)
      options.push_back(text_of(each));
  if constexpr (List::template has_property<compiler_api::registered_names>())
    for (const std::string& each :
         given.template get_property<compiler_api::registered_names>().names)
      names.push_back(text_of(each));

  abi::build_request request{{options.data(), options.size()}, {names.data(), names.size()}};
  if constexpr (List::template has_property<compiler_api::save_log>()) {
    request.log = given.template get_property<compiler_api::save_log>().log;
    request.save_log = [](void* log, abi::text text) {
      if (log != nullptr) static_cast<std::string*>(log)->assign(text.begin(), text.end());
    };
  }
  const auto targets =
      devices != nullptr ? states_of<abi::device>(*devices) : abi::list<abi::device*>{};
  return adopt_bundle<Result>(
      abi::translate_source(internals::state(source), devices != nullptr ? &targets : nullptr,
                            static_cast<abi::bundle_state>(Result), request));
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <typename List = empty_properties_t, sycl::detail::if_source_properties<List> = 0>
kernel_bundle<bundle_state::ext_oneapi_source> create_kernel_bundle_from_source(
    const context& owner, source_language language, const std::string& source,
    const List& given = {}) {
  return sycl::detail::create_source_bundle(owner, language, sycl::detail::text_of(source), false,
                                            given);
}

template <typename List = empty_properties_t, sycl::detail::if_source_properties<List> = 0>
kernel_bundle<bundle_state::ext_oneapi_source> create_kernel_bundle_from_source(
    const context& owner, source_language language, const std::vector<std::byte>& bytes,
    const List& given = {}) {
  return sycl::detail::create_source_bundle(
      owner, language, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}, true, given);
}

#define SPOKE_SOURCE_STEP(name, result)                                                      \
  template <typename List = empty_properties_t, sycl::detail::if_build_properties<List> = 0> \
  kernel_bundle<bundle_state::result> name(const sycl::detail::source_bundle& source,        \
                                           const List& given = {}) {                         \
    return sycl::detail::translate_source<bundle_state::result>(source, nullptr, given);     \
  }                                                                                          \
  template <typename List = empty_properties_t, sycl::detail::if_build_properties<List> = 0> \
  kernel_bundle<bundle_state::result> name(const sycl::detail::source_bundle& source,        \
                                           const std::vector<device>& devices,               \
                                           const List& given = {}) {                         \
    return sycl::detail::translate_source<bundle_state::result>(source, &devices, given);    \
  }
SPOKE_SOURCE_STEP(compile, object)
SPOKE_SOURCE_STEP(build, executable)
#undef SPOKE_SOURCE_STEP

}  // namespace sycl::ext::oneapi::experimental
