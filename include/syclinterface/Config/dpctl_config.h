// What programs written for dpctl test before they use a feature.
#pragma once

#define DPCTL_ENABLE_L0_PROGRAM_CREATION 1
