#include "errors.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <system_error>

#include <syclinterface/dpctl_service.h>
#include <syclinterface/dpctl_utils.h>

#include "support/error.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace spoke::capi {
namespace {

// The pointer has no destructor, so a static object's destructor can still use it.
thread_local std::string* last_error = nullptr;

void set_last_error(std::string text) {
  thread_local const struct owner {
    ~owner() { DPCTLService_ClearLastError(); }
  } until_thread_ends;
  delete std::exchange(last_error, new std::string(std::move(text)));
}

std::mutex log_mutex;
std::FILE* log_file = nullptr;

void replace_log(std::FILE* next) {
  const std::lock_guard lock(log_mutex);
  if (log_file != nullptr && log_file != stderr) std::fclose(log_file);
  log_file = next;
}

void log_error(const std::string& text) {
  const std::string verbosity = lower_case(text_setting("DPCTL_VERBOSITY").value_or(""));
  const std::lock_guard lock(log_mutex);
  if (log_file == nullptr && verbosity != "error" && verbosity != "warning") return;
  std::FILE* const to = log_file != nullptr ? log_file : stderr;
  std::fprintf(to, "%s\n", text.c_str());
  std::fflush(to);
}

std::string text_of_current_error() {
  try {
    throw;
  } catch (const std::exception& failure) {
    return failure.what();
  } catch (...) {
    return "an exception of an unknown type was thrown";
  }
}

}  // namespace

void record_current_error(std::string_view function) noexcept {
  try {
    set_last_error(fmt::format("{}: {}", function, text_of_current_error()));
    log_error(*last_error);
  } catch (const std::bad_alloc&) {
    std::fputs("Spoke: there is no memory for the text of an error\n", stderr);
  }
}

const char* give_text(std::string_view text) {
  char* const copy = new char[text.size() + 1];
  copy[text.copy(copy, text.size())] = '\0';
  return copy;
}

}  // namespace spoke::capi

using namespace spoke;
using namespace spoke::capi;

const char* DPCTLService_GetLastError() {
  return last_error != nullptr ? last_error->c_str() : nullptr;
}

void DPCTLService_ClearLastError() { delete std::exchange(last_error, nullptr); }

void DPCTLService_InitLogger(const char* name, const char* folder) {
  guarded([&] {
    if (folder == nullptr) return replace_log(stderr);
    const auto path = std::filesystem::path(folder) /
                      std::filesystem::path(name != nullptr ? name : "spoke").filename() += ".log";
    std::FILE* const opened = std::fopen(path.c_str(), "ae");
    if (opened == nullptr)
      fail(error_kind::invalid, "cannot write {}: {}. Name a folder that exists.", path.string(),
           std::generic_category().message(errno));
    replace_log(opened);
  });
}

void DPCTLService_ShutdownLogger() { replace_log(nullptr); }

const char* DPCTLService_GetDPCPPVersion() {
  return guarded([] { return give_text(SPOKE_CLANG_VERSION); });
}

void DPCTLCString_Delete(const char* text) { delete[] text; }
void DPCTLSize_t_Array_Delete(size_t* array) { delete[] array; }
