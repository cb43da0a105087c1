// Watches the launches of one piece of code, and gives those that it can a specialised variant.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/kernels/kernel_loader.hpp"
#include "runtime/kernels/launch_arguments.hpp"

namespace spoke::runtime {

enum class specialization_mode : std::uint8_t { off, when_hot, eager };

// From SPOKE_SPECIALIZE. Throws if that is wrong.
specialization_mode specialization_setting();

// Thread-safe. A launch that has a variant takes no lock here.
class specializer : public std::enable_shared_from_this<specializer> {
 public:
  static constexpr std::size_t max_compiled = 4;  // in one process
  static constexpr std::size_t max_recalled = 8;  // from earlier ones

  specializer(std::shared_ptr<kernel_loader> loader, portable_request general,
              const loaded_code& code, specialization_mode mode);

  // May change the launch's `code` and `successor`.
  void improve(backend::launch& work, const launch_arguments& arguments) {
    const double items = static_cast<double>(work.global_size[0] * work.global_size[1]) *
                         static_cast<double>(work.global_size[2]);
    if (items >= fewest_items_) choose(work, arguments, items);
  }

 private:
  struct variant {
    launch_facts facts;
    std::atomic<backend::kernel*> code = nullptr;  // null until it is ready, or if it failed
    std::unique_ptr<backend::kernel> owned;
  };

  // The launches that no variant has suited since the last was added.
  struct streak {
    launch_facts common;
    std::chrono::steady_clock::time_point start;
    std::uint64_t launches = 0;
    double work = 0;
  };

  void choose(backend::launch& work, const launch_arguments& arguments, double items);
  variant* find(const launch_facts& given) const;
  variant* recall(const launch_facts& given);
  variant* observe(const launch_facts& given, double items);
  bool is_hot(const streak& unserved) const;
  void fix_local_shapes(const launch_facts& given);
  variant& add(const launch_facts& facts);
  portable_request request_for(const launch_facts& facts) const;
  void compile_now(variant& target);
  bool install(variant& target, loaded_code loaded) const;
  void remember(const launch_facts& facts) const;
  std::vector<launch_facts> remembered() const;

  std::shared_ptr<kernel_loader> loader_;
  portable_request general_;
  kernel_properties properties_;  // of the general code
  std::uint64_t max_group_size_;
  bool is_eager_;
  double hot_work_;
  double fewest_items_;

  std::array<std::unique_ptr<variant>, max_compiled + max_recalled> variants_;
  std::atomic<std::size_t> variant_count_ = 0;
  variant local_shapes_;  // for launches that have no better one

  std::mutex observing_;  // never waited for
  std::optional<std::vector<launch_facts>> to_recall_;
  std::optional<launch_facts> common_to_all_;
  streak unserved_;
  std::size_t compiled_ = 0;
  bool wants_local_shapes_;
};

}  // namespace spoke::runtime
