#include "support/import_request.hpp"

#include <type_traits>

#include "support/child_process.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace spoke {
namespace {

constexpr std::chrono::seconds import_time_limit{300};

// Lists a record's fields once, for both the writer and the reader.
template <typename Record, typename Archive>
void each_field(Record& it, Archive& archive) {
  using plain = std::remove_const_t<Record>;
  const auto all = [&](auto&... fields) { (archive(fields), ...); };
  if constexpr (std::is_same_v<plain, imported_parameter>)
    all(it.name, it.type, it.kind, it.number, it.is_const, it.size, it.alignment, it.offset);
  else if constexpr (std::is_same_v<plain, imported_kernel>)
    all(it.name, it.symbol, it.parameters, it.closure_size, it.closure_alignment,
        it.required_sub_group_size, it.required_local_size, it.aspects, it.local_bytes,
        it.needs_groups, it.uses_variables);
  else
    all(it.bitcode, it.kernels, it.variables, it.variable_pointers, it.log);
}

template <typename T>
concept sequence = requires(T value) { value.resize(0); };

struct writer {
  template <typename T>
  void operator()(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (sequence<T>) {
      (*this)(value.size());
      for (const auto& element : value) (*this)(element);
    } else {
      each_field(value, *this);
    }
  }

  std::string bytes;
};

struct reader {
  template <typename T>
  void operator()(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      if (has(sizeof value)) {
        rest.copy(reinterpret_cast<char*>(&value), sizeof value);
        rest.remove_prefix(sizeof value);
      }
    } else if constexpr (sequence<T>) {
      std::size_t count = 0;
      (*this)(count);
      if (has(count)) value.resize(count);
      for (auto& element : value) (*this)(element);
    } else {
      each_field(value, *this);
    }
  }

  bool has(std::size_t bytes) {
    is_whole = is_whole && bytes <= rest.size();
    return is_whole;
  }

  std::string_view rest;
  bool is_whole = true;
};

}  // namespace

std::string encode(const imported_module& module) {
  writer archive;
  archive(module);
  return std::move(archive.bytes);
}

std::optional<imported_module> decode_imported_module(std::string_view bytes) {
  reader archive{bytes};
  imported_module module;
  archive(module);
  if (!archive.is_whole || !archive.rest.empty()) return std::nullopt;
  return module;
}

imported_module import_module(const std::filesystem::path& importer,
                              const import_request& request) {
  // The inputs follow each other on standard input. Each has a format and a size as arguments.
  std::vector<std::string> command = {importer};
  std::string codes;
  const char* what = "LLVM IR";
  for (const auto [format, code] : request.inputs) {
    const bool is_spirv = format == import_format::spirv;
    if (is_spirv) what = "SPIR-V module";
    if (code.size() > import_byte_limit)
      fail(error_kind::build, "the {} has {} bytes, and the limit is {} MiB. Split it", what,
           code.size(), import_byte_limit >> 20U);
    command.insert(command.end(), {is_spirv ? "spirv" : "llvm-ir", std::to_string(code.size())});
    codes += code;
  }

  const child_outcome outcome = run_program(command, codes, import_time_limit);
  if (std::optional<imported_module> module = decode_imported_module(outcome.output))
    return std::move(*module);
  const std::string_view message = trim(outcome.messages);
  if (outcome.accident.empty() && !message.empty()) fail(error_kind::build, "{}", message);
  fail(error_kind::build, "the {} is corrupt, or past what Spoke can read: {} {}{}{}", what,
       importer_name, outcome.accident.empty() ? "gave no answer" : outcome.accident,
       message.empty() ? "" : ": ", message);
}

}  // namespace spoke
