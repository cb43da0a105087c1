// Lists the devices that SYCL programs see, and says why others are missing.
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>

#include "support/settings.hpp"
#include "survey.hpp"

namespace {

constexpr const char* usage = R"(Usage: sycl-ls [options]

Lists the devices that SYCL programs see, one a line:
  [backend:type][backend:number] platform, device version [driver]
Either label can be a value of ONEAPI_DEVICE_SELECTOR.

  --verbose                  Also print each device's limits and aspects
  --explain                  Say what became of every driver and device, and what to do
  --check                    Run small kernels on each device; exit with 1 if any fails
  --json                     Print all of it as JSON
  --ignore-device-selectors  List the devices that ONEAPI_DEVICE_SELECTOR and
                             SYCL_DEVICE_FILTER hide too
  --version                  Print Spoke's version
  --help                     Print this text

SPOKE_PROBE_SECONDS sets how long a driver may take to start (20).
)";

int finish(const std::string& text, bool success) {
  if (std::fputs(text.c_str(), stdout) != EOF && std::fflush(stdout) == 0)
    return success ? EXIT_SUCCESS : EXIT_FAILURE;
  std::perror("sycl-ls: cannot write to standard output");
  return EXIT_FAILURE;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace spoke::sycl_ls;
  options wanted;
  for (const std::string_view option : std::span(argv, argc).subspan(1)) {
    if (option == "--verbose") {
      wanted.verbose = true;
    } else if (option == "--explain") {
      wanted.explain = true;
    } else if (option == "--check") {
      wanted.check = true;
    } else if (option == "--json") {
      wanted.json = true;
    } else if (option == "--ignore-device-selectors") {
      for (const char* setting : selector_settings) unsetenv(setting);
    } else if (option == "--help" || option == "-h" || option == "--version") {
      return finish(option == "--version" ? "sycl-ls (Spoke) " SPOKE_VERSION "\n" : usage, true);
    } else {
      std::fprintf(stderr, "sycl-ls: '%s' is not an option.\n\n%s", std::string(option).c_str(),
                   usage);
      return 2;
    }
  }
  try {
    if (const auto seconds = spoke::number_setting("SPOKE_PROBE_SECONDS", 1, 3600))
      wanted.time_limit = std::chrono::seconds(*seconds);
    const answer result = survey(wanted);
    return finish(result.text, result.success);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "sycl-ls: %s\n", failure.what());
    return EXIT_FAILURE;
  }
}
