// Triad and dot as plain threaded loops, tuned for this machine's memory: pinned threads, huge
// pages, first touch, and whichever mix of prefetching and streaming stores proves fastest here.
#include <immintrin.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>

#include <array>
#include <chrono>
#include <cstring>
#include <functional>
#include <numeric>
#include <thread>
#include <vector>

#include "../common/problems.hpp"

namespace bench {
namespace {

#if defined(__AVX512F__)
using doubles = __m512d;
void store_past_cache(doubles* to, doubles x) {
  _mm512_stream_pd(reinterpret_cast<double*>(to), x);
}
#elif defined(__AVX__)
using doubles = __m256d;
void store_past_cache(doubles* to, doubles x) {
  _mm256_stream_pd(reinterpret_cast<double*>(to), x);
}
#else
using doubles = __m128d;
void store_past_cache(doubles* to, doubles x) { _mm_stream_pd(reinterpret_cast<double*>(to), x); }
#endif

constexpr std::size_t lanes = sizeof(doubles) / sizeof(double);
constexpr std::size_t per_line = 64 / sizeof(doubles);
constexpr std::array<std::size_t, 4> prefetch_bytes = {0, 1024, 2048, 4096};

// A thread on each CPU, which always gets the same share of a range of vectors.
class team {
 public:
  using work = std::function<void(std::size_t member, std::size_t first, std::size_t last)>;

  explicit team(std::size_t vectors) {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    const std::size_t count = CPU_COUNT(&allowed);
    pthread_barrier_init(&barrier_, nullptr, count + 1);
    for (int cpu = 0; threads_.size() < count; ++cpu) {
      if (!CPU_ISSET(cpu, &allowed)) continue;
      const auto start = [=](std::size_t member) { return vectors / 64 * member / count * 64; };
      const std::size_t member = threads_.size();
      threads_.emplace_back(&team::serve, this, cpu, member, start(member), start(member + 1));
    }
  }
  team(const team&) = delete;
  ~team() {
    work_ = nullptr;
    pthread_barrier_wait(&barrier_);
    for (std::thread& thread : threads_) thread.join();
    pthread_barrier_destroy(&barrier_);
  }

  std::size_t size() const { return threads_.size(); }

  void run(const work& each) {
    work_ = &each;
    pthread_barrier_wait(&barrier_);
    pthread_barrier_wait(&barrier_);
  }

 private:
  void serve(int cpu, std::size_t member, std::size_t first, std::size_t last) {
    cpu_set_t own;
    CPU_ZERO(&own);
    CPU_SET(cpu, &own);
    sched_setaffinity(0, sizeof own, &own);
    for (pthread_barrier_wait(&barrier_); work_ != nullptr; pthread_barrier_wait(&barrier_)) {
      (*work_)(member, first, last);
      pthread_barrier_wait(&barrier_);
    }
  }

  pthread_barrier_t barrier_{};
  const work* work_ = nullptr;
  std::vector<std::thread> threads_;
};

// `stagger` keeps arrays out of each other's cache sets.
class array {
 public:
  array(team& threads, const std::vector<double>& values, std::size_t stagger)
      : bytes_(values.size() * sizeof(double) + (2 << 20)),
        block_(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (block_ == MAP_FAILED) throw std::bad_alloc();
    madvise(block_, bytes_, MADV_HUGEPAGE);
    data_ = static_cast<doubles*>(block_) + stagger * 82 * per_line;
    threads.run([&](std::size_t, std::size_t first, std::size_t last) {
      std::memcpy(data_ + first, &values[first * lanes], (last - first) * sizeof(doubles));
    });
  }
  array(const array&) = delete;
  ~array() { munmap(block_, bytes_); }

  doubles* data() const { return data_; }

 private:
  std::size_t bytes_;
  void* block_;
  doubles* data_;
};

void prefetch(const doubles* place, std::size_t bytes) {
  if (bytes != 0) __builtin_prefetch(reinterpret_cast<const char*>(place) + bytes);
}

void measure_fastest(team& threads, const std::vector<team::work>& candidates) {
  const team::work* fastest = nullptr;
  auto shortest = std::chrono::steady_clock::duration::max();
  for (int round = 0; round < 3; ++round)
    for (const team::work& candidate : candidates) {
      const auto start = std::chrono::steady_clock::now();
      threads.run(candidate);
      const auto taken = std::chrono::steady_clock::now() - start;
      if (taken < shortest) fastest = &candidate;
      shortest = std::min(shortest, taken);
    }
  measure([&] { threads.run(*fastest); });
}

void triad() {
  const triad_problem p;
  team threads(p.n / lanes);
  const array a_array(threads, p.a, 0), b_array(threads, p.b, 1), out_array(threads, p.a, 2);
  doubles *a = a_array.data(), *b = b_array.data(), *out = out_array.data();
  std::vector<team::work> candidates;
  for (const bool streams : {false, true})
    for (const std::size_t ahead : prefetch_bytes)
      candidates.emplace_back(
          [=, scalar = p.scalar](std::size_t, std::size_t first, std::size_t last) {
            for (std::size_t line = first; line < last; line += per_line) {
              prefetch(a + line, ahead);
              prefetch(b + line, ahead);
              if (!streams) prefetch(out + line, ahead);
              for (std::size_t i = line; i < line + per_line; ++i)
                if (streams)
                  store_past_cache(out + i, a[i] + scalar * b[i]);
                else
                  out[i] = a[i] + scalar * b[i];
            }
            _mm_sfence();
          });
  measure_fastest(threads, candidates);
  const auto* results = reinterpret_cast<const double*>(out);
  p.verify({results, results + p.n});
}

void dot() {
  const dot_problem p;
  team threads(p.n / lanes);
  const array a_array(threads, p.a, 0), b_array(threads, p.b, 1);
  const doubles *a = a_array.data(), *b = b_array.data();
  std::vector<double> sums(threads.size());
  std::vector<team::work> candidates;
  candidates.reserve(prefetch_bytes.size());
  for (const std::size_t ahead : prefetch_bytes)
    candidates.emplace_back([=, &sums](std::size_t member, std::size_t first, std::size_t last) {
      constexpr std::size_t chains = 4;
      doubles partial[chains] = {};
      for (std::size_t i = first; i < last; i += chains)
        for (std::size_t chain = 0; chain < chains; ++chain) {
          if (chain % per_line == 0) {
            prefetch(a + i + chain, ahead);
            prefetch(b + i + chain, ahead);
          }
          partial[chain] += a[i + chain] * b[i + chain];
        }
      const doubles total = partial[0] + partial[1] + partial[2] + partial[3];
      sums[member] = 0;
      for (std::size_t lane = 0; lane < lanes; ++lane) sums[member] += total[lane];
    });
  measure_fastest(threads, candidates);
  p.verify({std::accumulate(sums.begin(), sums.end(), 0.0)});
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::serve(argc, argv, "a thread for each CPU",
                      {{{"triad", bench::triad}, {"dot", bench::dot}}});
}
