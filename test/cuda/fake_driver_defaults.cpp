// Each function that fake_driver.cpp leaves out succeeds and does nothing.
#include "backends/cuda/driver.hpp"

#define SPOKE_DEFINE_DEFAULT(member, symbol, ...) \
  extern "C" __attribute__((weak, visibility("default"))) int symbol() { return 0; }
SPOKE_CUDA_FUNCTIONS(SPOKE_DEFINE_DEFAULT)
