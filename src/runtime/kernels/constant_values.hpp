// The values given to specialisation constants.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sycl/abi/image.hpp>

namespace spoke::runtime {

class constant_values {
 public:
  bool empty() const { return values_.empty(); }

  // The bytes that were set last, or else the default's.
  std::string_view get(abi::specialization_constant which) const {
    const auto found = place_of(which.id);
    if (found != values_.end() && found->first == which.id) return found->second;
    return {static_cast<const char*>(which.id), which.size};
  }

  void set(abi::specialization_constant which, const void* value) {
    auto place = values_.begin() + (place_of(which.id) - values_.cbegin());
    if (place == values_.end() || place->first != which.id)
      place = values_.emplace(place, which.id, std::string());
    place->second.assign(static_cast<const char*>(value), which.size);
  }

  // Takes the values of the constants that are not set here.
  void fill_from(const constant_values& other) {
    for (const entry& each : other.values_)
      if (const auto place = place_of(each.first);
          place == values_.end() || place->first != each.first)
        values_.insert(place, each);
  }

  bool operator==(const constant_values&) const = default;

 private:
  using entry = std::pair<const void*, std::string>;

  std::vector<entry>::const_iterator place_of(const void* id) const {
    return std::ranges::lower_bound(values_, id, {}, &entry::first);
  }

  std::vector<entry> values_;  // sorted
};

}  // namespace spoke::runtime
