// Plain records as the bytes of a file or a key.
#pragma once

#include <string_view>
#include <type_traits>

namespace spoke {

// Padding would make equal records differ.
template <typename Record>
std::string_view bytes_of(const Record& record) {
  static_assert(std::has_unique_object_representations_v<Record>);
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

// Removes a record from the front of `bytes`. What they lack of it is zero.
template <typename Record>
Record take_record(std::string_view& bytes) {
  Record record{};
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&record), sizeof record));
  return record;
}

}  // namespace spoke
