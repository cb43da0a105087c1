// A cl_mem: a buffer or an image.
#pragma once

#include <map>
#include <mutex>
#include <utility>

#include "backends/opencl/handles.hpp"
#include "backends/opencl/native_context.hpp"

namespace spoke::opencl {

class memory_object final : public backend::native_memory {
 public:
  // Throws if it is an image that SYCL has no format or class for.
  memory_object(const cl_icd_dispatch& cl, owned<cl_mem> whole);

  // Of an image's copy in host memory.
  void set_pitches(std::size_t row, std::size_t slice);

  static owned<cl_mem> create_buffer(const native_context& context, std::size_t bytes);
  static owned<cl_mem> create_image(const native_context& context,
                                    const backend::image_shape& shape);

  std::size_t bytes() const override { return bytes_; }
  void* address() const override { return nullptr; }
  backend::handle part_handle(std::size_t offset, std::size_t size) override;
  std::optional<backend::image_shape> image() const override { return image_; }

  cl_int enqueue_read(cl_command_queue queue, void* to, std::size_t offset, std::size_t size) const;
  cl_int enqueue_write(cl_command_queue queue, const void* from, std::size_t offset,
                       std::size_t size) const;

 private:
  void describe_image(cl_mem_object_type type);

  const cl_icd_dispatch& cl_;
  owned<cl_mem> whole_;
  std::size_t bytes_ = 0;
  std::optional<backend::image_shape> image_;

  std::mutex mutex_;
  std::map<std::pair<std::size_t, std::size_t>, owned<cl_mem>> parts_;
};

}  // namespace spoke::opencl
