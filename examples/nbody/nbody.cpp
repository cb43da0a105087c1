// A ball of stars collapses under its own gravity, on the default device.
//
//   nbody [bodies [steps]]
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <random>
#include <stdexcept>
#include <string>

#include <sycl/sycl.hpp>

namespace {

constexpr float time_step = 0.002f;
constexpr float softening = 0.01f;  // added to squared distances, to tame close encounters
constexpr int group_size = 128;

struct alignas(16) body {
  float x, y, z, mass;
};

struct motion {
  float vx, vy, vz;
  float ax, ay, az;
  float potential;
};

// Every body meets every other. A work-group shares each tile of them through local memory. Bodies
// without mass fill up the last tile.
void kick(sycl::queue& queue, const body* bodies, motion* motions, int count, float duration) {
  const int padded = (count + group_size - 1) / group_size * group_size;
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<body, 1> tile(sycl::range<1>(group_size), handler);
    handler.parallel_for(sycl::nd_range<1>(padded, group_size), [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0), place = item.get_local_id(0);
      const body own = bodies[sycl::min(i, count - 1)];
      float ax = 0, ay = 0, az = 0, potential = 0;
      for (int start = 0; start < count; start += group_size) {
        tile[place] = start + place < count ? bodies[start + place] : body{};
        sycl::group_barrier(item.get_group());
        for (int j = 0; j < group_size; ++j) {
          const body other = tile[j];
          const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
          const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + softening);
          const float depth = other.mass * inverse, pull = depth * inverse * inverse;
          ax += dx * pull;
          ay += dy * pull;
          az += dz * pull;
          potential -= depth;
        }
        sycl::group_barrier(item.get_group());
      }
      if (i >= count) return;
      motion& m = motions[i];
      m = {m.vx + (m.ax + ax) * duration / 2,
           m.vy + (m.ay + ay) * duration / 2,
           m.vz + (m.az + az) * duration / 2,
           ax,
           ay,
           az,
           potential + own.mass * sycl::rsqrt(softening)};
    });
  });
}

// With `kick`, this is velocity Verlet integration.
void drift(sycl::queue& queue, body* bodies, const motion* motions, int count) {
  queue.parallel_for(count, [=](sycl::id<1> i) {
    const motion m = motions[i];
    bodies[i].x += (m.vx + m.ax * time_step / 2) * time_step;
    bodies[i].y += (m.vy + m.ay * time_step / 2) * time_step;
    bodies[i].z += (m.vz + m.az * time_step / 2) * time_step;
  });
}

struct energy {
  double kinetic = 0, potential = 0;
};

energy energy_of(const body* bodies, const motion* motions, int count) {
  energy sum;
  for (int i = 0; i < count; ++i) {
    const motion& m = motions[i];
    sum.kinetic += 0.5 * bodies[i].mass * (m.vx * m.vx + m.vy * m.vy + m.vz * m.vz);
    sum.potential += 0.5 * bodies[i].mass * m.potential;
  }
  return sum;
}

// The root of the mean squared error of some accelerations, against double precision on the host.
double force_error(const body* bodies, const motion* motions, int count) {
  double error = 0, size = 0;
  for (int i = count - 1; i >= 0; i -= count / 64 + 1) {
    double want[3] = {};
    for (const body* other = bodies; other != bodies + count; ++other) {
      const double d[] = {other->x - bodies[i].x, other->y - bodies[i].y, other->z - bodies[i].z};
      const double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening;
      for (int k = 0; k < 3; ++k) want[k] += other->mass * d[k] / (square * std::sqrt(square));
    }
    const double got[] = {motions[i].ax, motions[i].ay, motions[i].az};
    for (int k = 0; k < 3; ++k) {
      error += (got[k] - want[k]) * (got[k] - want[k]);
      size += want[k] * want[k];
    }
  }
  return std::sqrt(error / size);
}

// At rest, spread evenly through the unit ball, with a total mass of 1.
void scatter(body* bodies, motion* motions, int count) {
  std::mt19937 random(count);
  std::uniform_real_distribution<float> coordinate(-1, 1);
  for (int i = 0; i < count;) {
    const body b{coordinate(random), coordinate(random), coordinate(random), 1.0f / count};
    if (b.x * b.x + b.y * b.y + b.z * b.z > 1) continue;
    bodies[i] = b;
    motions[i++] = {};
  }
}

int number_from(const char* text, const std::string& name, int least) {
  constexpr long most = 1 << 24;
  char* end = nullptr;
  const long value = std::strtol(text, &end, 10);
  if (*end == '\0' && value >= least && value <= most) return static_cast<int>(value);
  throw std::runtime_error("the number of " + name + " is '" + text + "', but must be from " +
                           std::to_string(least) + " to " + std::to_string(most) +
                           ". Usage: nbody [bodies [steps]]");
}

bool simulate(int argc, char** argv) {
  sycl::queue queue(sycl::property::queue::in_order{});
  const sycl::device device = queue.get_device();
  const int count = argc > 1 ? number_from(argv[1], "bodies", 2) : device.is_gpu() ? 1 << 18 : 8192;
  const int steps = argc > 2 ? number_from(argv[2], "steps", 1) : 40;
  std::printf("%d bodies, %d steps, on %s\n", count, steps,
              device.get_info<sycl::info::device::name>().c_str());

  body* const bodies = sycl::malloc_shared<body>(count, queue);
  motion* const motions = sycl::malloc_shared<motion>(count, queue);
  if (bodies == nullptr || motions == nullptr) throw std::runtime_error("out of memory");
  scatter(bodies, motions, count);

  // Neither call moves anything yet. They find the first forces, and compile both kernels.
  drift(queue, bodies, motions, count);
  kick(queue, bodies, motions, count, 0);
  queue.wait_and_throw();
  const energy before = energy_of(bodies, motions, count);

  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < steps; ++step) {
    drift(queue, bodies, motions, count);
    kick(queue, bodies, motions, count, time_step);
  }
  queue.wait_and_throw();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  // What the bodies gained in motion, they must have lost in potential, up to rounding.
  const energy after = energy_of(bodies, motions, count);
  const double released = before.potential - after.potential;
  const double forces = force_error(bodies, motions, count);
  const bool is_right = forces < 1e-3 && after.kinetic > 0 &&
                        std::abs(after.kinetic - released) < 0.01 * after.kinetic + 2e-6;
  sycl::free(bodies, queue);
  sycl::free(motions, queue);

  std::printf("%.2f billion interactions per second\n",
              1e-9 * count * count * steps / taken.count());
  std::printf("forces within %.1e of the host's; kinetic energy %.4e, potential released %.4e\n",
              forces, after.kinetic, released);
  std::puts(is_right ? "The result is correct." : "The result is WRONG.");
  return is_right;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return simulate(argc, argv) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "nbody: %s\n", failure.what());
    return EXIT_FAILURE;
  }
}
