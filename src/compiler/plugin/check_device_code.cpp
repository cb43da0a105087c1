#include "compiler/plugin/check_device_code.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include "compiler/plugin/find_violations.hpp"
#include "compiler/plugin/resolve_calls.hpp"
#include "compiler/plugin/symbols.hpp"

namespace spoke::plugin {
namespace {

// A place in a function, whether or not that function has since been inlined.
struct frame {
  llvm::StringRef symbol;
  const llvm::DILocation* location;

  bool is_users() const { return !is_library_symbol(symbol); }
};

class reporter {
 public:
  explicit reporter(const llvm::Module& device) {
    for (const llvm::Function& function : device)
      symbols_[function.getSubprogram()] = function.getName();
  }

  std::string describe(const violation& found) const {
    const frame blamed = blame(frames_of(found));
    return (blamed.location ? line_of(*blamed.location) + ": " : "") + found.message;
  }

  void report(const kernel& culprit, const violation& found) {
    const std::vector<frame> frames = frames_of(found);
    const frame blamed = blame(frames);
    // One statement, such as a throw, may break several rules.
    if (!reported_.insert(blamed.location ? line_of(*blamed.location) : found.message).second)
      return;

    std::string message = found.message;
    for (std::size_t i = 0; i + 1 < frames.size(); ++i) {
      const frame& caller = frames[i + 1];
      if (!caller.is_users()) continue;
      message += "\n  in '" + readable_name(frames[i].symbol) + "'";
      if (caller.location) message += ", called at " + line_of(*caller.location);
    }
    message += "\n  in the kernel '" + culprit.source_name + "'";
    report_error(*culprit.host_entry, blamed.location, message);
  }

 private:
  static frame blame(const std::vector<frame>& frames) {
    const auto users = llvm::find_if(frames, [](const frame& each) { return each.is_users(); });
    return users == frames.end() ? frames.front() : *users;
  }

  // Innermost first.
  std::vector<frame> frames_of(const violation& found) const {
    std::vector<frame> frames;
    for (const llvm::Instruction* link : llvm::reverse(found.chain)) {
      const llvm::DILocation* location = link->getDebugLoc().get();
      if (location == nullptr) frames.push_back({link->getFunction()->getName(), nullptr});
      for (; location != nullptr; location = location->getInlinedAt())
        frames.push_back({symbols_.lookup(location->getScope()->getSubprogram()), location});
    }
    return frames;
  }

  llvm::DenseMap<const llvm::DISubprogram*, llvm::StringRef> symbols_;
  llvm::StringSet<> reported_;
};

std::vector<violation> remaining_violations(const device_root& root,
                                            llvm::DenseSet<const llvm::Function*>& sound) {
  std::vector<violation> violations = find_violations(*root.device_entry, sound);
  // What the inliner adds has no line, and follows from a violation that has one.
  const auto has_line = [](const violation& found) { return bool(found.chain[0]->getDebugLoc()); };
  if (llvm::any_of(violations, has_line)) std::erase_if(violations, std::not_fn(has_line));
  return violations;
}

}  // namespace

void check_device_code(llvm::Module& device, device_code& code,
                       llvm::FunctionAnalysisManager& analyses) {
  llvm::DenseSet<const llvm::Function*> sound;
  std::vector<device_root*> suspects = code.roots();
  std::erase_if(suspects, [&](const device_root* root) {
    return find_violations(*root->device_entry, sound).empty();
  });
  if (suspects.empty()) return;

  for (const device_root* suspect : suspects) resolve_calls(*suspect->device_entry, analyses);
  clear_virtual_tables(device);
  reporter errors(device);
  for (const kernel& each : code.kernels)
    for (const violation& found : remaining_violations(each, sound)) errors.report(each, found);
  for (exported_function& each : code.exports) {
    const std::vector<violation> violations = remaining_violations(each, sound);
    if (violations.empty()) continue;
    each.violation = errors.describe(violations.front());
    each.device_entry = nullptr;
  }
}

}  // namespace spoke::plugin
