#include "source/building.hpp"

namespace test {

source_bundle building::source_of(language kind, const std::string& code,
                                  const syclex::include_files& files) const {
  if (kind == language::spirv)
    return syclex::create_kernel_bundle_from_source(queue.get_context(), kind, bytes_of(code));
  return syclex::create_kernel_bundle_from_source(queue.get_context(), kind, code,
                                                  syclex::properties{files});
}

executable building::build(language kind, const std::string& code, const std::string& options,
                           const syclex::include_files& files,
                           const syclex::registered_names& names) {
  return syclex::build(
      source_of(kind, code, files), {device},
      syclex::properties{syclex::build_options{options}, syclex::save_log{&log}, names});
}

void building::submit(const std::function<void(sycl::handler&)>& group) {
  queue.submit(group).wait_and_throw();
}

int building::answer_of(const executable& bundle) {
  int* const result = shared<int>(1, -1);
  run(bundle.ext_oneapi_get_kernel("answer"), sycl::range(1), result);
  return *result;
}

}  // namespace test
