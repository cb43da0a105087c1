// What a stream does with the user's OpenCL objects.
#include "backends/opencl/memory_object.hpp"
#include "backends/opencl/native_objects.hpp"
#include "backends/opencl/stream.hpp"

namespace spoke::opencl {

backend::queue_handle stream::share() {
  native_->note_sharing();
  return {to_handle(queue_.load())};
}

std::unique_ptr<backend::native_event> stream::record(
    std::unique_ptr<backend::native_event> /*finished*/) {
  cl_int result = CL_SUCCESS;
  owned<cl_event> event = enqueue_marker(cl_, queue_, result);
  check(result, "make a cl_event");
  return std::make_unique<native_event>(cl_, std::move(event));
}

stream::ticket stream::read(void* to, backend::native_memory& from, std::size_t offset,
                            std::size_t bytes) {
  check(static_cast<memory_object&>(from).enqueue_read(queue_, to, offset, bytes), "read a cl_mem");
  return submit();
}

stream::ticket stream::write(backend::native_memory& to, std::size_t offset, const void* from,
                             std::size_t bytes) {
  check(static_cast<memory_object&>(to).enqueue_write(queue_, from, offset, bytes),
        "write a cl_mem");
  return submit();
}

}  // namespace spoke::opencl
