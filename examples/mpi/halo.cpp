// Heat spreads over a plate that is cut into strips, one for each MPI rank. A rank keeps its strip
// on a device of its own choice, and trades edge rows with its neighbours before each step.
//
//   spoke++ -O2 halo.cpp $(pkg-config --cflags --libs mpi) -o halo
//   mpirun -n 2 ./halo
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <memory>
#include <new>
#include <stdexcept>
#include <vector>

#include <sycl/sycl.hpp>

#include <mpi.h>

namespace {

constexpr int plate_rows = 251;
constexpr int columns = 256;
constexpr int steps = 100;

// Row 0 and row plate_rows + 1 are the cold rim, and so are the first and last columns.
float first_heat(int row, int column) {
  const bool is_rim = row == 0 || row > plate_rows || column == 0 || column == columns - 1;
  return is_rim ? 0 : static_cast<float>((row * row + 3 * column) % 101);
}

float next_heat(const float* cell) {
  return 0.2f * (cell[0] + cell[-1] + cell[1] + cell[-columns] + cell[columns]);
}

// The ranks on one machine take turns at the devices of the default device's platform. On the CPU
// they all get the same device, and Spoke divides its cores among them.
sycl::device choose_device() {
  MPI_Comm machine = MPI_COMM_NULL;
  int local_rank = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank);
  MPI_Comm_free(&machine);
  const std::vector<sycl::device> devices = sycl::device().get_platform().get_devices();
  return devices[local_rank % devices.size()];
}

auto allocate_rows(int rows, sycl::usm::alloc kind, const sycl::queue& queue) {
  const auto release = [queue](float* memory) { sycl::free(memory, queue); };
  std::unique_ptr<float[], decltype(release)> memory(
      sycl::malloc<float>(rows * columns, queue, kind), release);
  if (!memory) throw std::bad_alloc();
  return memory;
}

// Rows 1 to `rows` are the rank's own, and the two around them are its halo.
struct strip {
  int first_row, rows;  // first_row is the upper halo's, in the plate
  int above, below;     // ranks
};

strip strip_of(int rank, int ranks) {
  const int first = plate_rows * rank / ranks, end = plate_rows * (rank + 1) / ranks;
  return {first, end - first, rank > 0 ? rank - 1 : MPI_PROC_NULL,
          rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
}

// The rows pass through two rows of host USM, which any MPI can read and a GPU copies at full
// speed.
void pass_row(sycl::queue& queue, float* staging, const float* edge, int to, float* halo,
              int from) {
  queue.copy(edge, staging, columns).wait_and_throw();
  MPI_Sendrecv(staging, columns, MPI_FLOAT, to, 0, staging + columns, columns, MPI_FLOAT, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (from != MPI_PROC_NULL) queue.copy(staging + columns, halo, columns);
}

std::vector<float> first_rows(int first, int count) {
  std::vector<float> heat(count * columns);
  for (int i = 0; i < count * columns; ++i) heat[i] = first_heat(first + i / columns, i % columns);
  return heat;
}

std::vector<float> simulate(sycl::queue& queue, const strip& own) {
  std::vector<float> heat = first_rows(own.first_row, own.rows + 2);
  const auto one = allocate_rows(own.rows + 2, sycl::usm::alloc::device, queue);
  const auto other = allocate_rows(own.rows + 2, sycl::usm::alloc::device, queue);
  const auto staging = allocate_rows(2, sycl::usm::alloc::host, queue);
  float *now = one.get(), *next = other.get();
  queue.copy(heat.data(), now, heat.size());
  queue.copy(heat.data(), next, heat.size());
  for (int step = 0; step < steps; ++step) {
    float* const last = now + own.rows * columns;
    pass_row(queue, staging.get(), now + columns, own.above, last + columns, own.below);
    pass_row(queue, staging.get(), last, own.below, now, own.above);
    queue.parallel_for(sycl::range<2>(own.rows, columns - 2), [=](sycl::id<2> inner) {
      const std::size_t cell = (inner[0] + 1) * columns + inner[1] + 1;
      next[cell] = next_heat(now + cell);
    });
    std::swap(now, next);
  }
  queue.copy(now, heat.data(), heat.size()).wait_and_throw();
  return heat;
}

// Against the whole plate, computed in one piece on the host.
float largest_error(const std::vector<float>& heat, const strip& own) {
  std::vector<float> now = first_rows(0, plate_rows + 2), next = now;
  for (int step = 0; step < steps; ++step) {
    for (int row = 1; row <= plate_rows; ++row)
      for (int cell = row * columns + 1; cell < (row + 1) * columns - 1; ++cell)
        next[cell] = next_heat(&now[cell]);
    now.swap(next);
  }
  float error = 0;
  for (int cell = columns; cell < (own.rows + 1) * columns; ++cell) {
    const float difference = std::fabs(heat[cell] - now[own.first_row * columns + cell]);
    error = std::isnan(difference) ? INFINITY : std::max(error, difference);
  }
  return error;
}

bool run() {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > plate_rows) throw std::length_error("there are more ranks than rows");
  const sycl::device device = choose_device();
  sycl::queue queue(device, sycl::property::queue::in_order());
  const strip own = strip_of(rank, ranks);
  float error = largest_error(simulate(queue, own), own);
  std::printf("Rank %d of %d had %d rows on %s, with %u compute units\n", rank, ranks, own.rows,
              device.get_info<sycl::info::device::name>().c_str(),
              device.get_info<sycl::info::device::max_compute_units>());
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) std::printf("The largest error after %d steps is %g\n", steps, error);
  return error < 1e-3f;
}

}  // namespace

int main(int argc, char** argv) {
  // Spoke has threads of its own, which never call MPI.
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  bool is_right = false;
  try {
    is_right = run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "halo: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return is_right ? 0 : 1;
}
