// Heat spreads over a plate. Accessors tell the runtime what each kernel needs, so it orders the
// steps and moves the data.
#include <sycl/sycl.hpp>

int main() {
  constexpr std::size_t side = 65;
  std::vector<float> start(side * side, 0);
  start[start.size() / 2] = 1024;

  sycl::queue queue;
  sycl::buffer<float, 2> now(std::as_const(start).data(), {side, side});
  sycl::buffer<float, 2> next(std::as_const(start).data(), {side, side});
  for (int step = 0; step < 4; ++step) {
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor from(now, commands, sycl::read_only);
      const sycl::accessor to(next, commands, sycl::write_only);
      commands.parallel_for(sycl::range(side - 2, side - 2), [=](sycl::id<2> inner) {
        const std::size_t y = inner[0] + 1, x = inner[1] + 1;
        to[y][x] = (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
      });
    });
    std::swap(now, next);
  }

  const sycl::host_accessor plate(now, sycl::read_only);  // waits for the last step
  std::cout << "The centre is at " << plate[side / 2][side / 2] << '\n';
}
