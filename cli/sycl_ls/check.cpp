#include "check.hpp"

#include <cstdint>
#include <stdexcept>

#include <sycl/sycl.hpp>

namespace spoke::sycl_ls {
namespace {

using results = sycl::buffer<std::uint32_t>;

template <typename Expected>
void compare(sycl::queue& queue, results& buffer, const std::string& kernel, Expected expected) {
  queue.wait_and_throw();
  const sycl::host_accessor values(buffer, sycl::read_only);
  for (std::uint32_t i = 0; i < values.size(); ++i)
    if (values[i] != expected(i))
      throw std::runtime_error(kernel + " gave " + std::to_string(values[i]) + " for work-item " +
                               std::to_string(i) + ", instead of " + std::to_string(expected(i)));
}

void check_range(sycl::queue& queue) {
  const auto square = [](std::uint32_t i) { return i * i + 1; };
  results buffer(1000);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor out(buffer, commands, sycl::write_only, sycl::no_init);
    commands.parallel_for<class squares>(buffer.get_range(),
                                         [=](sycl::id<1> i) { out[i] = square(i[0]); });
  });
  compare(queue, buffer, "a kernel over a range", square);
}

// One dimension may not hold that many work-items.
sycl::range<3> group_shape(const sycl::device& device, std::size_t size) {
  sycl::range<3> shape = device.get_info<sycl::info::device::max_work_item_sizes<3>>();
  for (int axis = 2; axis > 0; --axis) {
    shape[axis] = std::clamp<std::size_t>(shape[axis], 1, size);
    while (size % shape[axis] != 0) --shape[axis];
    size /= shape[axis];
  }
  shape[0] = size;
  return shape;
}

// Each work-item reads what the one at the other end of its group wrote.
void check_groups(sycl::queue& queue, std::uint32_t size) {
  const sycl::range<3> local = group_shape(queue.get_device(), size);
  const sycl::nd_range<3> space(local * sycl::range<3>(2, 1, 1), local);
  results buffer(space.get_global_range().size());
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor out(buffer, commands, sycl::write_only, sycl::no_init);
    const sycl::local_accessor<std::uint16_t> shared(size, commands);
    commands.parallel_for<class mirror>(space, [=](sycl::nd_item<3> item) {
      const std::size_t mine = item.get_local_linear_id();
      shared[mine] = item.get_global_linear_id();
      sycl::group_barrier(item.get_group());
      out[item.get_global_linear_id()] = shared[size - 1 - mine];
    });
  });
  compare(queue, buffer, "a kernel with a barrier", [=](std::uint32_t i) {
    return static_cast<std::uint16_t>(i - i % size + (size - 1 - i % size));
  });
}

}  // namespace

std::string check_device(const sycl::device& device) {
  sycl::queue queue(device, [](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
  });
  const std::size_t size = device.get_info<sycl::info::device::max_work_group_size>();
  check_range(queue);
  check_groups(queue, size);
  return "kernels ran over a range, and in work-groups of " + std::to_string(size);
}

}  // namespace spoke::sycl_ls
