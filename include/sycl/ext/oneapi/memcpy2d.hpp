// DPC++'s path for what is in another header.
#pragma once

#include <sycl/queue.hpp>
