// Gives the code for a request, from the disk cache or else from the compiler.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runtime/kernels/compiler_library.hpp"
#include "runtime/kernels/digest.hpp"
#include "runtime/kernels/disk_cache.hpp"
#include "runtime/kernels/portable_request.hpp"
#include "support/compile_request.hpp"

namespace spoke::runtime {

struct stored_code {
  compiled_kernel compiled;
  std::filesystem::path file;  // empty if the code is not on disk
};

// Thread-safe.
class code_store {
 public:
  // Takes the cache's place and size from the settings, and throws if one is wrong.
  explicit code_store(const std::filesystem::path& compiler);

  // The store of the compiler that was installed with this library.
  static const code_store& installed();

  // With `link`, the hash covers that too.
  stored_code get(const compile_request& request, const digest& bitcode_hash,
                  const link_request* link = nullptr) const;

  // As `get`, but never compiles.
  std::optional<stored_code> find(const compile_request& request, const digest& bitcode_hash) const;

  // As `get`, but compiles in a child process.
  stored_code get_apart(const portable_request& whole) const;

  // Any bytes that go with the code for a request; empty if none were kept.
  std::string find_notes(const compile_request& request, const digest& bitcode_hash) const;
  void keep_notes(const compile_request& request, const digest& bitcode_hash,
                  std::string notes) const;

  // What a device's driver made of the code for a request.
  std::optional<compiled_kernel> find_driver_binary(const compile_request& request,
                                                    const digest& bitcode_hash) const;
  void keep_driver_binary(const compile_request& request, const digest& bitcode_hash,
                          const compiled_kernel& binary) const;

  // What a front end made of source code.
  std::optional<std::string> find_record(const digest& source_hash) const;
  void keep_record(const digest& source_hash, std::string record) const;

 private:
  stored_code keep(const compile_request& request, const digest& bitcode_hash,
                   compiled_kernel compiled) const;
  digest key_of(const compile_request& request, const digest& bitcode_hash) const;
  digest key_of_record(const digest& source_hash) const;

  compiler_library compiler_;
  std::string compiler_identity_;
  std::optional<disk_cache> cache_;
  bool reads_cache_;
};

}  // namespace spoke::runtime
