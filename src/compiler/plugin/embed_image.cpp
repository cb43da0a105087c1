#include "compiler/plugin/embed_image.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <sycl/abi/image.hpp>

#include "compiler/ir/sanitizers.hpp"
#include "support/link_request.hpp"

namespace spoke::plugin {
namespace {

// Users' constructors have priorities from 101 on.
constexpr int registration_priority = 100;

// Nothing that only numbers the host's code stays, so that editing it tends to keep the cache warm.
void name_symbols(llvm::Module& device, const device_code& code) {
  for (llvm::GlobalVariable& variable : device.globals())
    if (!variable.getName().starts_with("_Z") &&
        !variable.getName().starts_with(constant_symbol_prefix))
      variable.setName("");
  for (const auto [index, each] : llvm::enumerate(code.kernels)) {
    each.device_entry->setName("spoke_kernel_" + llvm::Twine(index));
    each.device_entry->setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  for (const exported_function& each : code.exports) {
    llvm::Function* function = each.device_entry;
    if (function == nullptr) continue;
    if (function->getName() != each.symbol) {
      llvm::ValueToValueMapTy copies;
      function = llvm::CloneFunction(function, copies);
      // A kernel that kept the host's code may have brought its own function of that name.
      if (llvm::Function* namesake = device.getFunction(each.symbol)) {
        if (namesake->isDeclaration()) namesake->replaceAllUsesWith(function);
        namesake->setName("spoke.host." + each.symbol);
      }
      function->setName(each.symbol);
    }
    function->setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
}

// Without -g, clang's locations belong to a unit that emits nothing and is not listed here.
void keep_debug_info_if_asked(const llvm::Module& host, llvm::Module& device) {
  if (host.debug_compile_units().empty()) {
    llvm::StripDebugInfo(device);
    return;
  }
  for (const char* flag : {"Dwarf Version", "Debug Info Version"})
    if (llvm::Metadata* value = host.getModuleFlag(flag))
      device.addModuleFlag(llvm::Module::Warning, flag, value);
}

llvm::SmallVector<char, 0> bitcode_of(const llvm::Module& device) {
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(device);
  writer.writeStrtab();
  return bytes;
}

// Builds the constants of the image. Each list of fields follows a struct of the ABI.
class image_writer {
 public:
  explicit image_writer(llvm::Module& host) : host_(host), builder_(host.getContext()) {}

  llvm::GlobalVariable* variable(llvm::Constant* value, const char* name) {
    return new llvm::GlobalVariable(host_, value->getType(), /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, value, name);
  }

  // An array of the fields that `describe` gives for each element.
  template <typename Element, typename Describe>
  llvm::GlobalVariable* table(const char* name, const std::vector<Element>& elements,
                              Describe describe) {
    llvm::SmallVector<llvm::Constant*> rows;
    for (const Element& each : elements) rows.push_back(record(describe(each)));
    llvm::Type* row_type = rows.empty() ? builder_.getInt8Ty() : rows[0]->getType();
    return variable(llvm::ConstantArray::get(llvm::ArrayType::get(row_type, rows.size()), rows),
                    name);
  }

  llvm::GlobalVariable* descriptors(const device_code& code, llvm::Constant* image) {
    return table("spoke.kernels", code.kernels, [&](const kernel& each) {
      return fields{image,
                    text(each.device_entry->getName(), "spoke.symbol"),
                    text(each.source_name, "spoke.source_name"),
                    builder_.getInt32(each.closure_size),
                    builder_.getInt32(each.closure_alignment),
                    builder_.getInt32(each.required_sub_group_size),
                    llvm::ConstantDataArray::get(host_.getContext(), each.required_local_size)};
    });
  }

  llvm::Constant* contents(const device_code& code, llvm::Constant* descriptors,
                           llvm::ArrayRef<std::uint8_t> bytes) {
    const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(bytes);
    const std::array<std::uint64_t, 2> hash_words{hash.low64, hash.high64};
    llvm::GlobalVariable* bitcode =
        variable(llvm::ConstantDataArray::get(host_.getContext(), bytes), "spoke.bitcode");
    bitcode->setAlignment(llvm::Align(16));
    return record(
        {builder_.getInt32(abi::image_format_version), builder_.getInt32(code.kernels.size()),
         descriptors, bitcode, builder_.getInt64(bytes.size()),
         llvm::ConstantDataArray::get(host_.getContext(), hash_words),
         table("spoke.details", code.kernels, [&](const kernel& each) { return details(each); }),
         table("spoke.imports", code.imports,
               [&](const std::string& each) { return fields{text(each), host_address_of(each)}; }),
         table("spoke.exports", code.exports,
               [&](const exported_function& each) { return details(each); }),
         table("spoke.constants", code.constants,
               [&](const specialization_constant& each) {
                 return fields{each.id, builder_.getInt64(each.size)};
               }),
         builder_.getInt64(code.exports.size())});
  }

 private:
  using fields = llvm::SmallVector<llvm::Constant*>;

  static llvm::Constant* record(const fields& values) {
    return llvm::ConstantStruct::getAnon(values);
  }

  llvm::Constant* null() { return llvm::ConstantPointerNull::get(builder_.getPtrTy()); }

  llvm::Constant* text(llvm::StringRef characters, const char* name = "spoke.text") {
    return builder_.CreateGlobalString(characters, name, 0, &host_);
  }

  // What only device branches name need not exist on the host.
  llvm::Constant* host_address_of(llvm::StringRef symbol) {
    if (llvm::GlobalValue* known = host_.getNamedValue(symbol)) return known;
    return llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                                  llvm::GlobalValue::ExternalWeakLinkage, symbol, host_);
  }

  llvm::Constant* positions(const std::vector<std::uint32_t>& list) {
    if (list.empty()) return null();
    return variable(llvm::ConstantDataArray::get(host_.getContext(), list), "spoke.positions");
  }

  llvm::Constant* needs_of(const device_root& root) {
    const requirements& needs = root.needs;
    return record({builder_.getInt64(needs.aspects), builder_.getInt32(needs.imports.size()),
                   builder_.getInt32(needs.constants.size()), positions(needs.imports),
                   positions(needs.constants)});
  }

  fields details(const kernel& each) {
    return {each.name_tag,
            text(each.attributes),
            needs_of(each),
            builder_.getInt32(each.required_dimensions),
            builder_.getInt8(each.launch_dimensions),
            builder_.getInt8(each.launch_kind)};
  }

  fields details(const exported_function& each) {
    return {text(each.symbol), host_address_of(each.symbol),
            each.violation.empty() ? null() : text(each.violation), needs_of(each)};
  }

  llvm::Module& host_;
  llvm::IRBuilder<> builder_;
};

llvm::Function* new_caller_of(const char* callee, const char* name, llvm::GlobalVariable& image) {
  llvm::Module& host = *image.getParent();
  llvm::IRBuilder<> builder(host.getContext());
  llvm::Function* caller =
      llvm::Function::createWithDefaultAttr(llvm::FunctionType::get(builder.getVoidTy(), false),
                                            llvm::GlobalValue::InternalLinkage, 0, name, &host);
  builder.SetInsertPoint(llvm::BasicBlock::Create(host.getContext(), "", caller));
  builder.CreateCall(host.getOrInsertFunction(callee, builder.getVoidTy(), builder.getPtrTy()),
                     &image);
  builder.CreateRetVoid();
  return caller;
}

}  // namespace

llvm::GlobalVariable& embed_image(llvm::Module& host, llvm::Module& device,
                                  const device_code& code) {
  name_symbols(device, code);
  keep_debug_info_if_asked(host, device);
  if (llvm::any_of(
          host, [](auto& each) { return each.hasFnAttribute(llvm::Attribute::SanitizeAddress); }))
    device.addModuleFlag(llvm::Module::Max, address_sanitizer_flag, 1);
  const auto bytes = bitcode_of(device);

  // The image and its descriptors point at each other, so the image gets its value last.
  llvm::IRBuilder<> builder(host.getContext());
  image_writer writer(host);
  llvm::GlobalVariable* image = writer.variable(builder.getInt8(0), "spoke.image");
  llvm::GlobalVariable* table = writer.descriptors(code, image);
  image->replaceInitializer(writer.contents(
      code, table, {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}));

  for (const auto [index, each] : llvm::enumerate(code.kernels)) {
    each.marker->replaceAllUsesWith(builder.CreateConstInBoundsGEP1_64(
        table->getValueType()->getArrayElementType(), table, index));
    each.marker->eraseFromParent();
  }
  llvm::appendToGlobalCtors(host, new_caller_of("__spoke_register_image", "spoke.load", *image),
                            registration_priority);
  llvm::appendToGlobalDtors(host, new_caller_of("__spoke_unregister_image", "spoke.unload", *image),
                            registration_priority);
  return *table;
}

}  // namespace spoke::plugin
