// What the compiler library must put together before it can compile a kernel.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/compile_request.hpp"

namespace spoke {

// Followed by a position in the image's table, it names a specialisation constant in the bitcode.
inline constexpr std::string_view constant_symbol_prefix = "spoke.constant.";

// Followed by an offset, it names a device variable whose address is there in the closure.
inline constexpr std::string_view variable_symbol_prefix = "spoke.variable.";

struct link_input {
  std::string_view bitcode;
  std::vector<std::string_view> symbols;  // the functions to take from it
  std::vector<std::pair<std::uint32_t, std::string_view>> constants;  // positions and values
  std::vector<std::pair<std::uint32_t, std::uint32_t>> variables{};   // positions and those offsets
};

struct link_request {
  std::vector<link_input> inputs;
  bool closure_by_address = false;  // the launch's closure is a pointer to the kernel's own
  std::uint32_t closure_size = 0;   // of the kernel's own
  std::uint32_t closure_alignment = 1;
};

}  // namespace spoke

// As spoke_compile, with the linked inputs in place of the request's bitcode.
extern "C" __attribute__((visibility("default"))) bool spoke_link_and_compile(
    const spoke::link_request& link, const spoke::compile_request& request,
    spoke::compiled_kernel& result, std::string& message) noexcept;
