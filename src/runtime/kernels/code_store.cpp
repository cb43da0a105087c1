#include "runtime/kernels/code_store.hpp"

#include <cstdio>
#include <utility>

#include "runtime/kernels/build_identity.hpp"
#include "runtime/kernels/compile_apart.hpp"
#include "support/cache_directory.hpp"
#include "support/error.hpp"
#include "support/record_bytes.hpp"
#include "support/settings.hpp"
#include "support/shared_library.hpp"

namespace spoke::runtime {
namespace {

constexpr std::uint64_t default_cache_megabytes = 512;
constexpr std::uint64_t max_cache_megabytes = std::uint64_t{1} << 30;

std::optional<disk_cache> open_cache() {
  const std::uint64_t megabytes = number_setting("SPOKE_CACHE_MAX_MB", 0, max_cache_megabytes)
                                      .value_or(default_cache_megabytes);
  const std::optional<std::filesystem::path> root = cache_root();
  if (megabytes == 0 || !root) return std::nullopt;
  try {
    if (const auto directory = private_directory(*root, "kernels"))
      return disk_cache(*directory, megabytes << 20);
  } catch (const error& unsafe) {
    std::fprintf(stderr, "spoke: warning: %s\n", unsafe.what());
  }
  return std::nullopt;
}

// Lengths keep one field from running into the next.
template <typename... Fields>
std::string join_fields(const Fields&... fields) {
  std::string joined;
  for (const std::string& field : {fmt::format("{}", fields)...})
    joined += fmt::format("{}:{}", field.size(), field);
  return joined;
}

digest notes_key(const digest& code_key) {
  return digest_of(join_fields("notes", code_key[0], code_key[1]));
}

digest driver_binary_key(const digest& code_key) {
  return digest_of(join_fields("driver binary", code_key[0], code_key[1]));
}

}  // namespace

// The compiler writes its dumps only when it runs.
code_store::code_store(const std::filesystem::path& compiler)
    : compiler_(compiler), reads_cache_(!text_setting("SPOKE_DUMP_DIR")) {
  if (std::optional<std::string> identity = build_identity(compiler)) {
    compiler_identity_ = std::move(*identity);
    cache_ = open_cache();
  }
}

// Never destroyed: a static object's destructor may launch a new kernel.
const code_store& code_store::installed() {
  static const auto* const store = new code_store(own_directory() / "spoke/libspoke-compiler.so");
  return *store;
}

stored_code code_store::get(const compile_request& request, const digest& bitcode_hash,
                            const link_request* link) const {
  if (std::optional<stored_code> found = find(request, bitcode_hash)) return std::move(*found);
  return keep(request, bitcode_hash, compiler_.compile(request, link));
}

stored_code code_store::get_apart(const portable_request& whole) const {
  if (std::optional<stored_code> found = find(whole.request, whole.hash)) return std::move(*found);
  return keep(whole.request, whole.hash,
              compile_apart(compiler_.file(), compiler_identity_, whole));
}

std::optional<stored_code> code_store::find(const compile_request& request,
                                            const digest& bitcode_hash) const {
  if (!cache_ || !reads_cache_) return std::nullopt;
  const digest key = key_of(request, bitcode_hash);
  std::optional<compiled_kernel> found = cache_->read(key);
  if (!found) return std::nullopt;
  return stored_code{std::move(*found), cache_->file_of(key)};
}

stored_code code_store::keep(const compile_request& request, const digest& bitcode_hash,
                             compiled_kernel compiled) const {
  const digest key = key_of(request, bitcode_hash);
  stored_code made{std::move(compiled), {}};
  if (cache_ && cache_->write(key, made.compiled)) made.file = cache_->file_of(key);
  return made;
}

std::string code_store::find_notes(const compile_request& request,
                                   const digest& bitcode_hash) const {
  if (!cache_) return {};
  return cache_->read(notes_key(key_of(request, bitcode_hash))).value_or(compiled_kernel()).code;
}

void code_store::keep_notes(const compile_request& request, const digest& bitcode_hash,
                            std::string notes) const {
  if (cache_) cache_->write(notes_key(key_of(request, bitcode_hash)), {std::move(notes), {}});
}

std::optional<compiled_kernel> code_store::find_driver_binary(const compile_request& request,
                                                              const digest& bitcode_hash) const {
  if (!cache_ || !reads_cache_) return std::nullopt;
  return cache_->read(driver_binary_key(key_of(request, bitcode_hash)));
}

void code_store::keep_driver_binary(const compile_request& request, const digest& bitcode_hash,
                                    const compiled_kernel& binary) const {
  if (cache_ && !binary.code.empty())
    cache_->write(driver_binary_key(key_of(request, bitcode_hash)), binary);
}

std::optional<std::string> code_store::find_record(const digest& source_hash) const {
  if (!cache_) return std::nullopt;
  std::optional<compiled_kernel> found = cache_->read(key_of_record(source_hash));
  return found ? std::optional(std::move(found->code)) : std::nullopt;
}

void code_store::keep_record(const digest& source_hash, std::string record) const {
  if (cache_) cache_->write(key_of_record(source_hash), {std::move(record), {}});
}

digest code_store::key_of_record(const digest& source_hash) const {
  return digest_of(join_fields("record", compiler_identity_, source_hash[0], source_hash[1]));
}

digest code_store::key_of(const compile_request& request, const digest& bitcode_hash) const {
  // Unpacked by position, so that a new member does not compile until it is part of the key.
  const auto& [bitcode, symbol, source_name, closure_size, closure_alignment, sub_group_size,
               variant, target, assumed] = request;
  const auto& [kind, dimensions, small_indices, short_rows, local_size] = variant;
  const auto& [format, architecture, format_version, vectorize, math_library, identity, spirv] =
      target;
  const auto& [fp16, fp64, atomic64, float_atomic_add, system_scope, generic_addresses,
               max_group_size] = spirv;
  return digest_of(join_fields(compiler_identity_, bitcode.size(), bitcode_hash[0], bitcode_hash[1],
                               symbol, source_name, closure_size, closure_alignment, sub_group_size,
                               static_cast<int>(kind), dimensions, small_indices, short_rows,
                               local_size[0], local_size[1], local_size[2],
                               static_cast<int>(format), architecture, format_version, vectorize,
                               math_library, identity, fp16, fp64, atomic64, float_atomic_add,
                               system_scope, generic_addresses, max_group_size, bytes_of(assumed)));
}

}  // namespace spoke::runtime
