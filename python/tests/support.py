import functools
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

import spoke

HERE = Path(__file__).parent


@functools.cache
def program_on(queue):
    return spoke.program.create_program_from_source(queue, (HERE / "kernels.cl").read_text())


def kernel_on(queue, name):
    return program_on(queue).get_sycl_kernel(name)


def scale_from_spirv(queue):
    command = ["spirv-as", "--target-env", "spv1.0", HERE / "scale.spvasm", "-o", "-"]
    words = subprocess.run(command, capture_output=True, check=True).stdout
    return spoke.program.create_program_from_spirv(queue, words).get_sycl_kernel("scale")


def to_device(queue, array):
    memory = spoke.memory.MemoryUSMDevice(array.nbytes, queue=queue)
    memory.copy_from_host(array)
    return memory


def to_host(memory, dtype):
    return memory.copy_to_host().view(dtype)


class OnlyDLPack:
    """Hides all of an array but DLPack, and notes what it is asked for."""

    def __init__(self, array):
        self.array = array
        self.requests = []

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **options):
        self.requests.append(options)
        return self.array.__dlpack__(**options)


def start_spinning(queue):
    """Returns the flags of a kernel that runs until the first is set, and its event."""
    flags = np.zeros(2, "i4")
    return flags, queue.submit_async(kernel_on(queue, "spin"), [flags], [1])


def start_python(script, selector="native_cpu:*"):
    """Runs a script in a new interpreter, which can import this module."""
    settings = {**os.environ, "ONEAPI_DEVICE_SELECTOR": selector}
    if not selector:
        del settings["ONEAPI_DEVICE_SELECTOR"]
    command = [sys.executable, "-c", textwrap.dedent(script)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=HERE, env=settings, text=True, **pipes)


def finish(process):
    with process:
        try:
            out, errors = process.communicate(timeout=120)
        finally:
            process.kill()
    return process.returncode, out, errors


def output_of(script, **options):
    status, out, errors = finish(start_python(script, **options))
    assert (status, errors) == (0, "")
    return out
