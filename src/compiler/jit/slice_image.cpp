#include "compiler/jit/slice_image.hpp"

#include <list>
#include <mutex>
#include <vector>

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "support/error.hpp"

namespace spoke {
namespace {

// Reading a smaller image again costs less than copying a kernel out of it.
constexpr std::size_t min_sliced_bytes = 64 << 10;

// Of bitcode, beside the image that was used last.
constexpr std::size_t max_kept_bytes = 8 << 20;

[[noreturn]] void refuse_unreadable(llvm::Error problem) {
  fail(error_kind::build, "its embedded code cannot be read ({}). Rebuild the program",
       llvm::toString(std::move(problem)));
}

// Declares a global in the slice when a copy first names it, and defines it later.
class slicer final : public llvm::ValueMaterializer {
 public:
  explicit slicer(llvm::Module& whole) : whole_(whole), slice_("slice", whole.getContext()) {
    slice_.setTargetTriple(whole.getTargetTriple());
    slice_.setDataLayout(whole.getDataLayout());
  }

  const llvm::Module& take(llvm::ArrayRef<std::string> symbols) {
    for (const std::string& symbol : symbols)
      if (const llvm::GlobalValue* root = whole_.getNamedValue(symbol)) map(*root);
    for (const llvm::NamedMDNode& list : whole_.named_metadata())
      for (const llvm::MDNode* node : list.operands())
        slice_.getOrInsertNamedMetadata(list.getName())->addOperand(map(*node));
    while (!undefined_.empty()) {
      llvm::GlobalObject* original = undefined_.pop_back_val();
      if (auto* function = llvm::dyn_cast<llvm::Function>(original))
        define(*function);
      else
        define(*llvm::cast<llvm::GlobalVariable>(original));
    }
    return slice_;
  }

  llvm::Value* materialize(llvm::Value* value) override {
    if (auto* function = llvm::dyn_cast<llvm::Function>(value)) {
      llvm::Function* copy =
          llvm::Function::Create(function->getFunctionType(), function->getLinkage(),
                                 function->getAddressSpace(), function->getName(), &slice_);
      copy->copyAttributesFrom(function);
      if (!function->isDeclaration()) undefined_.push_back(function);
      return copy;
    }
    auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value);
    if (variable == nullptr) return nullptr;
    auto* copy = new llvm::GlobalVariable(
        slice_, variable->getValueType(), variable->isConstant(), variable->getLinkage(), nullptr,
        variable->getName(), nullptr, variable->getThreadLocalMode(), variable->getAddressSpace());
    copy->copyAttributesFrom(variable);
    undefined_.push_back(variable);
    return copy;
  }

 private:
  llvm::Constant* map(const llvm::Constant& original) {
    return llvm::MapValue(&original, copies_, llvm::RF_None, nullptr, this);
  }
  llvm::MDNode* map(const llvm::MDNode& original) {
    return llvm::MapMetadata(&original, copies_, llvm::RF_None, nullptr, this);
  }

  void define(llvm::Function& original) {
    if (llvm::Error problem = original.materialize()) refuse_unreadable(std::move(problem));
    auto* copy = llvm::cast<llvm::Function>(map(original));
    for (auto [from, to] : llvm::zip(original.args(), copy->args())) {
      to.setName(from.getName());
      copies_[&from] = &to;
    }
    llvm::SmallVector<llvm::ReturnInst*> returns;
    llvm::CloneFunctionInto(copy, &original, copies_, llvm::CloneFunctionChangeType::ClonedModule,
                            returns, "", nullptr, nullptr, this);
  }

  void define(const llvm::GlobalVariable& original) {
    auto* copy = llvm::cast<llvm::GlobalVariable>(map(original));
    if (original.hasInitializer()) copy->setInitializer(map(*original.getInitializer()));
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attached;
    original.getAllMetadata(attached);
    for (const auto& [kind, node] : attached) copy->addMetadata(kind, *map(*node));
  }

  llvm::Module& whole_;
  llvm::Module slice_;
  llvm::ValueToValueMapTy copies_;
  llvm::SmallVector<llvm::GlobalObject*> undefined_;
};

// The linker takes these without being asked, or knows them under two names.
bool has_special_globals(const llvm::Module& image) {
  return !image.alias_empty() || !image.ifunc_empty() ||
         llvm::any_of(image.globals(), [](auto& each) { return each.hasAppendingLinkage(); });
}

struct read_image {
  explicit read_image(std::string_view image) : bitcode(image) {}

  std::string bitcode;  // a copy, because its library may be unloaded
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module = read_lazily(bitcode, context);
  bool can_be_sliced = !has_special_globals(*module);
};

void drop_least_recent(std::list<read_image>& images) {
  std::size_t total = 0;
  images.remove_if([&](const read_image& each) {
    total += each.bitcode.size();
    return total > max_kept_bytes;
  });
}

}  // namespace

std::optional<std::string> slice_image(std::string_view image,
                                       llvm::ArrayRef<std::string> symbols) {
  if (image.size() < min_sliced_bytes) return std::nullopt;
  struct store {
    std::mutex mutex;              // never held at a fork, which waits for compilations
    std::list<read_image> images;  // the most recently used first
  };
  static store& kept = *new store;  // LLVM may be gone before it at exit
  const std::lock_guard lock(kept.mutex);

  // Held apart, so that an image is forgotten if reading it fails halfway.
  std::list<read_image> used;
  const auto known = std::ranges::find(kept.images, image, &read_image::bitcode);
  if (known != kept.images.end())
    used.splice(used.end(), kept.images, known);
  else
    used.emplace_back(image);
  std::optional<std::string> slice;
  if (used.front().can_be_sliced) slice = bitcode_of(slicer(*used.front().module).take(symbols));
  drop_least_recent(kept.images);
  kept.images.splice(kept.images.begin(), used);
  return slice;
}

std::unique_ptr<llvm::Module> read_lazily(std::string_view image, llvm::LLVMContext& context) {
  auto module = llvm::getLazyBitcodeModule({image, "image"}, context);
  if (!module) refuse_unreadable(module.takeError());
  return std::move(*module);
}

std::string bitcode_of(const llvm::Module& module) {
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(module);
  writer.writeStrtab();
  return {bytes.begin(), bytes.end()};
}

}  // namespace spoke
