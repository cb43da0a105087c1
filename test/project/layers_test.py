"""Checks that each folder includes only what docs/architecture.md allows it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
OWN = ("sycl/", "syclinterface/", "support/", "backend/", "backends/", "runtime/", "compiler/")
GUARDED = (*OWN, "ze_test_driver/", "aot/", "driver/", "sycl_ls/", "llvm/", "clang/")

BACKEND = ["support/", "backend/", "sycl/abi/"]
COMPILER = ["support/", "sycl/abi/", "llvm/", "compiler/ir/"]
TARGET = [*COMPILER, "compiler/jit/"]

# The longest match rules. Besides these, a folder may include itself.
ALLOWED = {
    "include/": ["sycl/", "syclinterface/"],
    "include/sycl/": ["sycl/"],
    "include/sycl/abi/": ["sycl/abi/"],
    "src/support/": [],
    "src/backend/": ["support/"],
    "src/backends/cpu/": BACKEND,
    "src/backends/nvidia/": BACKEND,
    "src/backends/spirv/": BACKEND,
    "src/backends/cuda/": [*BACKEND, "backends/nvidia/"],
    "src/backends/opencl/": [*BACKEND, "backends/nvidia/", "backends/spirv/"],
    "src/backends/level_zero/": [*BACKEND, "backends/spirv/"],
    "src/runtime/": [*BACKEND, "sycl/"],
    "src/runtime/backends.cpp": ["runtime/", "backends/"],
    "src/runtime/opencl_errors.cpp": ["sycl/", "backends/opencl/"],
    "src/compiler/ir/": COMPILER,
    "src/compiler/jit/": COMPILER,
    "src/compiler/jit/target_for.cpp": ["compiler/", "support/"],
    "src/compiler/plugin/": [*COMPILER, "clang/", "sycl/aspect.hpp"],
    "src/compiler/import/": [*TARGET, "sycl/"],
    "src/compiler/cpu/": TARGET,
    "src/compiler/nvptx/": TARGET,
    "src/compiler/spirv/": TARGET,
    "src/ze_test_driver/": ["support/", "backends/opencl/", "backends/level_zero/newer_api.hpp"],
    "cli/aot/": ["support/"],
    "cli/driver/": ["support/"],
    "cli/sycl_ls/": ["support/", "sycl/"],
    "python/": ["support/", "sycl/", "syclinterface/"],
}


def violations(name, text):
    layer = max((key for key in ALLOWED if name.startswith(key)), key=len, default=None)
    if layer is None:
        yield f"{name} is in no layer"
        return
    allowed = (*ALLOWED[layer], layer.partition("/")[2] or layer)
    for header in re.findall(r'^\s*#\s*include\s*["<](.*)[">]', text, re.MULTILINE):
        if ".." in header or (header.startswith(GUARDED) and not header.startswith(allowed)):
            yield f"{name} may not include {header}"


def main():
    found = [
        violation
        for folder in ("include", "src", "cli", "python")
        for file in sorted((ROOT / folder).rglob("*"))
        if file.suffix in (".cpp", ".hpp", ".h")
        for violation in violations(str(file.relative_to(ROOT)), file.read_text())
    ]
    print("\n".join(found))
    return bool(found)


if __name__ == "__main__":
    assert list(violations("src/backends/cpu/a.cpp", '#include "runtime/lane.hpp"'))
    sys.exit(main())
