#include "runtime/sources/source_cache.hpp"

#include <chrono>
#include <optional>

#include "runtime/kernels/build_identity.hpp"
#include "runtime/kernels/code_store.hpp"
#include "support/files.hpp"
#include "support/record_bytes.hpp"

namespace spoke::runtime {
namespace {

namespace fs = std::filesystem;

void append_field(std::string& record, std::string_view field) {
  record.append(bytes_of(field.size())).append(field);
}

// The cache has checked that the record is whole.
std::string_view take_field(std::string_view& record) {
  const auto size = take_record<std::size_t>(record);
  const std::string_view field = record.substr(0, size);
  record.remove_prefix(field.size());
  return field;
}

std::optional<std::string> read_regular_file(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) ? read_file(file) : std::nullopt;
}

// Empty for a file that is not there.
std::string fingerprint_of(const std::optional<std::string>& contents) {
  return contents ? std::string(bytes_of(digest_of(*contents))) : "";
}

// An entry is the code, the log, and then each file with its fingerprint.
std::optional<build_product> unpack_if_current(std::string_view entry) {
  const std::string_view code = take_field(entry);
  const std::string_view log = take_field(entry);
  while (!entry.empty()) {
    const fs::path file = take_field(entry);
    if (fingerprint_of(read_regular_file(file)) != take_field(entry)) return std::nullopt;
  }
  return build_product{std::string(code), std::string(log)};
}

// Nothing if a file was written while the compiler ran, which may have read either version.
std::optional<std::string> pack(const fresh_product& made, fs::file_time_type started) {
  std::string entry;
  append_field(entry, made.product.code);
  append_field(entry, made.product.log);
  for (const std::string& file : made.files) {
    append_field(entry, file);
    append_field(entry, fingerprint_of(read_regular_file(file)));
    std::error_code missing;
    const fs::file_time_type written = fs::last_write_time(file, missing);
    if (!missing && written > started && written <= fs::file_time_type::clock::now())
      return std::nullopt;
  }
  return entry;
}

}  // namespace

void cache_key::add(std::string_view field) { append_field(fields_, field); }

void cache_key::add_program(const fs::path& file) { add(build_identity(file).value_or("")); }

build_product find_or_make(const cache_key& key, const std::function<fresh_product()>& make) {
  const code_store& store = code_store::installed();
  const digest hash = digest_of(key.fields());
  if (const std::optional<std::string> entry = store.find_record(hash))
    if (std::optional<build_product> found = unpack_if_current(*entry)) return std::move(*found);

  const fs::file_time_type started = fs::file_time_type::clock::now();
  fresh_product made = make();
  if (std::optional<std::string> entry = pack(made, started))
    store.keep_record(hash, std::move(*entry));
  return std::move(made.product);
}

}  // namespace spoke::runtime
