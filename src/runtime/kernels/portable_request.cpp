#include "runtime/kernels/portable_request.hpp"

#include <map>
#include <mutex>
#include <type_traits>

#include "support/error.hpp"
#include "support/fork.hpp"

namespace spoke::runtime {
namespace {

// Hands every plain value and every text within `value` to the archive. Records are unpacked by
// position, so that a new member does not compile until it is listed.
template <typename Archive, typename T>
void transfer(Archive& archive, T& value) {
  const auto each = [&](auto&... members) { (transfer(archive, members), ...); };
  if constexpr (std::is_same_v<T, portable_request>) {
    bool is_linked = value.link.has_value();
    each(value.request, value.hash, is_linked);
    if (is_linked) each(value.link ? *value.link : value.link.emplace());
  } else if constexpr (std::is_same_v<T, compile_request>) {
    auto& [bitcode, symbol, name, size, alignment, sub_group, variant, target, assumed] = value;
    each(bitcode, symbol, name, size, alignment, sub_group, variant, target, assumed);
  } else if constexpr (std::is_same_v<T, compile_target>) {
    auto& [format, architecture, version, vectorize, math_library, identity, spirv] = value;
    each(format, architecture, version, vectorize, math_library, identity, spirv);
  } else if constexpr (std::is_same_v<T, link_request>) {
    auto& [inputs, by_address, size, alignment] = value;
    each(inputs, by_address, size, alignment);
  } else if constexpr (std::is_same_v<T, link_input>) {
    auto& [bitcode, symbols, constants, variables] = value;
    each(bitcode, symbols, constants, variables);
  } else if constexpr (std::is_same_v<T, compiled_kernel>) {
    each(value.code, value.properties);
  } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
    archive.text(value);
  } else if constexpr (requires { value.second; }) {
    each(value.first, value.second);
  } else if constexpr (requires { value.resize(0); }) {
    std::size_t count = value.size();
    each(count);
    value.resize(count);
    for (auto& element : value) each(element);
  } else {
    static_assert(std::is_trivially_copyable_v<T>);
    archive.plain(value);
  }
}

struct writer {
  template <typename T>
  void plain(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void text(std::string_view value) {
    plain(value.size());
    bytes += value;
  }

  std::string bytes;
};

struct reader {
  template <typename T>
  void plain(T& value) {
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  }
  template <typename Text>
  void text(Text& value) {
    std::size_t size = 0;
    plain(size);
    value = take(size);
  }
  std::string_view take(std::size_t size) {
    if (size > bytes.size()) fail(error_kind::build, "a message of the compiler is cut short");
    return std::exchange(bytes, bytes.substr(size)).substr(0, size);
  }

  std::string_view bytes;
};

std::shared_ptr<const std::string> shared_copy(std::string_view text, const digest& hash) {
  struct table {
    fork_safe_mutex mutex;
    std::map<digest, std::weak_ptr<const std::string>> copies;
  };
  static table& all = *new table;
  const std::lock_guard lock(all.mutex);
  std::shared_ptr<const std::string> copy = all.copies[hash].lock();
  if (copy) return copy;
  all.copies[hash] = copy = std::make_shared<const std::string>(text);
  std::erase_if(all.copies, [](const auto& entry) { return entry.second.expired(); });
  return copy;
}

struct keeper {
  static constexpr std::size_t worth_sharing = 1024;

  void plain(const auto&) {}
  void text(const std::string&) {}
  void text(std::string_view& value) {
    const bool has_hash = &value == &owner.request.bitcode && !owner.link;
    value = *owner.texts.emplace_back(
        value.size() < worth_sharing
            ? std::make_shared<const std::string>(value)
            : shared_copy(value, has_hash ? owner.hash : digest_of(value)));
  }

  portable_request& owner;
};

template <typename T>
std::string write(T& value) {
  writer archive;
  transfer(archive, value);
  return std::move(archive.bytes);
}

template <typename T>
T read(std::string_view bytes) {
  T value{};
  reader archive{bytes};
  transfer(archive, value);
  return value;
}

}  // namespace

portable_request make_portable(const compile_request& request, const digest& hash,
                               const link_request* link) {
  portable_request copy{request, hash, {}, {}};
  if (link != nullptr) copy.link = *link;
  keeper archive{copy};
  transfer(archive, copy);
  return copy;
}

std::string encode(portable_request whole) { return write(whole); }
portable_request decode_request(std::string_view bytes) { return read<portable_request>(bytes); }
std::string encode(compiled_kernel compiled) { return write(compiled); }
compiled_kernel decode_kernel(std::string_view bytes) { return read<compiled_kernel>(bytes); }

}  // namespace spoke::runtime
