#pragma once

#include <string>
#include <vector>

#include "support/prepare_request.hpp"

namespace spoke::aot {

struct options {
  std::vector<std::string> files;  // a program or a library, then the libraries that it opens
  prepare_request request;
};

// Throws at bad ones. Answers --help and --version, and exits.
options read_options(int argc, char** argv);

}  // namespace spoke::aot
