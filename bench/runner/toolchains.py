"""Finds the compilers, and builds the programs with each."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
SMALLEST = BENCH / "sycl/smallest.cpp"
SYCL_SOURCES = sorted(set(BENCH.glob("sycl/*.cpp")) - {SMALLEST})
COMMON_FLAGS = ["-O3", "-std=c++17"]


class BenchError(Exception):
    """Says what went wrong, and what to do about it."""


@dataclass
class Toolchain:
    name: str  # in the names of files
    title: str
    compiler: Path | None  # None if it is not on this machine
    flags: list[str]
    programs: dict[str, list[Path]]
    selectors: dict[str, str]  # ONEAPI_DEVICE_SELECTOR, for each kind of device that it runs on
    environment: dict[str, str] = field(default_factory=dict)
    own_files: list[Path] = field(default_factory=list)  # a change to one means a new build

    def program(self, folder: Path, name: str) -> Path:
        return folder / f"{name}-{self.name}"

    def command(self, name: str, output: Path) -> list[str]:
        return [str(self.compiler), *self.flags, *map(str, self.programs[name]), "-o", str(output)]

    def environment_for(self, device: str, cache: Path) -> dict[str, str]:
        return {
            **os.environ,
            **self.environment,
            "ONEAPI_DEVICE_SELECTOR": self.selectors.get(device, "*:*"),
            "SPOKE_CACHE_DIR": str(cache / "spoke"),
            "SYCL_CACHE_PERSISTENT": "1",
            "SYCL_CACHE_DIR": str(cache / "dpcpp"),
            "CUDA_CACHE_PATH": str(cache / "cuda"),
        }


def locate(program: str, given: str | None, usual: Path | None = None) -> Path | None:
    """`given` is the program, or a folder that has it or has it in bin."""
    if given:
        place = Path(given).expanduser()
        candidates = [place / "bin" / program, place / program, place]
    else:
        candidates = [usual, Path(program)] if usual else [Path(program)]
    for candidate in candidates:
        if found := shutil.which(candidate):
            return Path(found).absolute()
    if given:
        raise BenchError(f"there is no {program} at '{given}'. Name the program or its prefix.")
    return None


def sycl_programs() -> dict[str, list[Path]]:
    return {"kernels": SYCL_SOURCES, "smallest": [SMALLEST]}


def spoke(given: str | None) -> Toolchain:
    compiler = locate("spoke++", given, BENCH.parent / "build/release/bin/spoke++")
    selectors = {"cpu": "native_cpu:*", "gpu": "cuda:0"}
    tools = Toolchain("spoke", "Spoke", compiler, COMMON_FLAGS, sycl_programs(), selectors)
    if compiler:
        prefix = compiler.resolve().parent.parent
        plugins = set(prefix.glob("lib/spoke/*.so")) - {prefix / "lib/spoke/libspoke-compiler.so"}
        headers = [*prefix.glob("include/sycl/**/*.hpp"), *BENCH.parent.glob("include/**/*.hpp")]
        tools.own_files = [*plugins, *headers]
    return tools


def through_opencl(native: Toolchain, peer: Toolchain) -> Toolchain:
    """Spoke's programs on the OpenCL drivers that the peer sees."""
    selectors = {"cpu": "opencl:cpu", "gpu": "opencl:gpu"}
    return replace(native, title="Spoke OCL", selectors=selectors, environment=peer.environment)


def dpcpp(given: str | None) -> Toolchain:
    compiler = locate("icpx", given)
    flags = ["-fsycl", "-fp-model=precise", *COMMON_FLAGS]
    tools = Toolchain("dpcpp", "DPC++", compiler, flags, sycl_programs(), {"cpu": "opencl:cpu"})
    if compiler:
        libraries = compiler.parent.parent / "lib"
        for variable, first in (("LD_LIBRARY_PATH", libraries), ("PATH", compiler.parent)):
            tools.environment[variable] = f"{first}:{os.environ.get(variable, '')}".rstrip(":")
        driver = libraries / "intel-ocl-cpu/libintelocl.so"
        if driver.exists():  # each of the two OpenCL loaders reads one of these
            tools.environment |= {"OCL_ICD_VENDORS": str(driver), "OCL_ICD_FILENAMES": str(driver)}
    return tools


def cuda(given: str | None, architecture: str) -> Toolchain:
    compiler = locate("nvcc", given) or locate("nvcc", None, Path("/usr/local/cuda/bin/nvcc"))
    flags = [*COMMON_FLAGS, f"-arch={architecture}", "--extended-lambda"]
    programs = {"kernels": sorted(BENCH.glob("cuda/*.cu"))}
    return Toolchain("cuda", "CUDA", compiler, flags, programs, {"gpu": "*:*"})


def host() -> Toolchain:
    programs = {"whole_run": [BENCH / "common/whole_run.cpp"]}
    return Toolchain("host", "c++", locate("c++", None), COMMON_FLAGS, programs, {})


def tuned_loops() -> Toolchain:
    flags = [*COMMON_FLAGS, "-march=native", "-pthread"]
    programs = {"kernels": [BENCH / "loops/main.cpp"]}
    return Toolchain("loops", "Tuned loop", locate("c++", None), flags, programs, {})


def physical_cores() -> int:
    """Among the CPUs that this process may use."""

    def core_of(cpu: int) -> str:
        siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        return siblings.read_text() if siblings.exists() else str(cpu)

    return len({core_of(cpu) for cpu in os.sched_getaffinity(0)})


def has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):
        return False
    return b"GPU 0" in subprocess.run(["nvidia-smi", "-L"], capture_output=True, check=False).stdout


def run_checked(command: list[str], environment: dict[str, str]) -> str:
    """Returns the command's output."""
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode != 0:
        raise BenchError(f"this failed: {shlex.join(command)}\n{done.stdout}{done.stderr}".rstrip())
    return done.stdout


def fingerprint(command: list[str], files: Iterable[Path]) -> str:
    stamps = [(str(file), file.stat().st_mtime_ns) for file in sorted(files)]
    return hashlib.sha256(repr((command, stamps)).encode()).hexdigest()


def build(tools: Toolchain, name: str, folder: Path, cache: Path) -> None:
    """Does nothing if the program is up to date."""
    assert tools.compiler is not None
    output = tools.program(folder, name)
    command = tools.command(name, output)
    sources = tools.programs[name]
    headers = [*BENCH.glob("common/*.hpp"), *sources[0].parent.glob("*.*h*")]
    wanted = fingerprint(command, [tools.compiler, *sources, *headers, *tools.own_files])
    stamp = output.with_name(f".{output.name}.stamp")
    if output.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Building {output.name}", file=sys.stderr, flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    run_checked(command, tools.environment_for("cpu", cache))
    stamp.write_text(wanted)
