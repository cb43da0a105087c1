"""Times the package and the device that are named, and prints the seconds as JSON."""

import importlib
import sys
import time

SOURCE = "kernel void add(global int* data, int step) { data[get_global_id(0)] += step; }"
ITEMS, LAUNCHES, SAMPLES = 32, 1000, 5


def main() -> None:
    start = time.perf_counter()
    package = importlib.import_module(sys.argv[1])
    queue = package.SyclQueue(sys.argv[2], property="in_order")
    figures = {"import_and_queue": time.perf_counter() - start}

    import ctypes
    import json
    import statistics

    program = importlib.import_module(sys.argv[1] + ".program")
    memory = importlib.import_module(sys.argv[1] + ".memory")
    kernel = program.create_program_from_source(queue, SOURCE).get_sycl_kernel("add")
    data = memory.MemoryUSMShared(4 * ITEMS, queue=queue)
    data.memset()
    arguments, size = [data, ctypes.c_int(3)], [ITEMS]

    for name in "submit", "submit_async":
        submit, samples = getattr(queue, name), []
        for _ in range(SAMPLES):
            start = time.perf_counter()
            for _ in range(LAUNCHES):
                submit(kernel, arguments, size)
            queue.wait()
            samples.append((time.perf_counter() - start) / LAUNCHES)
        figures[name] = statistics.median(samples)

    if memoryview(data).cast("i").tolist() != [3 * 2 * SAMPLES * LAUNCHES] * ITEMS:
        sys.exit("the result is wrong")
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
