#include "ze_test_driver/spirv_summary.hpp"

#include <cstring>
#include <map>
#include <span>

#include <spirv/unified1/spirv.hpp>

namespace spoke::ze_test {
namespace {

using words = std::span<const std::uint32_t>;

class reader {
 public:
  void read(std::uint32_t opcode, words operands) {
    // A missing operand reads as 0, and the OpenCL driver then refuses the module.
    const auto at = [&](std::size_t index) {
      return index < operands.size() ? operands[index] : 0;
    };
    switch (opcode) {
      case spv::OpCapability:
        uses_fp64_ |= at(0) == spv::CapabilityFloat64;
        break;
      case spv::OpEntryPoint:
        if (operands.size() > 2) kernels_[at(1)].name = text_in(operands.subspan(2));
        break;
      case spv::OpExecutionMode:
        if (at(1) == spv::ExecutionModeLocalSize)
          kernels_[at(0)].required_group_size = {at(2), at(3), at(4)};
        if (at(1) == spv::ExecutionModeSubgroupSize)
          kernels_[at(0)].required_sub_group_size = at(2);
        break;
      case spv::OpTypePointer:  // a structure by value is a pointer to function storage
        if (at(1) == spv::StorageClassWorkgroup)
          kinds_[at(0)] = parameter_kind::local;
        else if (at(1) != spv::StorageClassFunction)
          kinds_[at(0)] = parameter_kind::pointer;
        break;
      case spv::OpFunction:
        current_ = kernels_.contains(at(1)) ? &kernels_[at(1)] : nullptr;
        break;
      case spv::OpFunctionParameter:
        if (current_ != nullptr) current_->parameters.push_back(kinds_[at(0)]);
        break;
      default:
        break;
    }
  }

  spirv_summary summary() const {
    spirv_summary found{{}, uses_fp64_};
    for (const auto& [id, kernel] : kernels_) found.kernels.push_back(kernel);
    return found;
  }

 private:
  static std::string text_in(words operands) {
    const auto* first = reinterpret_cast<const char*>(operands.data());
    return {first, strnlen(first, operands.size_bytes())};
  }

  std::map<std::uint32_t, entry_point> kernels_;   // by function
  std::map<std::uint32_t, parameter_kind> kinds_;  // by type
  entry_point* current_ = nullptr;
  bool uses_fp64_ = false;
};

}  // namespace

std::optional<spirv_summary> summarize(std::string_view code) {
  constexpr std::size_t header_words = 5;
  if (code.size() % 4 != 0 || code.size() / 4 < header_words) return std::nullopt;
  std::vector<std::uint32_t> all(code.size() / 4);
  std::memcpy(all.data(), code.data(), code.size());
  if (all.front() != spv::MagicNumber) return std::nullopt;

  reader state;
  for (words rest = words(all).subspan(header_words); !rest.empty();) {
    const std::size_t length = rest.front() >> spv::WordCountShift;
    if (length == 0 || length > rest.size()) return std::nullopt;
    state.read(rest.front() & spv::OpCodeMask, rest.subspan(1, length - 1));
    rest = rest.subspan(length);
  }
  return state.summary();
}

}  // namespace spoke::ze_test
