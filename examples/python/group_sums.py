"""Builds one OpenCL C kernel for every device, and runs it up to the largest work-group size."""

import sys

import numpy as np

import spoke

SOURCE = """
kernel void group_sums(global const int* values, global int* sums, local int* partial) {
  const size_t item = get_local_id(0);
  partial[item] = values[get_global_id(0)];
  for (size_t count = get_local_size(0); count > 1; count = (count + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < count / 2) partial[item] += partial[item + (count + 1) / 2];
  }
  if (item == 0) sums[get_group_id(0)] = partial[0];
}
"""
GROUPS = 16


def is_right(queue: spoke.SyclQueue, kernel: spoke.program.SyclKernel, size: int) -> bool:
    values = np.arange(GROUPS * size, dtype=np.int32) % 1000
    on_device = spoke.memory.MemoryUSMDevice(values.nbytes, queue=queue)
    on_device.copy_from_host(values)
    sums = spoke.memory.MemoryUSMDevice(4 * GROUPS, queue=queue)
    partial = spoke.WorkGroupMemory("i4", size)
    queue.submit(kernel, [on_device, sums, partial], [values.size], [size])
    expected = values.reshape(GROUPS, size).sum(axis=1)
    return np.array_equal(sums.copy_to_host().view(np.int32), expected)


def main() -> int:
    results = []
    for device in spoke.get_devices():
        queue = spoke.SyclQueue(device)
        program = spoke.program.create_program_from_source(queue, SOURCE)
        kernel = program.get_sycl_kernel("group_sums")
        for size in 32, device.max_work_group_size:
            results.append(is_right(queue, kernel, size))
            verdict = "right" if results[-1] else "WRONG"
            print(f"{device.filter_string:<18} groups of {size:<5} {verdict}  {device.name}")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
