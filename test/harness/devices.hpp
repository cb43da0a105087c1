// Runs a test on every device present:
//
//   using memset_test = test::on_every_device;
//   TEST_P(memset_test, writes_only_the_bytes_asked_for) { queue.memset(...); }
//   SPOKE_TEST_ON_EVERY_DEVICE(memset_test);
#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

namespace test {

// Throws if there are none.
inline std::vector<sycl::device> devices() {
  std::vector<sycl::device> found = sycl::device::get_devices();
  if (found.empty()) throw std::runtime_error("there is no device to test");
  return found;
}

inline void rethrow_first(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
}

class on_every_device : public testing::TestWithParam<sycl::device> {
 protected:
  // Skips the rest of the test. An aspect is the only reason for a skip.
  void require(sycl::aspect aspect) const {
    if (device.has(aspect)) return;
    [&] {
      GTEST_SKIP() << "the device lacks aspect::"
                   << sycl::detail::aspect_names[static_cast<int>(aspect)];
    }();
    // GoogleTest takes this for a result that is already recorded.
    throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
  }

  // Shared memory that lives as long as the test.
  template <typename T>
  T* shared(std::size_t count, const T& value = T{}) {
    require(sycl::aspect::usm_shared_allocations);
    T* memory = sycl::malloc_shared<T>(count == 0 ? 1 : count, queue);
    if (memory == nullptr) throw std::bad_alloc();
    allocations_.push_back(static_cast<void*>(memory));
    std::uninitialized_fill_n(memory, count, value);
    return memory;
  }

  void TearDown() override {
    queue.wait_and_throw();
    for (void* memory : allocations_) sycl::free(memory, queue);
  }

  sycl::device device = GetParam();
  sycl::queue queue{device, rethrow_first};

 private:
  std::vector<void*> allocations_;
};

inline std::string label_of(const testing::TestParamInfo<sycl::device>& info) {
  return sycl::detail::backend_names[static_cast<int>(info.param.get_backend())] +
         std::to_string(info.index);
}

}  // namespace test

#define SPOKE_TEST_ON_EVERY_DEVICE(suite) \
  INSTANTIATE_TEST_SUITE_P(on, suite, testing::ValuesIn(test::devices()), test::label_of)
