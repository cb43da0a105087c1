"""Takes samples from several implementations in turn, so that all meet the same noise."""

import itertools
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from .toolchains import BenchError, Toolchain, run_checked

# Long enough for the threads of the program that ran last to stop spinning.
SETTLING_SECONDS = 0.005


def interleave(samplers: Sequence[Callable[[], list[float]]], rounds: int) -> list[list[float]]:
    """The medians of what each sampler returns. They take turns at going first."""
    samples: list[list[list[float]]] = [[] for _ in samplers]
    for first in range(rounds):
        for turn in range(len(samplers)):
            index = (first + turn) % len(samplers)
            time.sleep(SETTLING_SECONDS)
            samples[index].append(samplers[index]())
    return [[statistics.median(column) for column in zip(*own, strict=True)] for own in samples]


class Program:
    """A running benchmark program. common/harness.hpp describes the dialogue."""

    def __init__(self, title: str, command: list[str], environment: dict[str, str]) -> None:
        self.title = title
        self._command = command
        self._environment = environment
        self._start()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        self.device = self.receive()
        self.benchmarks = self.receive().split()

    def stop(self) -> None:
        self._process.kill()
        self._process.communicate()

    def restart(self) -> None:
        self.stop()
        self._start()

    def send(self, line: str) -> None:
        assert self._process.stdin is not None
        try:
            os.write(self._process.stdin.fileno(), f"{line}\n".encode())
        except BrokenPipeError as ended:
            raise self._ended() from ended

    def receive(self) -> str:
        assert self._process.stdout is not None
        line: str = self._process.stdout.readline()
        if not line:
            raise self._ended()
        if line.startswith("failed"):
            raise BenchError(f"{self.title} {line.strip()}")
        return line.strip()

    def sample(self, seconds: float) -> list[float]:
        self.send(str(seconds))
        return [float(self.receive())]

    def _ended(self) -> BenchError:
        return BenchError(f"{self.title}'s program ended with status {self._process.wait()}")


class Crowd:
    """Copies of a program that work at once. Their time shows what the machine's cores share."""

    def __init__(self, title: str, copies: Sequence[Program]) -> None:
        self.title = title
        self.benchmarks = copies[0].benchmarks
        self._copies = copies

    def restart(self) -> None:
        for copy in self._copies:
            copy.restart()

    def send(self, line: str) -> None:
        for copy in self._copies:
            copy.send(line)

    def receive(self) -> str:
        return " or ".join({copy.receive() for copy in self._copies})

    def sample(self, seconds: float) -> list[float]:
        self.send(str(seconds))
        return [statistics.harmonic_mean([float(copy.receive()) for copy in self._copies])]


Contender = Program | Crowd


def tell_all(programs: Sequence[Contender], request: str, answer: str) -> None:
    for program in programs:
        program.send(request)
    for program in programs:
        if (reply := program.receive()) != answer:
            raise BenchError(f"{program.title} answered '{reply}' to '{request}'")


def time_benchmark(
    programs: Sequence[Contender], name: str, rounds: int, seconds: float
) -> list[float]:
    """Each program's time. Raises unless every result is right."""

    def sampler(program: Contender) -> Callable[[], list[float]]:
        return lambda: program.sample(seconds)

    try:
        tell_all(programs, name, "ready")
        times = interleave([sampler(program) for program in programs], rounds)
        tell_all(programs, "check", "ok")
    except BenchError:
        for program in programs:
            program.restart()
        raise
    return [own[0] for own in times]


def time_compiling(toolchains: Sequence[Toolchain], is_warm: bool, rounds: int) -> list[float]:
    """With an empty cache, spoke++ also precompiles its header, unless one comes with it."""
    serials = itertools.count()
    with tempfile.TemporaryDirectory() as folder:

        def sampler(tools: Toolchain) -> Callable[[], list[float]]:
            def sample() -> list[float]:
                command = tools.command("smallest", Path(folder) / "smallest")
                cache = Path(folder) / ("kept" if is_warm else str(next(serials)))
                start = time.perf_counter()
                run_checked(command, tools.environment_for("cpu", cache))
                return [time.perf_counter() - start]

            return sample

        return [own[0] for own in interleave([sampler(tools) for tools in toolchains], rounds)]


def time_whole_runs(
    commands: Sequence[tuple[Toolchain, list[str]]], device: str, is_warm: bool, rounds: int
) -> list[list[float]]:
    """The seconds and bytes that each command reports, with a full cache or an empty one."""
    serials = itertools.count()
    with tempfile.TemporaryDirectory() as folder:

        def sampler(tools: Toolchain, command: list[str]) -> Callable[[], list[float]]:
            def sample() -> list[float]:
                cache = Path(folder) / ("kept" if is_warm else str(next(serials)))
                output = run_checked(command, tools.environment_for(device, cache))
                return [float(figure) for figure in output.split()]

            sample()
            return sample

        return interleave([sampler(*entry) for entry in commands], rounds)
