"""Runs spirv-val on each SPIR-V module in a kernel cache. Fails if there is none.

Usage: validate_modules.py CACHE COMPILER_LIBRARY
"""

import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MAGIC = struct.pack("<I", 0x07230203)
HEADER_WORDS = 5
OP_FUNCTION_END = 56


def module_in(entry: bytes) -> bytes:
    """A module has one function, and the cache's own record follows it."""
    at = HEADER_WORDS * 4
    while at + 4 <= len(entry):
        opcode, words = struct.unpack_from("<HH", entry, at)
        at += max(words, 1) * 4
        if opcode == OP_FUNCTION_END:
            break
    return entry[:at]


def complaint_about(file: Path) -> str | None:
    """Empty for a valid module, and None for other code."""
    entry = file.read_bytes()
    if not entry.startswith(MAGIC):
        return None
    command = ["spirv-val", "--target-env", f"spv{entry[6]}.{entry[5]}", "-"]
    done = subprocess.run(command, input=module_in(entry), capture_output=True, check=False)
    return "" if done.returncode == 0 else f"{file}: {done.stderr.decode(errors='replace')}"


def main(cache: Path, compiler: Path) -> int:
    # A file with a suffix is being written, or was when its process ended.
    entries = [file for file in cache.glob("kernels*/*/*") if not file.suffix]
    # Older entries come from another build of the compiler.
    built = compiler.stat().st_mtime
    files = [file for file in entries if file.stat().st_mtime >= built]
    with ThreadPoolExecutor() as pool:
        seen = [each for each in pool.map(complaint_about, files) if each is not None]
    invalid = list(filter(None, seen))
    print(*invalid, f"{len(invalid)} of {len(seen)} modules are invalid", sep="\n")
    if not seen:
        print(f"{cache} has no SPIR-V. Run the other tests first, with an OpenCL driver.")
    return 0 if seen and not invalid else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
