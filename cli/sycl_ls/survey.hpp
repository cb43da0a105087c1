#pragma once

#include "report.hpp"

namespace spoke::sycl_ls {

// Does what the options ask, and returns the text for standard output. Drivers start only in child
// processes; one that crashes or hangs is named, and the others are reported without it.
answer survey(const options& wanted);

}  // namespace spoke::sycl_ls
