// Changes a setting for part of a test.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace test {

// Sets an environment variable, or unsets it for null, until the end of the scope.
class setting {
 public:
  setting(const char* name, const char* value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    assign(value);
  }
  setting(const setting&) = delete;
  ~setting() { assign(old_ ? old_->c_str() : nullptr); }

 private:
  void assign(const char* value) { value != nullptr ? setenv(name_, value, 1) : unsetenv(name_); }

  const char* name_;
  std::optional<std::string> old_;
};

}  // namespace test
