#include "backends/opencl/nvidia_fills.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace spoke::opencl {
namespace {

constexpr std::size_t fills_by_driver = 256;
constexpr std::size_t group_size = 256;
constexpr std::size_t max_groups = 4096;

constexpr const char* source = R"(
kernel void fill(ulong first, ulong end, ulong word) {
  for (ulong at = (first & -8) + 8 * get_global_id(0); at < end; at += 8 * get_global_size(0))
    if (at >= first && at + 8 <= end)
      *(global ulong*)at = word;
    else
      for (ulong byte = max(at, first); byte < min(at + 8, end); ++byte)
        *(global uchar*)byte = word >> byte % 8 * 8;
})";

}  // namespace

void nvidia_fills::build() {
  const cl_icd_dispatch& cl = context_.cl;
  const char* text = source;
  const owned<cl_program> program(
      cl.clCreateProgramWithSource(context_.handle(), 1, &text, nullptr, nullptr),
      {cl.clReleaseProgram});
  if (!program || cl.clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr) != CL_SUCCESS)
    return;
  note_build();
  kernel_ = {cl.clCreateKernel(program.get(), "fill", nullptr), {cl.clReleaseKernel}};
}

bool nvidia_fills::enqueue(cl_command_queue queue, void* to, std::span<const std::byte> pattern,
                           std::size_t bytes) {
  std::array<std::byte, sizeof(cl_ulong)> word{};
  if (pattern.size() > word.size()) return false;
  for (std::size_t at = 0; at < word.size(); ++at) word[at] = pattern[at % pattern.size()];

  const std::scoped_lock lock(mutex_);
  if (++fills_ == fills_by_driver && !compilers_may_be_gone()) build();
  if (!kernel_) return false;
  const auto first = reinterpret_cast<cl_ulong>(to);
  const std::array arguments = {first, first + bytes, std::bit_cast<cl_ulong>(word)};
  for (cl_uint index = 0; index < arguments.size(); ++index)
    if (context_.cl.clSetKernelArg(kernel_.get(), index, sizeof(cl_ulong), &arguments[index]) !=
        CL_SUCCESS)
      return false;
  const std::size_t items = std::min(bytes / word.size() / group_size + 1, max_groups) * group_size;
  return context_.cl.clEnqueueNDRangeKernel(queue, kernel_.get(), 1, nullptr, &items, &group_size,
                                            0, nullptr, nullptr) == CL_SUCCESS;
}

}  // namespace spoke::opencl
