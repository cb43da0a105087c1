// What the tests of the CPU backend and the kernel table share.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "backend/context.hpp"
#include "backends/cpu/discover.hpp"
#include "harness/setting.hpp"
#include "support/error.hpp"

namespace test {

struct temporary_folder {
  temporary_folder() {
    std::string name = std::filesystem::temp_directory_path() / "spoke-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path = std::filesystem::canonical(name);
  }
  temporary_folder(const temporary_folder&) = delete;
  ~temporary_folder() { std::filesystem::remove_all(path); }

  std::filesystem::path path;
};

inline void write_file(const std::filesystem::path& file, const std::string& text) {
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
}

// A CPU device of its own, with the given SPOKE_CPU_THREADS.
struct cpu_device {
  explicit cpu_device(const char* threads = nullptr) {
    const setting count("SPOKE_CPU_THREADS", threads);
    platform = std::move(spoke::cpu::discover().at(0));
    device = platform->devices().front();
    context = platform->create_context(platform->devices());
  }

  std::unique_ptr<spoke::backend::stream> stream() const { return context->create_stream(*device); }

  std::unique_ptr<spoke::backend::platform> platform;
  spoke::backend::device* device;
  std::unique_ptr<spoke::backend::context> context;
};

// The message of the error that `action` must throw.
template <typename Action>
std::string message_of(spoke::error_kind kind, Action action) {
  try {
    action();
  } catch (const spoke::error& failure) {
    EXPECT_EQ(failure.kind(), kind) << failure.what();
    return failure.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

}  // namespace test

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
