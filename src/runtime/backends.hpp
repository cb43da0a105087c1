// The backends that the runtime is linked with.
#pragma once

#include <optional>
#include <vector>

#include <sycl/backend.hpp>

#include "backend/driver.hpp"
#include "backend/named_target.hpp"

namespace spoke::runtime {

struct known_backend {
  sycl::backend id;
  std::optional<backend::device_type> type;  // of all its devices, if they have but one
  std::vector<backend::driver> drivers;
};

inline const char* name_of(const known_backend& backend) {
  return sycl::detail::backend_names[static_cast<int>(backend.id)];
}

// Those that reach hardware directly come before opencl. This loads nothing.
std::vector<known_backend> known_backends();

// A CPU or a GPU by the name of its architecture.
std::optional<backend::named_target> target_named(const std::string& name);

}  // namespace spoke::runtime
