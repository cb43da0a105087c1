#include "runtime/sources/imported_code.hpp"

#include <unistd.h>

#include <cstring>

#include "runtime/device_work.hpp"
#include "runtime/kernels/digest.hpp"
#include "runtime/sources/run_compiler.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"
#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace spoke::runtime {
namespace {

static_assert(static_cast<abi::parameter_kind>(parameter_kind::local_pointer) ==
              abi::parameter_kind::local_memory);
static_assert(static_cast<abi::number_kind>(number_kind::floating) ==
              abi::number_kind::floating_point);

bool is_program(const std::string& file) { return access(file.c_str(), X_OK) == 0; }

std::string find_clang() {
  const std::optional<std::string> chosen = text_setting("SPOKE_CLANG");
  std::string file(chosen ? unquote(*chosen) : SPOKE_CLANG);
  if (is_program(file)) return file;
  const std::string path = text_setting("PATH").value_or("");
  const std::string name = chosen ? file : "clang-22";
  for (const std::string_view folder : split_and_trim(path, ":"))
    if (std::string found = fmt::format("{}/{}", folder, name); is_program(found)) return found;
  fail(error_kind::build,
       "OpenCL C is compiled by clang 22, but there is no program {}{}. Install it (on Debian: apt "
       "install clang-22), or set SPOKE_CLANG to its path.",
       file, chosen ? ", which SPOKE_CLANG names" : ", and no clang-22 on PATH");
}

kernel_signature signature_of(const imported_kernel& kernel, const abi::kernel& entry) {
  kernel_signature made{.entry = &entry,
                        .parameters = {},
                        .places = {},
                        .local_bytes = kernel.local_bytes,
                        .needs_groups = kernel.needs_groups,
                        .has_header = true};
  for (const imported_parameter& each : kernel.parameters) {
    made.parameters.push_back(
        {each.name.c_str(), each.type.c_str(), static_cast<abi::parameter_kind>(each.kind),
         static_cast<abi::number_kind>(each.number), each.size, each.is_const});
    made.places.push_back({each.offset, each.alignment});
  }
  return made;
}

// As OpenCL C spells them.
std::string attributes_of(const imported_kernel& kernel) {
  std::string text;
  if (const auto& size = kernel.required_local_size; size[0] != 0)
    text = fmt::format("reqd_work_group_size({},{},{}) ", size[0], size[1], size[2]);
  if (kernel.required_sub_group_size != 0)
    text += fmt::format("intel_reqd_sub_group_size({})", kernel.required_sub_group_size);
  return std::string(trim(text));
}

// Describes the module as the compiler describes a translation unit.
class imported_code final : public linked_code {
 public:
  explicit imported_code(imported_module module) : module_(std::move(module)) {
    for (const imported_kernel& kernel : module_.kernels) {
      const auto& size = kernel.required_local_size;
      entries_.push_back({&image_.base,
                          kernel.symbol.c_str(),
                          kernel.name.c_str(),
                          kernel.closure_size,
                          kernel.closure_alignment,
                          kernel.required_sub_group_size,
                          {size[0], size[1], size[2]}});
      attributes_.push_back(attributes_of(kernel));
    }
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      abi::kernel_details& details = details_.emplace_back();
      details.attributes = attributes_[i].c_str();
      details.needs.aspects = module_.kernels[i].aspects;
      details.required_dimensions = 3;
      kernels.push_back(signature_of(module_.kernels[i], entries_[i]));
    }
    const digest hash = digest_of(module_.bitcode);
    image_.base = {2,
                   static_cast<std::uint32_t>(entries_.size()),
                   entries_.data(),
                   module_.bitcode.data(),
                   module_.bitcode.size(),
                   {hash[0], hash[1]}};
    image_.details = details_.data();
    log = module_.log;
    __spoke_register_image(&image_.base);
  }

  ~imported_code() override { __spoke_unregister_image(&image_.base); }

  void* create_variables(context& owner, abi::device& device) const override {
    if (module_.variables.empty()) return nullptr;
    std::string contents = module_.variables;
    const std::unique_ptr<backend::stream> stream = owner.native().create_stream(device.native);
    void* const memory =
        owner.usm().allocate(&device, abi::usm_kind::device, contents.size(), minimum_alignment);
    if (memory == nullptr)
      fail(error_kind::memory_allocation,
           "the program's variables take {} bytes, which '{}' cannot allocate. Free some of its "
           "memory, or use smaller variables.",
           contents.size(), device.info.name);
    for (const std::uint64_t offset : module_.variable_pointers) {
      std::uintptr_t address = 0;
      std::memcpy(&address, &contents[offset], sizeof address);
      address += reinterpret_cast<std::uintptr_t>(memory);
      std::memcpy(&contents[offset], &address, sizeof address);
    }
    stream->wait(stream->copy(memory, contents.data(), contents.size()));
    return memory;
  }

 private:
  imported_module module_;
  std::vector<abi::kernel> entries_;
  std::vector<std::string> attributes_;
  std::vector<abi::kernel_details> details_;
  abi::detailed_image image_{};
};

}  // namespace

build_product compile_opencl_c(const source_text& source, const build_options& options,
                               std::span<const std::string_view> features) {
  std::string extensions = "-cl-ext=-all";
  for (const std::string_view macro : features) extensions.append(",+").append(macro);
  // The importer optimises, once the built-ins have their bodies.
  const compiler_job job{
      find_clang,
      {"-x", "cl", "--target=spir64-unknown-unknown", "-cl-std=CL1.2", "-cl-kernel-arg-info", "-O2",
       "-Xclang", "-disable-llvm-passes", "-Xclang", extensions, "-D__OPENCL_VERSION__=300",
       "-U__IMAGE_SUPPORT__", "-fno-crash-diagnostics", "-emit-llvm"},
      "\n",
      // The extension allows USM pointers in structs, which version 1.2 does not.
      "struct kernel parameters may not contain pointers",
      "-cl-std=CL3.0"};
  return compile_source(source, options, job, cache_key("OpenCL C"));
}

std::unique_ptr<linked_code> import_code(const import_request& request) {
  const std::filesystem::path importer = own_directory() / "spoke" / importer_name;
  cache_key key("import");
  key.add_program(importer);
  for (const import_input& each : request.inputs) {
    key.add(each.format == import_format::spirv ? "SPIR-V" : "LLVM IR");
    key.add(each.code);
  }
  const build_product encoded = find_or_make(
      key, [&] { return fresh_product{{encode(import_module(importer, request)), {}}}; });
  std::optional<imported_module> module = decode_imported_module(encoded.code);
  if (!module)
    fail(error_kind::build, "{} does not belong to this libspoke.so. Reinstall Spoke.",
         importer.string());
  return std::make_unique<imported_code>(std::move(*module));
}

}  // namespace spoke::runtime
