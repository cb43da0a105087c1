#include "check.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
TEST(half_arithmetic) {
  BEGIN;
  const half x = F(-2.5f);
  const half2 v = (half2)(3, 4) * (half)F(1);
  half whole;
  CHECK(fabs(x) * x == -6.25h && fma(x, x, x) == 3.75h && ldexp(x, 2) == -10);
  CHECK(fract(x, &whole) == 0.5h && whole == -3 && nextafter(x, 0.0h) == -0x1.3fcp1h);
  ROUGHLY((float)exp(x), 0.082085f);
  ROUGHLY((float)length(v), 5.0f);
  SAME(isless(v, (half2)(3.5h)), (short2)(-1, 0));
  CHECK(convert_half_rtz(I(int, 2051)) == 2050 && convert_half(I(int, 2051)) == 2052);
  CHECK(convert_uchar_sat(v.x * 100) == 255 && convert_int_rtn(x) == -3);
  DONE;
}
