// Running code that may crash or hang.
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace spoke::sycl_ls {

struct answer {
  bool success = false;
  std::string text;
};

enum class ending { answered, crashed, timed_out };

struct child_result {
  ending how = ending::answered;
  answer reply;  // without an answer, the text says what happened, as in "crashed (...)"
};

// Calls `work` in a forked process, where standard output goes to standard error. The caller must
// not have started a driver. If `work` throws, the answer is a failure with that message.
child_result run_in_child(std::chrono::seconds limit, const std::function<answer()>& work);

}  // namespace spoke::sycl_ls
