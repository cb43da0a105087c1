// What the SYCL and CUDA programs share: sizes, timing, checking, and the dialogue with bench/run.
//
// A program stays alive for a whole run, so that bench/run can alternate between programs from one
// sample to the next. It first prints its device and its benchmarks, then answers line by line:
//
//   NAME     ->  ready                     after setting up and warming up
//   SECONDS  ->  the median time of a run  among as many runs as fit in that time
//   check    ->  ok, or what went wrong
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace bench {

enum class scale { small, cpu, gpu };
inline scale chosen_scale = scale::small;

inline int pick(int small, int cpu, int gpu) {
  return chosen_scale == scale::small ? small : chosen_scale == scale::cpu ? cpu : gpu;
}

// A fixed pseudo-random function of both arguments.
inline std::uint32_t noise(std::size_t index, std::uint64_t seed) {
  std::uint64_t x = (index + (seed << 40)) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 29)) * 0xbf58476d1ce4e5b9;
  return static_cast<std::uint32_t>(x >> 32);
}

// From `low` up to `high`; integers never reach it.
template <typename T>
std::vector<T> random_values(std::size_t count, std::uint64_t seed, double low = 0,
                             double high = 1) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = static_cast<T>(low + (high - low) * 0x1p-32 * noise(i, seed));
  return values;
}

// `run` submits `operations` operations and waits for them.
template <typename Run>
void measure(Run run, int operations = 1) {
  run();
  run();
  std::cout << "ready" << '\n' << std::flush;
  for (std::string request; std::getline(std::cin, request) && request != "check";) {
    const double budget = std::stod(request);
    std::vector<double> times;
    double spent = 0;
    while (times.empty() || spent < budget) {
      const auto start = std::chrono::steady_clock::now();
      run();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      times.push_back(taken.count());
      spent += taken.count();
    }
    std::sort(times.begin(), times.end());
    std::cout << times[times.size() / 2] / operations << '\n' << std::flush;
  }
}

struct tolerance {
  double error = 0;                  // relative, or absolute for values below 1
  std::size_t samples = SIZE_MAX;    // for results that are costly to work out again
  double share_that_may_differ = 0;  // for chaotic results, which one rounding can change
};

// Throws unless `actual[i]` is `expected(i)`.
template <typename T, typename Expected>
void check(const std::vector<T>& actual, Expected expected, tolerance allowed = {}) {
  const std::size_t count = actual.size();
  const std::size_t samples = std::min(count, allowed.samples);
  std::size_t wrong = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::size_t i = samples == count ? sample
                          : sample < 2     ? sample * (count - 1)
                                           : noise(sample, 99) % count;
    const auto want = static_cast<double>(expected(i));
    if (std::abs(actual[i] - want) <= allowed.error * std::max(1.0, std::abs(want))) continue;
    if (static_cast<double>(++wrong) <= allowed.share_that_may_differ * samples) continue;
    std::ostringstream message;
    message.precision(12);
    message << "element " << i << " is " << static_cast<double>(actual[i]) << " and should be "
            << want;
    throw std::runtime_error(message.str());
  }
}

using benchmarks = std::vector<std::pair<std::string, void (*)()>>;

inline int serve(int argc, char** argv, const std::string& device,
                 const std::vector<benchmarks>& groups) {
  const std::string size = argc == 2 ? argv[1] : "";
  if (size != "small" && size != "cpu" && size != "gpu") {
    std::cerr << "This program is driven by bench/run, and takes small, cpu or gpu.\n";
    return 2;
  }
  chosen_scale = size == "small" ? scale::small : size == "cpu" ? scale::cpu : scale::gpu;

  benchmarks all;
  for (const benchmarks& group : groups) all.insert(all.end(), group.begin(), group.end());
  std::cout << device << '\n';
  for (const auto& entry : all) std::cout << entry.first << ' ';
  std::cout << '\n' << std::flush;

  for (std::string name; std::getline(std::cin, name);) {
    std::string verdict = "ok";
    try {
      const auto found = std::find_if(all.begin(), all.end(),
                                      [&](const auto& entry) { return entry.first == name; });
      if (found == all.end()) throw std::runtime_error("there is no such benchmark");
      found->second();
    } catch (const std::exception& failure) {
      verdict = std::string("failed: ") + failure.what();
      std::replace(verdict.begin(), verdict.end(), '\n', ' ');
    }
    std::cout << verdict << '\n' << std::flush;
  }
  return 0;
}

}  // namespace bench
