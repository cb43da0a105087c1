"""Updates a NumPy array in place, on the CPU."""

import numpy as np

import spoke

queue = spoke.SyclQueue("native_cpu")
source = "kernel void scale(global float* x, float a) { x[get_global_id(0)] *= a; }"
scale = spoke.program.create_program_from_source(queue, source).get_sycl_kernel("scale")

x = np.arange(1024, dtype=np.float32)
queue.submit(scale, [x, 2.5], [x.size])  # in place
print(x[:4])
