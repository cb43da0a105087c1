// Draws the Mandelbrot set.
//
//   picture [file.ppm]
#include <sycl/sycl.hpp>

struct pixel {
  unsigned char red, green, blue;
};

pixel colour_at(float real, float imaginary) {
  constexpr int limit = 256;
  float x = 0, y = 0;
  int steps = 0;
  for (; steps < limit && x * x + y * y < 256; ++steps) {
    const float next_x = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next_x;
  }
  if (steps == limit) return {};
  // How far the point overshot smooths the bands.
  const float phase = sycl::sqrt(steps + 4 - sycl::log2(sycl::log2(x * x + y * y)));
  const auto wave = [&](float shift) -> unsigned char {
    return 128 + 127 * sycl::sin(phase + shift);
  };
  return {wave(2.6F), wave(3.2F), wave(4.2F)};
}

int main(int argc, char** argv) {
  constexpr std::size_t width = 960, height = 720;
  sycl::buffer<pixel, 2> picture({height, width});
  sycl::queue().submit([&](sycl::handler& commands) {
    const sycl::accessor pixels(picture, commands, sycl::write_only, sycl::no_init);
    commands.parallel_for(picture.get_range(), [=](sycl::id<2> at) {
      pixels[at] = colour_at(at[1] * 3.2F / width - 2.2F, at[0] * 2.4F / height - 1.2F);
    });
  });

  const char* const path = argc > 1 ? argv[1] : "mandelbrot.ppm";
  const sycl::host_accessor pixels(picture, sycl::read_only);
  std::FILE* const file = std::fopen(path, "wb");
  if (file == nullptr || std::fprintf(file, "P6 %zu %zu 255\n", width, height) < 0 ||
      std::fwrite(&pixels[0][0], pixels.byte_size(), 1, file) != 1 || std::fclose(file) != 0) {
    std::perror(path);
    return 1;
  }
  const auto is_black = [](pixel each) { return each.red == 0; };
  const double area =
      std::count_if(pixels.begin(), pixels.end(), is_black) * 3.2 * 2.4 / pixels.size();
  std::printf("Wrote %s. The set's area is about %.1f\n", path, area);
}
