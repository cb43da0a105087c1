// Copies and fills of many rows in one command.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "backend/stream.hpp"

namespace spoke::backend {

// At least two rows, and none is empty. A pitch is in bytes, and no less than `row_bytes`.
struct row_shape {
  std::size_t row_bytes;
  std::size_t rows;
  std::size_t to_pitch;
  std::size_t from_pitch;  // ignored by a fill
};

// Mixed into a `stream`, under the rules of its `copy` and `fill`. A call that gives no ticket has
// enqueued nothing, and leaves the caller to go row by row.
class row_transfers {
 public:
  virtual std::optional<ticket> copy_rows(void* to, const void* from, const row_shape& shape) = 0;
  virtual std::optional<ticket> fill_rows(void* to, std::span<const std::byte> pattern,
                                          const row_shape& shape) = 0;

 protected:
  ~row_transfers() = default;
};

}  // namespace spoke::backend
