// Builds one kernel while it runs, and launches it on every device. The kernel is the OpenCL C
// below, or comes from a file with a kernel of the same name and parameters:
//
//   run_time_kernel [FILE.cl | FILE.spv]
#include <sycl/sycl.hpp>

#include <fstream>
#include <sstream>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;

constexpr std::size_t group_size = 64;
constexpr std::size_t count = 1024 * group_size;

constexpr const char* default_source = R"(
kernel void sum_squares(global const int* values, global int* total, local int* partial) {
  const size_t me = get_local_id(0);
  const int value = values[get_global_id(0)];
  partial[me] = value * value;
  for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < step) partial[me] += partial[me + step];
  }
  if (me == 0) atomic_add(total, partial[0]);
})";

std::string contents_of(const char* path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::string("cannot read ") + path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

auto source_bundle(const sycl::context& context, const std::string& code) {
  if (code.compare(0, 4, "\x03\x02\x23\x07") != 0)  // SPIR-V's first word
    return syclex::create_kernel_bundle_from_source(context, syclex::source_language::opencl, code);
  const auto* bytes = reinterpret_cast<const std::byte*>(code.data());
  return syclex::create_kernel_bundle_from_source(context, syclex::source_language::spirv,
                                                  std::vector(bytes, bytes + code.size()));
}

int sum_squares(const sycl::device& device, const std::string& code,
                const std::vector<int>& input) {
  sycl::queue queue(device);
  const sycl::kernel kernel = syclex::build(source_bundle(queue.get_context(), code), {device})
                                  .ext_oneapi_get_kernel("sum_squares");
  int total = 0;
  {
    sycl::buffer values(input.data(), sycl::range(input.size()));
    sycl::buffer result(&total, sycl::range(1));
    queue.submit([&](sycl::handler& commands) {
      commands.set_args(sycl::accessor(values, commands, sycl::read_only),
                        sycl::accessor(result, commands),
                        sycl::local_accessor<int>(group_size, commands));
      commands.parallel_for(sycl::nd_range<1>(input.size(), group_size), kernel);
    });
  }
  return total;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string code = argc > 1 ? contents_of(argv[1]) : default_source;
  std::vector<int> input(count);
  for (std::size_t i = 0; i < count; ++i) input[i] = static_cast<int>(i % 10);
  const int expected = std::inner_product(input.begin(), input.end(), input.begin(), 0);

  bool all_agree = true;
  for (const sycl::device& device : sycl::device::get_devices()) {
    const int total = sum_squares(device, code, input);
    std::cout << total << (total == expected ? " on " : " (wrong) on ")
              << device.get_info<sycl::info::device::name>() << '\n';
    all_agree = all_agree && total == expected;
  }
  return all_agree ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
