#include "backends/opencl/memory_object.hpp"

#include <algorithm>

namespace spoke::opencl {
namespace {

constexpr std::string_view type_name = "cl_mem";
constexpr std::size_t origin[3] = {};

// In the order of sycl::image_format.
constexpr cl_image_format formats[] = {
    {CL_RGBA, CL_UNORM_INT8},     {CL_RGBA, CL_UNORM_INT16},    {CL_RGBA, CL_SIGNED_INT8},
    {CL_RGBA, CL_SIGNED_INT16},   {CL_RGBA, CL_SIGNED_INT32},   {CL_RGBA, CL_UNSIGNED_INT8},
    {CL_RGBA, CL_UNSIGNED_INT16}, {CL_RGBA, CL_UNSIGNED_INT32}, {CL_RGBA, CL_HALF_FLOAT},
    {CL_RGBA, CL_FLOAT},          {CL_BGRA, CL_UNORM_INT8}};

// By the number of dimensions, from 1.
constexpr cl_mem_object_type image_types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                              CL_MEM_OBJECT_IMAGE3D};

}  // namespace

memory_object::memory_object(const cl_icd_dispatch& cl, owned<cl_mem> whole)
    : cl_(cl), whole_(std::move(whole)) {
  const auto type =
      ask<cl_mem_object_type>(type_name, cl.clGetMemObjectInfo, whole_.get(), CL_MEM_TYPE);
  if (type == CL_MEM_OBJECT_BUFFER)
    bytes_ = ask<std::size_t>(type_name, cl.clGetMemObjectInfo, whole_.get(), CL_MEM_SIZE);
  else
    describe_image(type);
}

void memory_object::describe_image(cl_mem_object_type type) {
  const auto* known_type = std::ranges::find(image_types, type);
  if (known_type == std::end(image_types))
    fail(error_kind::invalid,
         "the cl_mem is neither a buffer nor a plain image of one to three dimensions.");
  const auto format =
      ask<cl_image_format>(type_name, cl_.clGetImageInfo, whole_.get(), CL_IMAGE_FORMAT);
  const auto* known_format = std::ranges::find_if(formats, [&](const cl_image_format& each) {
    return each.image_channel_order == format.image_channel_order &&
           each.image_channel_data_type == format.image_channel_data_type;
  });
  if (known_format == std::end(formats))
    fail(error_kind::invalid,
         "the cl_mem is an image with channel order {:#x} and type {:#x}, for which there is no "
         "sycl::image_format.",
         format.image_channel_order, format.image_channel_data_type);

  const auto size_of = [&](cl_image_info what) {
    return std::max<std::size_t>(
        ask<std::size_t>(type_name, cl_.clGetImageInfo, whole_.get(), what), 1);
  };
  const extent size = {size_of(CL_IMAGE_WIDTH), size_of(CL_IMAGE_HEIGHT), size_of(CL_IMAGE_DEPTH)};
  image_ = {static_cast<std::uint32_t>(known_format - formats),
            static_cast<std::uint32_t>(known_type - image_types + 1), size};
  bytes_ = size[0] * size[1] * size[2] * size_of(CL_IMAGE_ELEMENT_SIZE);
}

void memory_object::set_pitches(std::size_t row, std::size_t slice) {
  image_->row_pitch = image_->dimensions > 1 ? row : 0;
  image_->slice_pitch = image_->dimensions > 2 ? slice : 0;
}

owned<cl_mem> memory_object::create_buffer(const native_context& context, std::size_t bytes) {
  return create(fmt::format("create a cl_mem of {} bytes", bytes), context.cl.clReleaseMemObject,
                context.cl.clCreateBuffer, context.handle(), CL_MEM_READ_WRITE, bytes, nullptr);
}

owned<cl_mem> memory_object::create_image(const native_context& context,
                                          const backend::image_shape& shape) {
  cl_image_desc description{};
  description.image_type = image_types[shape.dimensions - 1];
  description.image_width = shape.size[0];
  description.image_height = shape.size[1];
  description.image_depth = shape.size[2];
  return create("create an OpenCL image", context.cl.clReleaseMemObject, context.cl.clCreateImage,
                context.handle(), CL_MEM_READ_WRITE, &formats[shape.format], &description, nullptr);
}

backend::handle memory_object::part_handle(std::size_t offset, std::size_t size) {
  if (image_ || size == bytes_) return to_handle(whole_.get());
  const std::scoped_lock lock(mutex_);
  owned<cl_mem>& part = parts_[{offset, size}];
  if (part) return to_handle(part.get());

  // OpenCL makes no sub-buffer of a sub-buffer.
  cl_mem parent =
      ask<cl_mem>(type_name, cl_.clGetMemObjectInfo, whole_.get(), CL_MEM_ASSOCIATED_MEMOBJECT);
  const cl_buffer_region region{
      offset + ask<std::size_t>(type_name, cl_.clGetMemObjectInfo, whole_.get(), CL_MEM_OFFSET),
      size};
  cl_int result = CL_SUCCESS;
  part = {cl_.clCreateSubBuffer(parent != nullptr ? parent : whole_.get(), 0,
                                CL_BUFFER_CREATE_TYPE_REGION, &region, &result),
          {cl_.clReleaseMemObject}};
  if (!part)
    throw describe(result, error_kind::invalid,
                   fmt::format("make a cl_mem for a sub-buffer at byte {}", region.origin));
  return to_handle(part.get());
}

cl_int memory_object::enqueue_read(cl_command_queue queue, void* to, std::size_t offset,
                                   std::size_t size) const {
  if (image_)
    return cl_.clEnqueueReadImage(queue, whole_.get(), CL_FALSE, origin, image_->size.data(),
                                  image_->row_pitch, image_->slice_pitch, to, 0, nullptr, nullptr);
  return cl_.clEnqueueReadBuffer(queue, whole_.get(), CL_FALSE, offset, size, to, 0, nullptr,
                                 nullptr);
}

cl_int memory_object::enqueue_write(cl_command_queue queue, const void* from, std::size_t offset,
                                    std::size_t size) const {
  if (image_)
    return cl_.clEnqueueWriteImage(queue, whole_.get(), CL_FALSE, origin, image_->size.data(),
                                   image_->row_pitch, image_->slice_pitch, from, 0, nullptr,
                                   nullptr);
  return cl_.clEnqueueWriteBuffer(queue, whole_.get(), CL_FALSE, offset, size, from, 0, nullptr,
                                  nullptr);
}

}  // namespace spoke::opencl
