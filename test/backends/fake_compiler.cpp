// Stands in for the compiler library. The bitcode is its script: "fail", "slow", or else the code
// to return. It counts its runs in a property, and is also a CPU kernel that stores a marker.
#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

#include "support/cpu_entry.hpp"

namespace {

std::atomic<std::uint64_t> runs = 0;

// The test finds this text in the file and changes it, to make other libraries.
const volatile char marker[] = "marker:0";

}  // namespace

bool spoke_compile(const spoke::compile_request& request, spoke::compiled_kernel& result,
                   std::string& message) noexcept {
  if (request.bitcode == "fail") {
    message = "the script says so";
    return false;
  }
  if (request.bitcode == "slow") std::this_thread::sleep_for(std::chrono::milliseconds(20));
  result = {std::string(request.bitcode), {.instructions_per_item = ++runs}};
  return true;
}

extern "C" __attribute__((visibility("default"))) void spoke_kernel(const void* closure,
                                                                    spoke::cpu_frame*,
                                                                    std::uint64_t, std::uint64_t,
                                                                    void*, void*) {
  **static_cast<char* const*>(closure) = marker[sizeof marker - 2];
}
