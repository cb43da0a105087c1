// Runs ordinary C++ in a kernel and on the host, and compares the two.
#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstring>
#include <functional>
#include <numeric>
#include <optional>
#include <string_view>
#include <tuple>
#include <variant>

#include <sycl/sycl.hpp>

namespace {

constexpr int primes[] = {2, 3, 5, 7};

int twice(int x) { return 2 * x; }

template <typename Function>
int call(Function function, int x) {
  return function(x);
}

struct shape {
  virtual ~shape() = default;
  virtual int corners() const { return 0; }
  int sides[4] = {1, 2, 3, 4};
};

struct square final : shape {
  int corners() const override { return 4; }
};

int containers(int x) {
  static const int squares[] = {0, 1, 4, 9};
  std::array<int, 4> values{};
  std::iota(values.begin(), values.end(), x);
  std::reverse(values.begin(), values.end());
  std::swap(values[0], values.at(x % 4));
  std::array<int, 4> copy{};
  std::memcpy(copy.data(), values.data(), sizeof(int) * (x % 4));
  const auto [low, high] = std::minmax(primes[x % 4], squares[x % 4]);
  return std::accumulate(copy.begin(), copy.end(), high - low) + std::clamp(x, 3, 9) +
         (copy == values) + std::bitset<8>(x).test(x % 3) +
         static_cast<int>(std::string_view("kernel").substr(x % 3).find('n'));
}

int alternatives(int x) {
  std::variant<int, float> either = x;
  if (x % 2 == 0) either = 2.5F;
  const std::optional<int> maybe = x > 4 ? std::optional(x) : std::nullopt;
  return std::visit([](auto value) { return static_cast<int>(value * 2); }, either) +
         (maybe ? maybe.value() : -1);
}

int calls(int x) {
  const square tile;
  return call(twice, x) + std::invoke(&twice, x) + std::apply(twice, std::tuple(x)) +
         tile.corners() + tile.sides[x % 4];
}

int numbers(int x) {
  assert(x >= 0);
  const std::complex<float> z(static_cast<float>(x), 1);
  return static_cast<int>(std::lround(std::abs(z * z / std::sqrt(z)) + std::exp(x % 3)));
}

int everything(int x) { return containers(x) + 3 * alternatives(x) + 5 * calls(x) + numbers(x); }

}  // namespace

int main() {
  constexpr int count = 37;
  int results[count];
  {
    sycl::buffer<int> buffer(results, count);
    sycl::queue().submit([&](sycl::handler& group) {
      const sycl::accessor out(buffer, group, sycl::write_only);
      group.parallel_for(count, [=](sycl::id<1> i) { out[i] = everything(static_cast<int>(i)); });
    });
  }
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += results[i] != everything(i);
  std::printf("%d of %d wrong\n", wrong, count);
  return wrong;
}
