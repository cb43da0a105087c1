// Keeps what compilers made of source code in the kernel cache, with the files that they read.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace spoke::runtime {

// All that a result depends on, but for files on disk and the compiler library.
class cache_key {
 public:
  explicit cache_key(std::string_view purpose) { add(purpose); }

  void add(std::string_view field);
  // The build of one of Spoke's own programs or libraries.
  void add_program(const std::filesystem::path& file);

  const std::string& fields() const { return fields_; }

 private:
  std::string fields_;
};

struct build_product {
  std::string code;
  std::string log;
};

struct fresh_product {
  build_product product;
  std::vector<std::string> files{};  // it is stale once one of these changes, comes or goes
};

// Calls `make` unless the cache has a result for the key whose files are as they were.
build_product find_or_make(const cache_key& key, const std::function<fresh_product()>& make);

}  // namespace spoke::runtime
