// Compiles in a child process, spoke-compile, which lies beside the compiler library.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/kernels/portable_request.hpp"

namespace spoke::runtime {

inline constexpr std::chrono::seconds compile_apart_limit{120};

// A `build_identity` as printable text.
std::string build_name(std::string_view identity);

// The child has the calling thread's priority.
compiled_kernel compile_apart(const std::filesystem::path& compiler, std::string_view identity,
                              const portable_request& whole);

}  // namespace spoke::runtime
