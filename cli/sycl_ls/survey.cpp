#include "survey.hpp"

#include <algorithm>
#include <cstdio>
#include <optional>

#include <sycl/platform.hpp>

#include "check.hpp"
#include "support/error.hpp"

namespace spoke::sycl_ls {
namespace {

// Drivers compile slowly the first time.
constexpr int check_limit_factor = 5;

answer count_devices() { return {true, std::to_string(sycl::device::get_devices().size())}; }

class surveyor {
 public:
  explicit surveyor(const options& wanted) : wanted_(wanted) {}

  answer run() {
    if (!wanted_.explain && !wanted_.check)
      if (const std::optional<answer> done = report(wanted_.time_limit)) return *done;
    // Drivers that work alone can still clash, as those with their own LLVM do.
    for (const bool after_others : {false, true}) {
      for (std::size_t number = 0; number < drivers_; ++number) probe(number, after_others);
      if (const std::optional<answer> done = report(wanted_.time_limit * drivers_)) return *done;
    }
    fail(error_kind::runtime,
         "each driver starts, but listing their devices {}. Try one backend at a time, with "
         "ONEAPI_DEVICE_SELECTOR.",
         last_mishap_);
  }

 private:
  void probe(std::size_t number, bool after_others) {
    if (is_broken_[number]) return;
    const child_result result = run_in_child(wanted_.time_limit, [&] {
      for (std::size_t other = after_others ? number : 0; other < drivers_; ++other)
        if (other != number) abi::skip_driver(other, abi::skip_reason::not_wanted, "");
      return count_devices();
    });
    if (result.how == ending::answered) return;
    is_broken_[number] = true;
    const std::string cause =
        fmt::format("starting the driver{} {}", after_others ? " after those before it" : "",
                    result.reply.text);
    abi::skip_driver(
        number,
        result.how == ending::crashed ? abi::skip_reason::crashed : abi::skip_reason::timed_out,
        cause.c_str());
  }

  // Nothing if the child did not answer.
  std::optional<answer> ask(std::chrono::seconds limit, const std::function<answer()>& work) {
    const child_result result = run_in_child(limit, work);
    if (result.how == ending::answered) return result.reply;
    last_mishap_ = result.reply.text;
    return std::nullopt;
  }

  answer check(std::size_t index) const {
    child_result result = run_in_child(wanted_.time_limit * check_limit_factor, [&] {
      return answer{true, check_device(sycl::device::get_devices().at(index))};
    });
    if (result.how != ending::answered) result.reply.text.insert(0, "running a kernel ");
    return result.reply;
  }

  std::optional<answer> report(std::chrono::seconds limit) {
    std::vector<answer> checks;
    if (wanted_.check) {
      const std::optional<answer> count = ask(limit, count_devices);
      if (!count) return std::nullopt;
      if (count->success) checks.resize(std::stoul(count->text));
      for (std::size_t i = 0; i < checks.size(); ++i) checks[i] = check(i);
    }
    std::optional<answer> done = ask(limit, [&] { return describe(checks); });
    // To explain a broken driver is a success, but programs will not get past it.
    const bool may_be_broken = wanted_.explain && !wanted_.check;
    if (done && (!std::ranges::all_of(checks, &answer::success) ||
                 (!may_be_broken && std::ranges::count(is_broken_, true) != 0)))
      done->success = false;
    return done;
  }

  answer describe(const std::vector<answer>& checks) const {
    answer reply;
    try {
      const std::vector<listed_device> devices = listed_devices(checks);
      reply.text = wanted_.json ? as_json(devices) : as_text(devices, wanted_);
      std::fputs(notices(wanted_).c_str(), stderr);
      static_cast<void>(sycl::device());  // throws if there is none, and says why
      reply.success = true;
    } catch (const std::exception& failure) {
      std::fprintf(stderr, "sycl-ls: %s\n", failure.what());
    }
    return reply;
  }

  const options& wanted_;
  const std::size_t drivers_ = abi::count_drivers();
  std::vector<bool> is_broken_ = std::vector<bool>(drivers_);
  std::string last_mishap_;
};

}  // namespace

answer survey(const options& wanted) { return surveyor(wanted).run(); }

}  // namespace spoke::sycl_ls
