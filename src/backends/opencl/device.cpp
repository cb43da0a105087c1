#include "backends/opencl/device.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "backends/nvidia/gpu.hpp"
#include "backends/spirv/device_limits.hpp"
#include "support/arithmetic.hpp"

namespace spoke::opencl {
namespace {

// From cl_ext_float_atomics, which older headers lack.
constexpr cl_device_info single_atomic_capabilities = 0x4231;
constexpr cl_bitfield global_and_local_atomic_add = (1U << 1U) | (1U << 17U);

[[noreturn]] void refuse(std::string cause, std::string remedy) {
  throw backend::unavailable(backend::outcome::unusable, std::move(cause), std::move(remedy));
}

// The highest "<prefix>major.minor" in the text; {0, 0} if there is none.
std::pair<int, int> version_after(std::string_view prefix, std::string_view text) {
  std::pair<int, int> highest;
  const char* end = text.data() + text.size();
  for (std::size_t at = text.find(prefix); at != text.npos; at = text.find(prefix, at + 1)) {
    std::pair<int, int> found;
    const char* dot = std::from_chars(text.data() + at + prefix.size(), end, found.first).ptr;
    if (dot != end && *dot == '.') std::from_chars(dot + 1, end, found.second);
    highest = std::max(highest, found);
  }
  return highest;
}

void require_basics(const device_query& query) {
  if (query.get<cl_bool>(CL_DEVICE_AVAILABLE) == CL_FALSE)
    refuse("its driver reports it as not available",
           "Check that you may use it, and that no other program holds it.");
  if (query.get<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE)
    refuse("its driver has no compiler", "Install the driver's compiler, if it has one.");
  if (const auto bits = query.get<cl_uint>(CL_DEVICE_ADDRESS_BITS); bits != 64)
    refuse(fmt::format("its pointers have {} bits, and the host's have 64", bits),
           "Use the driver's 64-bit mode, if it has one.");
  if (query.get<cl_bool>(CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE)
    refuse("it is big-endian, unlike the host", "Use another device.");
}

spirv_features spirv_features_of(const device_query& query, int opencl_major) {
  spirv_features has;
  has.fp16 = query.has_extension("cl_khr_fp16");
  has.fp64 = query.has_extension("cl_khr_fp64");
  has.atomic64 = query.has_extension("cl_khr_int64_base_atomics") &&
                 query.has_extension("cl_khr_int64_extended_atomics");
  has.float_atomic_add = query.has_extension("cl_ext_float_atomics") &&
                         query.has_bits(single_atomic_capabilities, global_and_local_atomic_add);
  // OpenCL 3.0 made optional what 2.0 required.
  has.system_scope = opencl_major == 2 || query.has_bits(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
                                                         CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
  has.generic_addresses =
      opencl_major == 2 || (query.get<cl_bool>(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT) != 0 &&
                            query.get<std::size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) != 0);
  return has;
}

spirv::driver_limits limits_of(const device_query& query, bool is_pocl) {
  spirv::driver_limits limits;
  limits.max_group_size = query.get<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const std::vector<std::size_t> by_axis = query.sizes(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  std::copy_n(by_axis.begin(), std::min<std::size_t>(by_axis.size(), 3),
              limits.max_local_size.begin());
  if (!is_pocl && query.has_extension("cl_intel_subgroups") &&
      query.has_extension("cl_intel_required_subgroup_size"))
    limits.sub_group_sizes = query.sizes(CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  // PoCL reports the least that OpenCL allows, but on a CPU its arguments are in ordinary memory.
  limits.parameter_bytes = is_pocl && query.has_bits(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU)
                               ? 32768
                               : query.get<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE);
  limits.local_memory_bytes = query.get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  return limits;
}

}  // namespace

device::device(const icd::platform& driver, const icd::device& found, const device* parent)
    : driver_(driver), id_(found.id), parent_(parent) {
  const device_query query(driver, id_);
  require_basics(query);
  describe_hardware(query);
  info_.uuid = found.uuid;

  // NVIDIA's platform is "OpenCL 3.0 CUDA 12.8.51".
  const auto [cuda_major, cuda_minor] = version_after(" CUDA ", driver.version);
  if (cuda_major != 0 && query.has_extension("cl_nv_device_attribute_query"))
    describe_for_ptx(query, cuda_major * 1000 + cuda_minor * 10);
  else
    describe_for_spirv(query);
  memory_ = choose_memory(query, takes_ptx());
  describe_memory(query, memory_, info_);
}

void device::describe_hardware(const device_query& query) {
  using enum backend::device_type;
  info_.type = query.has_bits(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU)   ? gpu
               : query.has_bits(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU) ? cpu
                                                                    : accelerator;
  info_.name = query.text(CL_DEVICE_NAME);
  info_.vendor = query.text(CL_DEVICE_VENDOR);
  info_.version = query.text(CL_DEVICE_VERSION);
  info_.driver_version = query.text(CL_DRIVER_VERSION);
  info_.vendor_id = query.get<cl_uint>(CL_DEVICE_VENDOR_ID);
  info_.compute_units = std::max(query.get<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
  info_.clock_mhz = query.get<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  if (const auto floats = query.get<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT); floats > 1)
    info_.vector_bytes = floats * sizeof(float);
  info_.global_memory_bytes = query.get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  info_.max_allocation_bytes = query.get<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info_.cache_bytes = query.get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  info_.cache_line_bytes = query.get<cl_uint>(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
  info_.error_correction = query.get<cl_bool>(CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0;
  info_.timer_nanoseconds = query.get<std::size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
  info_.extensions = query.text(CL_DEVICE_EXTENSIONS);
  info_.profile = query.text(CL_DEVICE_PROFILE);
  info_.runs_native_kernels =
      query.has_bits(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL);
  info_.prefers_user_sync = query.get<cl_bool>(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC) != 0;
}

void device::describe_for_spirv(const device_query& query) {
  const auto [spirv_major, spirv_minor] =
      version_after("SPIR-V_", query.text(CL_DEVICE_IL_VERSION));
  if (spirv_major == 0)
    refuse("its driver takes no SPIR-V (cl_khr_il_program)",
           is_pocl() ? "Install a PoCL that was built with SPIR-V, such as conda-forge's pocl 7.1. "
                       "The native_cpu backend needs no driver to use this machine's CPU."
                     : "Update the driver to one that takes SPIR-V.");
  const int opencl_major = version_after("OpenCL ", info_.version).first;
  if (opencl_major < 2)
    refuse(fmt::format("it is an '{}' device, and Spoke needs OpenCL 2.0", info_.version),
           "Update the driver.");

  // PoCL 7.1 gives wrong results when it recomputes values after a barrier, and has no build option
  // to stop it.
  if (is_pocl()) setenv("POCL_PREGION_VALUE_REMAT", "0", 0);

  target_.format_version = spirv_major * 10 + std::min(spirv_minor, 9);
  target_.identity = fmt::format("{}; {}; {}", driver_.name, driver_.version, info_.driver_version);
  target_.spirv = spirv_features_of(query, opencl_major);
  spirv::describe(limits_of(query, is_pocl()), info_, target_);
  info_.float_denormals = query.has_bits(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM);
  info_.rounds_float_division =
      query.has_bits(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
}

// PTX can do all that the GPU can, whatever extensions the driver lists.
void device::describe_for_ptx(const device_query& query, int cuda_version) {
  const nvidia::driver_version version{cuda_version};
  if (version.number < nvidia::oldest_driver.number)
    refuse(fmt::format("its driver supports {}, and Spoke needs {}", version.text(),
                       nvidia::oldest_driver.text()),
           "Update the driver to 470 or later.");
  const auto major = query.get<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
  const auto minor = query.get<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  if (major < nvidia::oldest_major_capability)
    refuse(fmt::format("it has compute capability {}.{}, and Spoke needs {}.0", major, minor,
                       nvidia::oldest_major_capability),
           "Use a Volta or later GPU.");

  target_ = nvidia::target_of(code_format::opencl_ptx, major, minor, version,
                              nvidia::find_math_library());
  nvidia::describe_groups(info_);
  info_.max_closure_bytes = less_or_zero(query.get<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE),
                                         nvidia::reserved_parameter_bytes);
  // The driver keeps a little for itself, and collectives take `ptx_collective_bytes`.
  constexpr std::uint64_t reserved_local_bytes = 1024;
  info_.local_memory_bytes =
      less_or_zero(query.get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE), reserved_local_bytes);
}

}  // namespace spoke::opencl
