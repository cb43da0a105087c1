"""The command line, and the order of a run."""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from . import chart, measure, toolchains
from .report import Report
from .toolchains import BENCH, BenchError, Toolchain

WHOLE_PROGRAM_BENCHMARKS = [
    "compile_warm",
    "compile_cold",
    "compile_tuned_cold",
    "start_warm",
    "start_cold",
]
OTHER_GROUPS = ("transfer", "submit")  # how the names start that are not kernels
COMPUTE_BOUND = ["nbody", "mandelbrot", "collatz", "matmul_tiled", "monte_carlo", "haversine"]
SAMPLE_SECONDS = {"small": 0.001, "cpu": 0.15, "gpu": 0.03}
COMPILE_ROUNDS = 3  # the median leaves out the first, which may fill a cache


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Compares Spoke with DPC++ on the CPU, and with CUDA on a GPU.",
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="run only benchmarks whose name contains one")
    add("--device", choices=["cpu", "gpu"], help="default: the GPU if there is one")
    add(
        "--opencl",
        action="store_true",
        help="run Spoke through OpenCL, against DPC++ on its driver or the cuda backend on a GPU",
    )
    add("--rounds", type=int, default=7, help="samples of each implementation (default: 7)")
    add("--small", action="store_true", help="tiny sizes, only to check the results")
    add("--alone", action="store_true", help="leave out DPC++ and CUDA")
    add("--chart", type=Path, metavar="FILE", help="draw the kernels' ratios as an SVG")
    add("--scaling", action="store_true", help="compare all of the CPU with one thread instead")
    add("--cores", type=int, metavar="N", help="threads for --scaling (default: physical cores)")
    add("--spoke", metavar="PATH", help="spoke++ or its prefix (default: build/release, PATH)")
    add("--dpcpp", metavar="PATH", help="icpx or its prefix (default: DPCPP_ROOT, PATH)")
    add("--nvcc", metavar="PATH", help="nvcc or its prefix (default: PATH, /usr/local/cuda)")
    add("--cuda-arch", default="native", metavar="ARCH", help="nvcc's -arch (default: native)")
    add("--build-dir", type=Path, default=BENCH.parent / "build/bench", metavar="DIR")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--build-only", action="store_true", help="build the programs, and run nothing")
    mode("--prebuilt", type=Path, metavar="DIR", help="take programs from --build-only's folder")
    options = parser.parse_intermixed_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.cores is not None and options.cores < 1:
        parser.error("--cores must be at least 1")
    if options.chart and (options.alone or options.scaling):
        parser.error("--chart needs a peer, so it does not go with --alone or --scaling")
    if options.scaling:
        if options.device == "gpu" or options.opencl:
            parser.error("--scaling is for Spoke's own CPU device")
        options.device, options.alone = "cpu", True
    return options


class Run:
    def __init__(self, options: argparse.Namespace, cache: Path) -> None:
        self.options = options
        self.device: str = options.device or ("gpu" if toolchains.has_gpu() else "cpu")
        self.folder: Path = options.build_dir.absolute()
        self.cache = cache
        self.scale: str = "small" if options.small else self.device
        native = toolchains.spoke(options.spoke)
        if self.device == "cpu":
            peer = toolchains.dpcpp(options.dpcpp or os.environ.get("DPCPP_ROOT"))
        elif options.opencl:
            peer = replace(native, title="Spoke CUDA")
        else:
            peer = toolchains.cuda(options.nvcc, options.cuda_arch)
        self.toolchains = [toolchains.through_opencl(native, peer) if options.opencl else native]
        if options.alone:
            return
        if peer.compiler or self.prebuilt(peer, "kernels"):
            self.toolchains.append(peer)
        else:
            print(f"{peer.title} was not found, so Spoke runs alone. See bench/README.md.")

    def prebuilt(self, tools: Toolchain, name: str) -> Path | None:
        if self.options.prebuilt is None:
            return None
        program = tools.program(self.options.prebuilt.absolute(), name)
        return program if program.exists() else None

    def program(self, tools: Toolchain, name: str) -> str:
        if found := self.prebuilt(tools, name):
            return str(found)
        if tools.compiler is None:
            raise BenchError(
                f"{name}-{tools.name} is not prebuilt, and {tools.title} is not here to build it. "
                "Build Spoke (scripts/demo), or use --spoke or --prebuilt."
            )
        toolchains.build(tools, name, self.folder, self.cache)
        return str(tools.program(self.folder, name))

    def build_all(self) -> None:
        for tools in [*self.toolchains, toolchains.host()]:
            for name in tools.programs:
                print(self.program(tools, name))

    def wanted(self, names: Sequence[str]) -> list[str]:
        parts = [part.lower().replace("-", "_") for part in self.options.names]
        return [name for name in names if not parts or any(part in name for part in parts)]

    def start(self, running: ExitStack, tools: Toolchain) -> measure.Program:
        command = [self.program(tools, "kernels"), self.scale]
        environment = tools.environment_for(self.device, self.cache)
        program = measure.Program(tools.title, command, environment)
        running.callback(program.stop)
        return program

    def measure_all(self) -> list[str]:
        """Returns the benchmarks that failed."""
        with ExitStack() as running:
            programs = [self.start(running, tools) for tools in self.toolchains]
            known = programs[0].benchmarks + WHOLE_PROGRAM_BENCHMARKS
            if not self.wanted(known):
                raise BenchError(f"no benchmark has such a name. They are: {' '.join(known)}")

            for program in programs:
                print(f"{program.title} runs on {program.device}")
            report = Report([program.title for program in programs])
            names = self.wanted(programs[0].benchmarks)
            kernels = [name for name in names if not name.startswith(OTHER_GROUPS)]
            self.measure_group(programs, kernels, report)
            if self.options.chart:
                self.draw_chart(programs, report)
            for group in OTHER_GROUPS:
                self.measure_group(programs, [n for n in names if n.startswith(group)], report)

        for name in self.wanted(WHOLE_PROGRAM_BENCHMARKS):
            try:
                self.measure_whole_program(name, report)
            except BenchError as failure:
                report.failure(name, str(failure))
        return report.failures + self.compare_with_loops()

    def draw_chart(self, programs: list[measure.Program], report: Report) -> None:
        if not report.ratios:
            raise BenchError("there is nothing to chart: no kernel was compared with a peer.")
        own, peer = programs
        heading = f"{peer.title}'s time divided by {own.title}'s, on {own.device}"
        self.options.chart.write_text(chart.draw(report.ratios, heading), encoding="utf-8")

    def compare_with_loops(self) -> list[str]:
        loops = toolchains.tuned_loops()
        names = self.wanted(["triad", "dot"])
        if self.device != "cpu" or self.options.alone or not names or loops.compiler is None:
            return []
        with ExitStack() as running:
            programs = [self.start(running, tools) for tools in (self.toolchains[0], loops)]
            print()
            report = Report([program.title for program in programs])
            self.measure_group(programs, names, report)
        return report.failures

    def measure_scaling(self) -> list[str]:
        whole = self.toolchains[0]
        single = replace(whole, title="One thread", environment={"SPOKE_CPU_THREADS": "1"})
        cores = self.options.cores or toolchains.physical_cores()
        if self.options.cores:
            whole = replace(whole, environment={"SPOKE_CPU_THREADS": str(cores)})
        with ExitStack() as running:
            shared, alone = (self.start(running, tools) for tools in (whole, single))
            names = self.wanted(shared.benchmarks) if self.options.names else COMPUTE_BOUND
            if not names:
                known = " ".join(shared.benchmarks)
                raise BenchError(f"no benchmark has such a name. They are: {known}")
            print(f"{whole.title} runs on {shared.device}")
            copies = [self.start(running, single) for _ in range(cores)]
            crowd = measure.Crowd(f"{cores} copies", copies)
            failures = []
            for peer, meaning in ((alone, "linear"), (crowd, "separate processes")):
                report = Report([shared.title, peer.title])
                self.measure_group([shared, peer], names, report)
                failures += report.failures
                if shares := [ratio / cores for ratio in report.ratios.values()]:
                    mean, least = statistics.geometric_mean(shares), min(shares)
                    print(f"{mean:.0%} of {meaning} in {cores} cores; the least is {least:.0%}\n")
        return failures

    def measure_group(
        self, programs: Sequence[measure.Contender], names: list[str], report: Report
    ) -> None:
        seconds = SAMPLE_SECONDS[self.scale]
        rows = []
        for name in names:
            able = [program for program in programs if name in program.benchmarks]
            try:
                rows.append(measure.time_benchmark(able, name, self.options.rounds, seconds))
                report.row(name, rows[-1])
            except BenchError as failure:
                report.failure(name, str(failure))
        report.mean(rows)

    def measure_whole_program(self, name: str, report: Report) -> None:
        able = [tools for tools in self.toolchains if "smallest" in tools.programs]
        commands = [(tools, self.program(tools, "smallest")) for tools in able]
        is_warm = name.endswith("warm")
        if name.startswith("compile"):
            if self.options.prebuilt is None:
                if "tuned" in name:
                    able = [replace(tools, flags=[*tools.flags, "-march=native"]) for tools in able]
                report.row(name, measure.time_compiling(able, is_warm, COMPILE_ROUNDS))
            return
        launcher = self.program(toolchains.host(), "whole_run")
        figures = measure.time_whole_runs(
            [(tools, [launcher, program]) for tools, program in commands],
            self.device,
            is_warm,
            min(self.options.rounds, 3) if self.device == "gpu" else self.options.rounds,
        )
        report.row(name, [own[0] for own in figures])
        report.row(f"{name} memory", [own[1] for own in figures], in_bytes=True)


def main() -> int:
    options = parse_options()
    try:
        with tempfile.TemporaryDirectory() as cache:
            run = Run(options, Path(cache))
            if options.build_only:
                run.build_all()
            elif failures := run.measure_scaling() if options.scaling else run.measure_all():
                raise BenchError(f"these failed: {' '.join(failures)}")
    except (BenchError, OSError) as failure:
        print(f"bench/run: {failure}", file=sys.stderr)
        return 1
    return 0
