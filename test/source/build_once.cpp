// build_once opencl|sycl SOURCE OPTIONS HEADER: builds and runs the kernel "answer" on the CPU,
// with HEADER as the file given.h. Prints its result, and whether any compiler was needed.
#include <link.h>
#include <sys/resource.h>

#include <sycl/sycl.hpp>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;

bool has_run_a_child() {
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return children.ru_minflt != 0;
}

bool has_loaded_llvm() {
  const auto is_llvm = [](dl_phdr_info* library, std::size_t, void*) {
    return std::strstr(library->dlpi_name, "LLVM") != nullptr ? 1 : 0;
  };
  return dl_iterate_phdr(is_llvm, nullptr) != 0;
}

int answer(const std::vector<std::string>& arguments) {
  sycl::queue queue;
  const auto source = syclex::create_kernel_bundle_from_source(
      queue.get_context(),
      arguments.at(0) == "sycl" ? syclex::source_language::sycl : syclex::source_language::opencl,
      arguments.at(1), syclex::properties{syclex::include_files{"given.h", arguments.at(3)}});
  const sycl::kernel kernel =
      syclex::build(source, syclex::properties{syclex::build_options{arguments.at(2)}})
          .ext_oneapi_get_kernel("answer");
  sycl::buffer<int> result(1);
  queue.submit([&](sycl::handler& commands) {
    commands.set_args(sycl::accessor(result, commands));
    commands.single_task(kernel);
  });
  return sycl::host_accessor(result)[0];
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const int result = answer({argv + 1, argv + argc});
    std::printf("%d %s\n", result, has_run_a_child() || has_loaded_llvm() ? "miss" : "hit");
  } catch (const std::exception& error) {
    std::puts(error.what());
  }
}
