// Modules and their build logs. A native binary is its own hash, the SPIR-V's size, the SPIR-V, and
// the OpenCL driver's binary.
#include "ze_test_driver/modules.hpp"

#include <cstring>

#include "ze_test_driver/memory.hpp"

namespace spoke::ze_test {
namespace {

struct build_log : object {
  static constexpr const char* name = "build log";
  using handle_type = ze_module_build_log_handle_t;

  std::string text;
};

struct binary_header {
  std::uint64_t hash;
  std::uint64_t spirv_bytes;
};

struct code_parts {
  std::string_view spirv;
  std::string_view binary;
};

std::uint64_t hash_of(std::string_view body) {
  return std::hash<std::string_view>()(body) ^
         std::hash<std::string>()(executor_device().text(CL_DRIVER_VERSION));
}

// Empty if it is damaged, or from another OpenCL driver.
code_parts split_binary(std::string_view code) {
  binary_header header{};
  if (code.size() < sizeof header) return {};
  std::memcpy(&header, code.data(), sizeof header);
  code.remove_prefix(sizeof header);
  if (header.hash != hash_of(code) || header.spirv_bytes >= code.size()) return {};
  return {code.substr(0, header.spirv_bytes), code.substr(header.spirv_bytes)};
}

build_result build(const code_parts& code, const std::optional<spirv_summary>& summary,
                   const ze_module_desc_t& source) {
  if (!summary) return {nullptr, "the input is neither SPIR-V nor a binary of this driver"};
  if (summary->uses_fp64 && !machine().fp64)
    return {nullptr, "the module uses double precision, which this device does not have"};
  const bool rounds_division =
      source.pBuildFlags != nullptr &&
      std::strstr(source.pBuildFlags, "-ze-fp32-correctly-rounded-divide-sqrt") != nullptr;
  const unlocked scope;
  return build_program(code.binary.empty() ? code.spirv : code.binary, code.binary.empty(),
                       rounds_division);
}

ze_result_t create(ze_context_handle_t scope, ze_device_handle_t target,
                   const ze_module_desc_t* source, ze_module_handle_t* out,
                   ze_module_build_log_handle_t* log) {
  const auto parent = get<context>(scope);
  const auto place = get<device>(target);
  require(typed(source, ZE_STRUCTURE_TYPE_MODULE_DESC).inputSize != 0, ZE_RESULT_ERROR_INVALID_SIZE,
          "the module is empty");
  required(out) = nullptr;
  if (source->pConstants != nullptr && source->pConstants->numConstants != 0)
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
  const std::string_view input(reinterpret_cast<const char*>(&required(source->pInputModule)),
                               source->inputSize);
  const bool is_native = source->format == ZE_MODULE_FORMAT_NATIVE;
  const code_parts code = is_native ? split_binary(input) : code_parts{input, {}};
  const std::optional<spirv_summary> summary = summarize(code.spirv);
  const build_result built = build(code, summary, *source);
  if (log != nullptr) {
    const auto added = add<build_log>(nullptr);
    added->text = built.log;
    *log = handle_of(*added);
  }
  if (!built.program)
    return is_native ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;

  const auto added = add<code_module>(parent);
  added->outlives_children = true;
  added->target = place;
  added->spirv = code.spirv;
  added->summary = *summary;
  added->program = built.program;
  *out = handle_of(*added);
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_binary(ze_module_handle_t handle, std::size_t* size, std::uint8_t* out) {
  const auto which = get<code_module>(handle);
  const std::string body = which->spirv + binary_of(which->program.get());
  const binary_header header{hash_of(body), which->spirv.size()};
  return give_bytes(std::string(reinterpret_cast<const char*>(&header), sizeof header) + body, size,
                    out);
}

ze_result_t get_kernel_names(ze_module_handle_t handle, std::uint32_t* count, const char** out) {
  const std::vector<entry_point>& kernels = get<code_module>(handle)->summary.kernels;
  return give_list(kernels.size(), count, out,
                   [&](auto& each, auto i) { each = kernels[i].name.c_str(); });
}

// A module that imports anything does not build.
ze_result_t get_properties(ze_module_handle_t handle, ze_module_properties_t* out) {
  get<code_module>(handle);
  cleared(out, ZE_STRUCTURE_TYPE_MODULE_PROPERTIES);
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_log_text(ze_module_build_log_handle_t handle, std::size_t* size, char* out) {
  const std::string& text = get<build_log>(handle)->text;
  return give_bytes({text.c_str(), text.size() + 1}, size, out);
}

}  // namespace

SPOKE_TABLE(Module, module) {
  SPOKE_ENTRY(Module, Create, create);
  SPOKE_ENTRY(Module, Destroy, destroy<code_module>);
  SPOKE_ENTRY(Module, GetNativeBinary, get_binary);
  SPOKE_ENTRY(Module, GetKernelNames, get_kernel_names);
  SPOKE_ENTRY(Module, GetProperties, get_properties);
  return ZE_RESULT_SUCCESS;
}

SPOKE_TABLE(ModuleBuildLog, module_build_log) {
  SPOKE_ENTRY(ModuleBuildLog, Destroy, destroy<build_log>);
  SPOKE_ENTRY(ModuleBuildLog, GetString, get_log_text);
  return ZE_RESULT_SUCCESS;
}

}  // namespace spoke::ze_test
