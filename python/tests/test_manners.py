"""Threads, signals, lifetimes, fork and exit."""

import signal
import threading
import time
import weakref

import numpy as np
import pytest
from support import finish, kernel_on, output_of, start_python, start_spinning, to_device, to_host

import spoke


def release_soon(flags):
    """The kernel ends only if another Python thread gets to run."""
    timer = threading.Timer(0.05, flags.__setitem__, (0, 1))
    timer.start()
    return timer


WAITS = {
    "event": lambda queue, event: event.wait(),
    "queue": lambda queue, event: queue.wait(),
    "barrier": lambda queue, event: queue.submit_barrier().wait(),
    "copy": lambda queue, event: queue.memcpy(bytearray(1), b"1", 1),
    "submit": lambda queue, event: queue.submit(kernel_on(queue, "store_ids"), [bytearray(4)], [1]),
}


@pytest.mark.parametrize("wait", WAITS.values(), ids=WAITS)
def test_a_wait_releases_the_gil_and_answers_signals(cpu, wait):
    flags, event = start_spinning(cpu)
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            wait(cpu, event)
    finally:
        signal.signal(signal.SIGALRM, before)
        timer = release_soon(flags)
    wait(cpu, event)
    assert flags[1] == 1
    timer.join()


def test_arguments_live_until_their_kernel_ends(cpu):
    flags, first = start_spinning(cpu)
    x, y = np.ones(8, "f4"), np.zeros(8, "f4")
    memory = spoke.memory.MemoryUSMShared(32, queue=cpu)
    queue = spoke.SyclQueue(cpu.sycl_device)
    queue.memcpy_async(memory, x, 32, [first])
    last = queue.submit_async(kernel_on(cpu, "axpy"), [y, memory, 3], [8], dEvents=[first])
    watches = [weakref.ref(x), weakref.ref(memory)]
    del x, memory, queue
    spoke.memory.MemoryUSMDevice(8, queue=cpu)  # freeing this must not wait for the kernel
    alive = [watch() is not None for watch in watches]
    flags[0] = 1
    last.wait()
    assert alive == [True, True] and y.tolist() == [3] * 8
    assert [watch() for watch in watches] == [None, None]


def test_finished_commands_let_go_though_nobody_waits(cpu):
    kernel, watches = kernel_on(cpu, "store_ids"), []
    for _ in range(300):
        out = np.zeros(1, "i4")
        event = cpu.submit_async(kernel, [out], [1])
        watches.append(weakref.ref(out))
        while event.execution_status is not spoke.event_status_type.complete:
            time.sleep(0)
    assert sum(watch() is not None for watch in watches) < 100


def test_an_export_waits_for_the_kernels_that_use_the_memory(cpu):
    memory = spoke.memory.MemoryUSMShared(8, queue=cpu)
    memory.memset()
    timer = release_soon(np.frombuffer(memory, "i4"))
    cpu.submit_async(kernel_on(cpu, "spin"), [memory], [1])
    assert np.from_dlpack(memory).view("i4")[1] == 1
    timer.join()


def test_a_barrier_holds_back_later_commands_on_any_device(cpu, queue):
    queue = spoke.SyclQueue(queue.sycl_device)
    memory, out = to_device(queue, np.ones(1, "i4")), np.zeros(1, "i4")
    flags, spinning = start_spinning(cpu)
    queue.submit_barrier([spinning])
    copied = queue.memcpy_async(out, memory, 4)
    time.sleep(0.02)
    early = out[0]
    flags[0] = 1
    copied.wait()
    assert (early, out[0]) == (0, 1)


def test_threads_share_a_queue(queue):
    kernel, ones = kernel_on(queue, "axpy"), to_device(queue, np.ones(64, "f4"))
    sums = {}

    def work(factor):
        total = to_device(queue, np.zeros(64, "f4"))
        events = []
        for _ in range(100):
            events = [queue.submit_async(kernel, [total, ones, factor], [64], dEvents=events)]
        sums[factor] = set(to_host(total, "f4"))

    threads = [threading.Thread(target=work, args=(factor,)) for factor in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sums == {factor: {100 * factor} for factor in range(4)}


def test_the_order_manager_forgets_finished_events(cpu):
    order = spoke.utils.SequentialOrderManager[cpu]
    flags, event = start_spinning(cpu)
    order.add_event_pair([], event)
    pending = order.submitted_events
    flags[0] = 1
    order.wait()
    assert pending == [event] and order.num_submitted_events == 0


def test_a_kernel_that_fails_raises_once_and_leaves_the_queue_usable(cpu):
    source = "kernel void fail(int should) { if (should) __builtin_trap(); }"
    kernel = spoke.program.create_program_from_source(cpu, source).get_sycl_kernel("fail")
    with pytest.raises(spoke.SyclAsynchronousError, match="'fail'"):
        cpu.submit(kernel, [1], [1])
    cpu.submit_async(kernel, [1], [1])
    with pytest.raises(spoke.SyclAsynchronousError, match="'fail'"):
        cpu.wait()
    cpu.submit(kernel, [0], [1])


def test_importing_loads_no_driver_and_starts_no_thread():
    script = r"""
        import os, re, sys
        import spoke
        print("numpy" in sys.modules, len(os.listdir("/proc/self/task")))
        print(re.findall(r"lib(?:cuda|ze_|OpenCL|pocl|intelocl|LLVM)", open("/proc/self/maps").read()))
    """
    assert output_of(script, selector="") == "False 1\n[]\n"


def test_dpctl_is_this_package_only_when_asked():
    script = """
        import sys, types, spoke
        assert "dpctl" not in sys.modules
        sys.modules["dpctl"] = types.ModuleType("dpctl")
        try:
            spoke.install_as_dpctl()
        except RuntimeError as error:
            print("already" in str(error))
        del sys.modules["dpctl"]
        spoke.install_as_dpctl()
        import dpctl.memory as memory, dpctl
        from dpctl.program import SyclKernel
        from dpctl.enum_types import backend_type
        assert backend_type is spoke.backend_type
        print(dpctl is spoke, memory is spoke.memory, SyclKernel is spoke.program.SyclKernel)
    """
    assert output_of(script) == "True\nTrue True True\n"


def test_exit_is_clean_with_work_in_flight(tmp_path):
    script = f"""
        import threading, time
        from support import *
        queue = spoke.SyclQueue()
        flags = np.memmap({str(tmp_path / "flags")!r}, "i4", "w+", shape=2)
        event = queue.submit_async(kernel_on(queue, "spin"), [flags], [1])
        memory = spoke.memory.MemoryUSMShared(64, queue=queue)
        def wait_for_ever():
            while True:
                queue.memcpy(memory, bytes(64), 64)
        threading.Thread(target=wait_for_ever, daemon=True).start()
        threading.Thread(target=lambda: time.sleep(0.2) or flags.put(0, 1), daemon=True).start()
    """
    assert output_of(script) == ""
    assert np.fromfile(tmp_path / "flags", "i4").tolist() == [1, 1]


def test_ctrl_c_ends_a_process_whose_kernel_never_does():
    process = start_python("""
        from support import *
        queue = spoke.SyclQueue()
        memory = spoke.memory.MemoryUSMShared(64, queue=queue)
        flags, event = start_spinning(queue)
        print("started", flush=True)
        event.wait()
    """)
    assert process.stdout.readline() == "started\n"
    process.send_signal(signal.SIGINT)
    status, _, errors = finish(process)
    assert status == -signal.SIGINT and errors.endswith("KeyboardInterrupt\n")


def test_a_child_of_fork_can_use_the_cpu_and_is_told_about_the_rest():
    script = """
        import multiprocessing, warnings
        from support import *
        warnings.simplefilter("ignore", DeprecationWarning)  # of fork with threads
        queues = [spoke.SyclQueue(device) for device in spoke.get_devices()]
        memories = [spoke.memory.MemoryUSMDevice(8, queue=queue) for queue in queues]
        cpu = spoke.SyclQueue("native_cpu")

        def add(factor):
            y = np.zeros(1 << 18, "f4")
            cpu.submit(kernel_on(cpu, "axpy"), [y, np.ones_like(y), factor], [y.size])
            return int(y.mean())

        def try_device(index):
            try:
                memories[index].memset()
            except spoke.SyclError as error:
                return "fork" in str(error)
            return queues[index].backend.name == "native_cpu"

        add(1)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(add, range(4)), all(pool.map(try_device, range(len(queues)))))
        print(add(5))
    """
    assert output_of(script, selector="") == "[0, 1, 2, 3] True\n5\n"
