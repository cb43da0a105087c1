// Turns OpenCL's printf into C's, which has no vectors.
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/import/builtins/builtin_call.hpp"

namespace spoke::importer {
namespace {

class print_call {
 public:
  explicit print_call(builtin_call& call) : call_(call) {}

  Value* lower(llvm::StringRef format) {
    while (!format.empty()) {
      text_ += take(format, format.find('%'));
      if (format.consume_front("%%"))
        text_ += "%%";
      else if (format.consume_front("%"))
        add_conversion(format);
    }
    arguments_.insert(arguments_.begin(), call_.CreateGlobalString(text_, "format"));
    const llvm::FunctionCallee print = call_.original.getModule()->getOrInsertFunction(
        "printf", llvm::FunctionType::get(call_.getInt32Ty(), call_.getPtrTy(), true));
    // OpenCL's gives 0 or -1.
    return call_.CreateAShr(call_.CreateCall(print, arguments_), 31);
  }

 private:
  static llvm::StringRef take(llvm::StringRef& text, std::size_t count) {
    return std::exchange(text, text.substr(count)).take_front(count);
  }

  // %[flags][width][.precision][vN][length]conversion
  void add_conversion(llvm::StringRef& format) {
    const llvm::StringRef layout = take(format, format.find_first_not_of("-+ #0123456789."));
    if (format.consume_front("v")) format = format.ltrim("0123456789");
    const llvm::StringRef length = take(format, format.find_first_not_of("hlztj"));
    const llvm::StringRef conversion = take(format, 1);
    if (conversion.find_first_of("diouxXcfFeEgGaAsp") != 0)
      call_.refuse("with the unknown conversion '%" + (layout + length + conversion).str() + "'");

    Value* given = call_.argument(++used_);
    call_.by_lanes(given->getType(), given, [&](const values& element, unsigned lane) {
      Value* promoted = promote(element[0], length, conversion.front());
      const char* new_length = promoted->getType()->isIntegerTy(64) ? "l" : "";
      text_ += ((lane == 0 ? "%" : ",%") + layout + new_length + conversion).str();
      arguments_.push_back(promoted);
      return element[0];
    });
  }

  Value* promote(Value* value, llvm::StringRef length, char conversion) {
    if (conversion == 's' || conversion == 'p') {
      if (!value->getType()->isPointerTy()) call_.refuse("with a number for '%s' or '%p'");
      return value;
    }
    call_.is_unsigned = llvm::StringRef("ouxX").contains(conversion);
    if (llvm::StringRef("fFeEgGaA").contains(conversion))
      return call_.convert(value, call_.getDoubleTy());
    const unsigned bits = length == "hh"                     ? 8
                          : length == "h"                    ? 16
                          : length.empty() || length == "hl" ? 32
                                                             : 64;
    return call_.convert(call_.convert(value, call_.getIntNTy(bits)),
                         call_.getIntNTy(std::max(bits, 32U)));
  }

  builtin_call& call_;
  std::string text_;
  values arguments_;
  unsigned used_ = 0;
};

}  // namespace

Value* lower_printf(builtin_call& call) {
  if (call.name != "printf") return nullptr;
  llvm::StringRef format;
  if (!llvm::getConstantStringInfo(call.argument(0), format))
    call.refuse("with a format that is not a constant. Use a string literal");
  return print_call(call).lower(format);
}

}  // namespace spoke::importer
