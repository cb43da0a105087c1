// Usage: write-random-kernel OUTPUT SEED LAUNCH_KIND USES_SUB_GROUPS
#include <cstdlib>
#include <fstream>

#include "../compiler/random_kernel.hpp"

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const auto number = [&](int index) { return std::strtoul(argv[index], nullptr, 10); };
  std::ofstream file(argv[1], std::ios::binary);
  file << test::random_bitcode(number(2), static_cast<spoke::launch_kind>(number(3)),
                               number(4) != 0)
       << std::flush;
  return file ? 0 : 1;
}
