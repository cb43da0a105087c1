#include "runtime/sources/sycl_code.hpp"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tuple>

#include <sycl/abi/free_functions.hpp>

#include "runtime/kernels/digest.hpp"
#include "runtime/kernels/linkage.hpp"
#include "runtime/sources/run_compiler.hpp"
#include "support/error.hpp"
#include "support/library_loader.hpp"
#include "support/shared_library.hpp"

namespace spoke::runtime {
namespace {

namespace fs = std::filesystem;

fs::path prefix() { return own_directory().parent_path(); }

std::string find_driver() {
  const fs::path driver = prefix() / "bin/spoke++";
  if (access(driver.c_str(), X_OK) != 0)
    fail(error_kind::build,
         "SYCL source is compiled by {}, which is missing. Install all of Spoke, and clang 22.",
         driver.string());
  return driver;
}

// A sum, because a folder lists its files in any order.
std::uint64_t state_of_headers() {
  std::uint64_t sum = 0;
  std::error_code failure;
  for (fs::recursive_directory_iterator next(prefix() / "include/sycl", failure), end;
       !failure && next != end; next.increment(failure))
    if (struct stat status{}; stat(next->path().c_str(), &status) == 0 && S_ISREG(status.st_mode))
      sum += digest_of(fmt::format("{} {} {}.{}", next->path().filename().string(), status.st_size,
                                   status.st_mtim.tv_sec, status.st_mtim.tv_nsec))[0];
  return sum;
}

cache_key key_of_toolchain() {
  cache_key key("SYCL");
  for (const char* part :
       {"bin/spoke++", "lib/spoke/libspoke-front-end.so", "lib/spoke/libspoke-pass.so"})
    key.add_program(prefix() / part);
  key.add(std::to_string(state_of_headers()));
  return key;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text)
    literal += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
  return literal + "\"";
}

// A registered name is an expression, as if written at the end of the source.
std::string epilogue_for(abi::list<abi::text> registered_names) {
  std::string text = "\n\n#include <sycl/detail/list_free_functions.hpp>\n";
  std::size_t count = 0;
  for (const abi::text name : registered_names)
    text += fmt::format(
        "static const ::sycl::detail::listed_name __spoke_name_{0}({1},\n"
        "#line {0} \"registered_names\"\n{2}\n);\n",
        ++count, string_literal(view_of(name)), view_of(name));
  return text;
}

class sycl_code final : public linked_code {
 public:
  // Each is a copy of its own, so that bundles share no variables.
  explicit sycl_code(const build_product& library) : library_(load(library.code), dlclose) {
    log = library.log;
    const auto* const* first = static_cast<const abi::listed_function* const*>(
        dlsym(library_.get(), "__spoke_listed_functions"));
    std::vector<const abi::listed_function*> listed;
    for (const auto* each = first != nullptr ? *first : nullptr; each != nullptr; each = each->next)
      listed.insert(listed.begin(), each);

    for (const abi::listed_function* each : listed) {
      if (each->registered_name != nullptr) {
        aliases.emplace_back(each->registered_name, kernel_named_by(*each, listed));
      } else {
        require_linked(*each->entry, *program_of(*each->entry));
        kernels.push_back(signature_of_function(*each->entry, each->parameters));
      }
    }
    // Contexts know a device_global by its address, which a later library must not be given.
    for (const kernel_signature& each : kernels)
      if (!program_of(*each.entry)->variables.empty()) std::ignore = library_.release();
  }

 private:
  static void* load(std::string_view code) {
    library_loader loader;
    void* const library = loader.load(code, {});
    if (library == nullptr)
      fail(
          error_kind::build,
          "cannot load what spoke++ made of the SYCL source: {}. If the system forbids running it, "
          "set TMPDIR to a folder from which programs may run.",
          loader.reason());
    return library;
  }

  static const char* kernel_named_by(const abi::listed_function& name,
                                     const std::vector<const abi::listed_function*>& listed) {
    for (const abi::listed_function* each : listed)
      if (each->registered_name == nullptr && each->address == name.address)
        return each->entry->source_name;
    fail(error_kind::build,
         "the registered name '{}' is not a kernel. Mark its function with "
         "SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((nd_range_kernel<1>)), or with single_task_kernel.",
         name.registered_name);
  }

  std::unique_ptr<void, int (*)(void*)> library_;
};

build_product link_afresh(std::span<const std::string_view> objects) {
  std::vector<std::string> command{find_driver(), "-shared", "-Wl,--no-undefined,-Bsymbolic"};
  const workspace place;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const fs::path file = place.folder() / fmt::format("source{}.o", i + 1);
    workspace::write(file, objects[i]);
    command.push_back(file);
  }
  return run_in(place, std::move(command), place.folder(), "cannot link the SYCL source");
}

}  // namespace

build_product compile_sycl(const source_text& source, const build_options& options,
                           abi::list<abi::text> registered_names) {
  const compiler_job job{find_driver,
                         {"-O2", "-fPIC", "-D__SPOKE_RUN_TIME_SOURCE__", "-fno-crash-diagnostics"},
                         epilogue_for(registered_names)};
  return compile_source(source, options, job, key_of_toolchain());
}

std::unique_ptr<linked_code> link_sycl(std::span<const std::string_view> objects) {
  cache_key key("SYCL library");
  for (const std::string_view object : objects) key.add(object);
  return std::make_unique<sycl_code>(
      find_or_make(key, [&] { return fresh_product{link_afresh(objects)}; }));
}

}  // namespace spoke::runtime
