#include "runtime/device_work.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "backend/interop.hpp"

namespace spoke::runtime {
namespace {

// Goes through a region's bytes in order.
class cursor {
 public:
  explicit cursor(const region& bytes) : region_(bytes), address_(bytes.first) {}

  std::byte* address() const { return address_ + done_; }
  std::size_t left_in_row() const { return region_.layout.row_bytes - done_; }

  void advance(std::size_t bytes) {
    done_ += bytes;
    if (left_in_row() != 0) return;
    done_ = 0;
    address_ = region_.first + region_.layout.row_offset(++row_);
  }

 private:
  const region& region_;
  std::byte* address_;
  std::size_t row_ = 0;
  std::size_t done_ = 0;
};

struct enqueuer {
  backend::stream& stream;
  backend::ticket& last;

  void operator()(std::monostate) const {}
  void operator()(const backend::launch& work) const { last = stream.run(work); }
  void operator()(indirect_launch launch) const {
    std::span<const std::byte>& closure = launch.work.closure;
    if (launch.memory != nullptr) {
      last = stream.fill(launch.memory, closure, 1);
      closure = std::as_bytes(std::span(&launch.memory, 1));
    }
    std::vector<void*> extended;
    if (!launch.variables.empty()) {
      extended.resize((closure.size() + sizeof(void*) - 1) / sizeof(void*));
      std::memcpy(static_cast<void*>(extended.data()), closure.data(), closure.size());
      extended.insert(extended.end(), launch.variables.begin(), launch.variables.end());
      closure = std::as_bytes(std::span(extended));
    }
    last = stream.run(launch.work);
  }
  void operator()(const prefetch_work& work) const {
    if (work.bytes != 0) last = stream.prefetch(work.memory, work.bytes);
  }

  void operator()(const opaque_copy_work& work) const {
    auto& native = dynamic_cast<backend::stream_interop&>(stream);
    last = work.to_host ? native.read(work.on_host, *work.memory, work.offset, work.bytes)
                        : native.write(*work.memory, work.offset, work.on_host, work.bytes);
  }

  void operator()(const copy_work& work) const {
    cursor to(work.to);
    cursor from(work.from);
    for (std::size_t left = work.from.layout.bytes(); left != 0;) {
      const std::size_t bytes = std::min(to.left_in_row(), from.left_in_row());
      if (to.address() != from.address()) last = stream.copy(to.address(), from.address(), bytes);
      to.advance(bytes);
      from.advance(bytes);
      left -= bytes;
    }
  }

  void operator()(const fill_work& work) const {
    const byte_layout& layout = work.to.layout;
    if (layout.row_bytes == 0) return;
    for (std::size_t row = 0; row < layout.rows * layout.planes; ++row)
      last = stream.fill(work.to.first + layout.row_offset(row), work.pattern,
                         layout.row_bytes / work.pattern.size());
  }
};

}  // namespace

byte_layout layout_of(const abi::box& box) {
  byte_layout layout{.row_bytes = box.range[2] * box.element_bytes,
                     .rows = box.range[1],
                     .planes = box.range[0],
                     .row_pitch = box.extent[2] * box.element_bytes,
                     .plane_pitch = box.extent[1] * box.extent[2] * box.element_bytes};
  if (layout.bytes() == 0) return {};
  if (layout.row_bytes == layout.row_pitch) layout.row_bytes *= std::exchange(layout.rows, 1);
  if (layout.row_bytes == layout.plane_pitch) layout.row_bytes *= std::exchange(layout.planes, 1);
  return layout;
}

std::size_t first_byte_of(const abi::box& box) {
  return ((box.offset[0] * box.extent[1] + box.offset[1]) * box.extent[2] + box.offset[2]) *
         box.element_bytes;
}

std::span<const std::byte>* borrowed_bytes(device_work& work) {
  if (auto* launch = std::get_if<backend::launch>(&work)) return &launch->closure;
  if (auto* launch = std::get_if<indirect_launch>(&work)) return &launch->work.closure;
  if (auto* fill = std::get_if<fill_work>(&work)) return &fill->pattern;
  return nullptr;
}

void enqueue(backend::stream& stream, const device_work& work, backend::ticket& last) {
  std::visit(enqueuer{stream, last}, work);
}

}  // namespace spoke::runtime
