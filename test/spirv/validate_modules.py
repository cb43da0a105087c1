"""Runs spirv-val on each SPIR-V module in a kernel cache. Fails if there is none.

Usage: validate_modules.py CACHE COMPILER_LIBRARY
"""

import struct
import subprocess
import sys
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


def main(cache: Path, compiler: Path) -> int:
    # Older entries come from another build of the compiler.
    built = compiler.stat().st_mtime
    files = [file for file in cache.glob("kernels*/*/*") if file.stat().st_mtime >= built]
    seen = invalid = 0
    for file in files:
        entry = file.read_bytes()
        if not entry.startswith(MAGIC):
            continue
        seen += 1
        command = ["spirv-val", "--target-env", f"spv{entry[6]}.{entry[5]}", "-"]
        done = subprocess.run(command, input=module_in(entry), capture_output=True, check=False)
        if done.returncode != 0:
            invalid += 1
            print(f"{file}: {done.stderr.decode(errors='replace')}")
    print(f"{invalid} of {seen} modules are invalid")
    if seen == 0:
        print(f"{cache} has no SPIR-V. Run the other tests first, with an OpenCL driver.")
    return 0 if seen > 0 and invalid == 0 else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
