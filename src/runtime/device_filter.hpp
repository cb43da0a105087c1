// The value of ONEAPI_DEVICE_SELECTOR.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "backend/device.hpp"

namespace spoke::runtime {

class device_filter {
 public:
  // An empty text accepts every device. Throws on a malformed one.
  explicit device_filter(std::string_view text);

  // `number` counts within the backend.
  bool accepts(std::string_view backend, backend::device_type type, std::size_t number) const;

  // False if no device of this type can be accepted, whatever its number.
  bool may_accept(std::string_view backend, backend::device_type type) const;

  // What is absent matches everything.
  struct pattern {
    std::optional<std::string_view> backend;
    std::optional<backend::device_type> type;
    std::optional<std::size_t> number;
  };

 private:
  void add_term(std::string_view term);

  std::vector<pattern> accepted_;
  std::vector<pattern> discarded_;
};

}  // namespace spoke::runtime
