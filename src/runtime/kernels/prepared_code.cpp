#include "runtime/kernels/prepared_code.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <vector>

#include "runtime/kernels/build_identity.hpp"
#include "support/cache_directory.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/fork.hpp"
#include "support/prepare_request.hpp"
#include "support/record_bytes.hpp"
#include "support/replace_file.hpp"

namespace spoke::runtime {
namespace {

namespace fs = std::filesystem;

// A file is a header, then entries that are each followed by their code.
struct header {
  digest runtime;   // code and runtime must agree on how a kernel is called
  digest checksum;  // of the rest
};

struct entry {
  digest key;
  std::uint32_t level;
  std::uint32_t format_version;
  std::uint64_t code_size;
  kernel_properties properties;
};

// Empty for the program itself.
std::string binary_holding(const void* address) {
  Dl_info found{};
  link_map* binary = nullptr;
  if (dladdr1(address, &found, reinterpret_cast<void**>(&binary), RTLD_DL_LINKMAP) == 0) return {};
  return binary->l_name;
}

digest own_identity() {
  const std::string file = binary_holding(reinterpret_cast<const void*>(&own_identity));
  return digest_of(build_identity(file).value_or(""));
}

// Code also runs on the higher levels of its format: "x86-64-v3" is 3, and "sm_90" is 90.
std::uint32_t level_of(const compile_target& target) {
  const std::size_t mark = target.architecture.find_last_of("v_");
  if (target.format == code_format::spirv || mark == std::string::npos) return 0;
  return std::strtoul(target.architecture.c_str() + mark + 1, nullptr, 10);
}

digest key_of(const compile_request& request, const digest& hash, const kernel_variant& variant) {
  const auto& [kind, dimensions, small_indices, short_rows, local] = variant;
  const auto& [fp16, fp64, atomic64, atomic_add, system_scope, generic, group] =
      request.target.spirv;
  return digest_of(fmt::format("{} {} {} {} {}; {} {} {} {} {} {} {}; {} {} {} {} {} {} {} {}",
                               hash[0], hash[1], request.symbol, request.closure_size,
                               request.sub_group_size, static_cast<int>(kind), dimensions,
                               small_indices, short_rows, local[0], local[1], local[2],
                               static_cast<int>(request.target.format), fp16, fp64, atomic64,
                               atomic_add, system_scope, generic, group));
}

// Its code is executed, so it must be no easier to change than its binary.
bool is_as_safe_as(const file_descriptor& file, const fs::path& binary) {
  struct stat own{}, other{};
  if (fstat(file.get(), &own) != 0 || !S_ISREG(own.st_mode)) return false;
  if (is_trustworthy(own)) return true;
  const bool same_group = stat(binary.c_str(), &other) == 0 && own.st_gid == other.st_gid;
  return own.st_uid == other.st_uid && (own.st_mode & S_IWOTH) == 0 &&
         ((own.st_mode & S_IWGRP) == 0 || (same_group && (other.st_mode & S_IWGRP) != 0));
}

struct prepared_file {
  explicit prepared_file(const fs::path& binary) : name(binary.string() + prepared_file_suffix) {
    const file_descriptor file(open(name.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file) {
      if (errno != ENOENT) problem = "cannot be read";
      return;
    }
    if (!is_as_safe_as(file, binary)) {
      problem = "is ignored, because another user can write to it";
      return;
    }
    contents = file.read().value_or("");
    std::string_view rest = contents;
    const auto top = take_record<header>(rest);
    if (top.checksum != digest_of(rest)) {
      problem = "is damaged; run spoke-aot again";
    } else if (top.runtime != own_identity()) {
      problem = "was made with another build of Spoke; run spoke-aot again";
    } else {
      problem =
          "has no code for this kernel on this device; run spoke-aot on this very program, and "
          "name the device";
      while (rest.size() >= sizeof(entry)) {
        const auto next = take_record<entry>(rest);
        entries.emplace(next.key, std::pair(next, rest.substr(0, next.code_size)));
        rest.remove_prefix(std::min(next.code_size, rest.size()));
      }
    }
  }

  // The highest level that the target has.
  std::optional<compiled_kernel> find(const digest& key, const compile_target& target) const {
    const std::pair<entry, std::string_view>* best = nullptr;
    for (auto [next, end] = entries.equal_range(key); next != end; ++next) {
      const entry& each = next->second.first;
      if (each.level <= level_of(target) && each.format_version <= target.format_version &&
          (best == nullptr || each.level > best->first.level))
        best = &next->second;
    }
    if (best == nullptr) return std::nullopt;
    return compiled_kernel{std::string(best->second), best->first.properties};
  }

  std::string name;
  std::string contents;
  std::multimap<digest, std::pair<entry, std::string_view>> entries;
  const char* problem = nullptr;  // if `find` finds nothing; null if there is no file
};

// Each is read once, and kept for the kernels of static objects' destructors too.
const prepared_file& file_beside(const std::string& binary) {
  static auto* const files = new std::map<std::string, prepared_file>;
  static fork_safe_mutex mutex;
  std::error_code ignored;
  const fs::path real = fs::canonical(binary.empty() ? "/proc/self/exe" : binary, ignored);
  const std::lock_guard lock(mutex);
  return files->try_emplace(real, real).first->second;
}

// From the one that assumes most.
std::array<kernel_variant, 3> variants_serving(const kernel_variant& exact) {
  const kernel_variant any_group{exact.kind, exact.dimensions, exact.small_indices};
  return {exact, any_group, {exact.kind, exact.dimensions}};
}

}  // namespace

void prepared_file_writer::add(const compile_request& request, const digest& hash,
                               const compiled_kernel& compiled) {
  entries_ +=
      bytes_of(entry{key_of(request, hash, request.variant), level_of(request.target),
                     request.target.format_version, compiled.code.size(), compiled.properties});
  entries_ += compiled.code;
}

std::size_t prepared_file_writer::write(const fs::path& file) const {
  const std::string whole =
      std::string(bytes_of(header{own_identity(), digest_of(entries_)})) + entries_;
  if (const std::error_code cause = replace_file(file, whole, 0644))
    fail(error_kind::runtime, "cannot write {}: {}.", file.string(), cause.message());
  return whole.size();
}

prepared_code find_prepared(const compile_request& request, const digest& hash) {
  prepared_code found;
  for (const std::string& binary : {std::string(), binary_holding(request.bitcode.data())}) {
    const prepared_file& file = file_beside(binary);
    for (const kernel_variant& variant : variants_serving(request.variant))
      if (auto compiled = file.find(key_of(request, hash, variant), request.target))
        return {std::move(*compiled), variant, {}};
    if (file.problem != nullptr) found.problem = fmt::format("{} {}.", file.name, file.problem);
  }
  return found;
}

}  // namespace spoke::runtime
