#include "runtime/object.hpp"

namespace spoke::runtime {
namespace {

thread_local destruction_delay* current_delay = nullptr;

}  // namespace

void destroy(abi::object* unreferenced) noexcept {
  if (destruction_delay* delay = current_delay)
    unreferenced->next_to_destroy = std::exchange(delay->first_, unreferenced);
  else
    delete unreferenced;
}

destruction_delay::destruction_delay() noexcept : outer_(std::exchange(current_delay, this)) {}

destruction_delay::~destruction_delay() {
  current_delay = outer_;
  while (first_ != nullptr) destroy(std::exchange(first_, first_->next_to_destroy));
}

}  // namespace spoke::runtime

namespace spoke::abi {

void retain(object* shared) noexcept { runtime::ref(shared).detach(); }

void release(object* owned) noexcept { runtime::ref<object>::adopt(owned); }

const properties& properties_of(object* owner) noexcept {
  return runtime::as<runtime::object_with_properties>(owner).properties();
}

}  // namespace spoke::abi
