#include "compiler/ir/math_functions.hpp"

#include <algorithm>
#include <array>

#include <llvm/IR/Instructions.h>

namespace spoke {
namespace {

constexpr auto pure_functions = std::to_array<llvm::StringRef>(
    {"acos",  "acosh",     "asin",   "asinh", "atan",   "atan2",  "atanh",     "cbrt",
     "ceil",  "copysign",  "cos",    "cosh",  "erf",    "erfc",   "exp",       "exp10",
     "exp2",  "expm1",     "fabs",   "fdim",  "floor",  "fma",    "fmax",      "fmin",
     "fmod",  "hypot",     "ilogb",  "ldexp", "lgamma", "llrint", "llround",   "log",
     "log10", "log1p",     "log2",   "logb",  "lrint",  "lround", "nearbyint", "nextafter",
     "pow",   "remainder", "rint",   "round", "scalbn", "sin",    "sinh",      "sqrt",
     "tan",   "tanh",      "tgamma", "trunc"});

constexpr auto pointer_functions =
    std::to_array<llvm::StringRef>({"frexp", "modf", "remquo", "sincos"});

std::optional<math_function> find_by_double_name(llvm::StringRef name, bool is_float) {
  if (const auto* found = std::ranges::find(pure_functions, name); found != pure_functions.end())
    return math_function{*found, is_float, true};
  if (const auto* found = std::ranges::find(pointer_functions, name);
      found != pointer_functions.end())
    return math_function{*found, is_float, false};
  return std::nullopt;
}

}  // namespace

std::optional<math_function> find_math_function(llvm::StringRef symbol) {
  if (auto found = find_by_double_name(symbol, false)) return found;
  if (symbol.consume_back("f")) return find_by_double_name(symbol, true);
  return std::nullopt;
}

std::optional<math_function> math_function_of(const llvm::CallInst& call) {
  if (!call.getType()->isFloatTy() && !call.getType()->isDoubleTy()) return std::nullopt;
  llvm::StringRef name = call.getCalledOperand()->getName();
  if (name.consume_front("llvm."))
    return find_by_double_name(name.split('.').first, call.getType()->isFloatTy());
  return find_math_function(name);
}

}  // namespace spoke
