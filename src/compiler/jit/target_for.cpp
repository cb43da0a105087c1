#include "compiler/cpu/target.hpp"
#include "compiler/jit/target.hpp"
#include "compiler/nvptx/target.hpp"
#include "compiler/spirv/target.hpp"
#include "support/error.hpp"

namespace spoke {

const target& target_for(code_format format) {
  if (format == code_format::cpu_shared_object) return cpu_target();
  if (format == code_format::ptx || format == code_format::opencl_ptx) return nvptx_target();
  if (format == code_format::spirv) return spirv_target();
  fail(error_kind::build, "this build of Spoke has no target for code format {}",
       static_cast<int>(format));
}

}  // namespace spoke
