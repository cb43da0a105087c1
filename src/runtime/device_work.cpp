#include "runtime/device_work.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "backend/interop.hpp"
#include "backend/row_transfers.hpp"

namespace spoke::runtime {
namespace {

// Goes through a region's bytes in order.
class cursor {
 public:
  explicit cursor(const region& bytes) : region_(bytes), address_(bytes.first) {}

  std::byte* address() const { return address_ + done_; }
  std::size_t left_in_row() const { return region_.layout.row_bytes - done_; }

  // How many pieces of this size, which fits in the row, lie at equal steps from here on.
  struct run {
    std::size_t pieces;
    std::size_t pitch;
  };
  run run_of(std::size_t bytes) const {
    const byte_layout& layout = region_.layout;
    if (bytes != layout.row_bytes) return {left_in_row() / bytes, bytes};
    if (layout.rows == 1) return {layout.planes - row_, layout.plane_pitch};
    return {layout.rows - row_ % layout.rows, layout.row_pitch};
  }

  // By pieces of one run.
  void advance(std::size_t bytes) {
    row_ += (done_ + bytes) / region_.layout.row_bytes;
    done_ = (done_ + bytes) % region_.layout.row_bytes;
    address_ = region_.first + region_.layout.row_offset(row_);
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
    // The usual copy has one row on each side, and is spared the cursors' divisions.
    const std::size_t total = work.from.layout.bytes();
    if (total == 0) return;
    if (total == work.from.layout.row_bytes && total <= work.to.layout.row_bytes)
      return copy(work.to.first, work.from.first, {total, 1, 0, 0});
    cursor to(work.to);
    cursor from(work.from);
    for (std::size_t left = total; left != 0;) {
      const std::size_t bytes = std::min(to.left_in_row(), from.left_in_row());
      const cursor::run written = to.run_of(bytes);
      const cursor::run read = from.run_of(bytes);
      const std::size_t rows = std::min(written.pieces, read.pieces);
      copy(to.address(), from.address(), {bytes, rows, written.pitch, read.pitch});
      to.advance(bytes * rows);
      from.advance(bytes * rows);
      left -= bytes * rows;
    }
  }

  void operator()(const fill_work& work) const {
    const std::size_t bytes = work.to.layout.row_bytes;
    cursor to(work.to);
    for (std::size_t left = work.to.layout.bytes(); left != 0;) {
      const auto [rows, pitch] = to.run_of(bytes);
      fill(to.address(), work.pattern, {bytes, rows, pitch, 0});
      to.advance(bytes * rows);
      left -= bytes * rows;
    }
  }

  void copy(std::byte* to, const std::byte* from, const backend::row_shape& shape) const {
    if (backend::row_transfers* at_once = to != from ? for_rows(shape) : nullptr)
      if (note(at_once->copy_rows(to, from, shape))) return;
    for (std::size_t row = 0; row < shape.rows; ++row) {
      std::byte* const written = to + row * shape.to_pitch;
      const std::byte* const read = from + row * shape.from_pitch;
      if (written != read) last = stream.copy(written, read, shape.row_bytes);
    }
  }

  void fill(std::byte* to, std::span<const std::byte> pattern,
            const backend::row_shape& shape) const {
    if (backend::row_transfers* at_once = for_rows(shape))
      if (note(at_once->fill_rows(to, pattern, shape))) return;
    for (std::size_t row = 0; row < shape.rows; ++row)
      last = stream.fill(to + row * shape.to_pitch, pattern, shape.row_bytes / pattern.size());
  }

  backend::row_transfers* for_rows(const backend::row_shape& shape) const {
    return shape.rows > 1 ? dynamic_cast<backend::row_transfers*>(&stream) : nullptr;
  }

  bool note(std::optional<backend::ticket> given) const {
    if (given) last = *given;
    return given.has_value();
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
