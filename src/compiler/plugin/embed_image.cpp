#include "compiler/plugin/embed_image.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <sycl/abi/image.hpp>

namespace spoke::plugin {
namespace {

// Users' constructors have priorities from 101 on.
constexpr int registration_priority = 100;

// Nothing that only numbers the host's code stays, so that editing it tends to keep the cache warm.
void name_symbols(llvm::Module& device, std::span<const kernel> kernels) {
  for (llvm::GlobalVariable& variable : device.globals())
    if (!variable.getName().starts_with("_Z")) variable.setName("");
  for (const auto [index, each] : llvm::enumerate(kernels)) {
    each.device_entry->setName("spoke_kernel_" + llvm::Twine(index));
    each.device_entry->setLinkage(llvm::GlobalValue::ExternalLinkage);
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

llvm::GlobalVariable* new_constant(llvm::Module& host, llvm::Constant* value, const char* name) {
  return new llvm::GlobalVariable(host, value->getType(), /*isConstant=*/true,
                                  llvm::GlobalValue::PrivateLinkage, value, name);
}

llvm::Constant* descriptor_of(const kernel& described, llvm::Module& host, llvm::Constant* image) {
  llvm::IRBuilder<> builder(host.getContext());
  return llvm::ConstantStruct::getAnon(
      {image,
       builder.CreateGlobalString(described.device_entry->getName(), "spoke.symbol", 0, &host),
       builder.CreateGlobalString(described.source_name, "spoke.source_name", 0, &host),
       builder.getInt32(described.closure_size), builder.getInt32(described.closure_alignment),
       builder.getInt32(described.required_sub_group_size),
       llvm::ConstantDataArray::get(host.getContext(), described.required_local_size)});
}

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
                                  std::span<const kernel> kernels) {
  name_symbols(device, kernels);
  keep_debug_info_if_asked(host, device);
  const auto bytes = bitcode_of(device);
  const llvm::ArrayRef data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(data);
  const std::array<std::uint64_t, 2> hash_words{hash.low64, hash.high64};

  llvm::LLVMContext& context = host.getContext();
  llvm::IRBuilder<> builder(context);
  llvm::GlobalVariable* bitcode =
      new_constant(host, llvm::ConstantDataArray::get(context, data), "spoke.bitcode");
  bitcode->setAlignment(llvm::Align(16));

  // The image and its descriptors point at each other, so the image gets its value last.
  llvm::GlobalVariable* image = new_constant(host, builder.getInt8(0), "spoke.image");
  llvm::SmallVector<llvm::Constant*> descriptors;
  for (const kernel& each : kernels) descriptors.push_back(descriptor_of(each, host, image));
  llvm::Type* descriptor_type = descriptors[0]->getType();
  llvm::GlobalVariable* table = new_constant(
      host,
      llvm::ConstantArray::get(llvm::ArrayType::get(descriptor_type, kernels.size()), descriptors),
      "spoke.kernels");
  image->replaceInitializer(llvm::ConstantStruct::getAnon(
      {builder.getInt32(abi::image_format_version), builder.getInt32(kernels.size()), table,
       bitcode, builder.getInt64(bytes.size()),
       llvm::ConstantDataArray::get(context, hash_words)}));

  for (const auto [index, each] : llvm::enumerate(kernels)) {
    each.marker->replaceAllUsesWith(
        builder.CreateConstInBoundsGEP1_64(descriptor_type, table, index));
    each.marker->eraseFromParent();
  }
  llvm::appendToGlobalCtors(host, new_caller_of("__spoke_register_image", "spoke.load", *image),
                            registration_priority);
  llvm::appendToGlobalDtors(host, new_caller_of("__spoke_unregister_image", "spoke.unload", *image),
                            registration_priority);
  return *table;
}

}  // namespace spoke::plugin
