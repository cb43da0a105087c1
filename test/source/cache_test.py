"""A new process finds source code in the cache, unless something that it depends on has changed."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = str(Path(sys.argv.pop(1)).resolve())

OPENCL = """#include "given.h"
#include <disk.h>
#if __has_include("optional.h")
#include "optional.h"
#else
#define OPTIONAL 0
#endif
kernel void answer(global int* out) { *out = OPTION + GIVEN + DISK + OPTIONAL; }
"""

SYCL = """#include <sycl/sycl.hpp>
#include "given.h"
#include "disk.h"
extern "C" SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(sycl::ext::oneapi::experimental::single_task_kernel)
void answer(int* out) { *out = GIVEN + DISK; }
"""


class CacheTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.temporary = self.folder / "temporary files"
        self.temporary.mkdir()
        self.define("second $#/disk.h", "DISK 300")

    def define(self, name, macro):
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"#define {macro}\n")

    def build(self, language="opencl", option="-DOPTION=1", given=20, **settings):
        source = SYCL if language == "sycl" else OPENCL
        options = f"{option} -Ifirst -I 'second $#'"
        environment = os.environ | {
            "ONEAPI_DEVICE_SELECTOR": "native_cpu:*",
            "SPOKE_CACHE_DIR": str(self.folder / "cache"),
            "SPOKE_PRECOMPILE": "0",
            "TMPDIR": str(self.temporary),
        }
        output = subprocess.check_output(
            [PROGRAM, language, source, options, f"#define GIVEN {given}"],
            cwd=self.folder,
            env=environment | settings,
            text=True,
        )
        self.assertEqual(list(self.temporary.iterdir()), [])
        return output.strip()

    def test_opencl_c_is_a_hit_until_an_input_changes(self):
        self.assertEqual(self.build(), "321 miss")
        self.assertEqual(self.build(), "321 hit")
        self.assertEqual(self.build(option="-DOPTION=2"), "322 miss")
        self.assertEqual(self.build(given=30), "331 miss")
        self.assertEqual(self.build(), "321 hit")

        self.define("second $#/disk.h", "DISK 400")
        self.assertEqual(self.build(), "421 miss")
        self.define("first/disk.h", "DISK 500")
        self.assertEqual(self.build(), "521 miss")
        self.define("optional.h", "OPTIONAL 6000")
        self.assertEqual(self.build(), "6521 miss")
        self.assertEqual(self.build(), "6521 hit")
        (self.folder / "first/disk.h").unlink()
        self.assertEqual(self.build(), "6421 miss")

    def test_sycl_source_is_a_hit_until_an_input_changes(self):
        self.assertEqual(self.build("sycl"), "320 miss")
        self.assertEqual(self.build("sycl"), "320 hit")
        self.define("second $#/disk.h", "DISK 400")
        self.assertEqual(self.build("sycl"), "420 miss")

    def test_a_missing_clang_is_named_and_a_hit_needs_none(self):
        missing = {"SPOKE_CLANG": str(self.folder / "no-clang")}
        self.assertRegex(self.build(**missing), "no-clang.*apt install clang-22")
        self.assertEqual(self.build(), "321 miss")
        self.assertEqual(self.build(**missing), "321 hit")

    def test_a_build_needs_no_cache(self):
        for _ in range(2):
            self.assertEqual(self.build(SPOKE_CACHE_MAX_MB="0"), "321 miss")


unittest.main()
