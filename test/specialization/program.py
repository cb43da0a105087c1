"""Runs hot_program with a cache of its own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HOT = 1 << 20  # work-items: enough for a variant at the first launch or the second


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, items, width, mode, **settings):
        defaults = {
            "SPOKE_CACHE_DIR": str(self.folder / "cache"),
            "SPOKE_CPU_THREADS": "2",
            "ONEAPI_DEVICE_SELECTOR": "native_cpu:*",
        }
        return subprocess.Popen(
            [os.environ["PROGRAM"], str(items), str(width), mode],
            env=os.environ | defaults | settings,
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def finish(self, process, status=0):
        messages = process.communicate(timeout=300)[1]
        self.assertEqual(process.returncode, status, messages)
        return messages

    def run_program(self, items, width, mode="once", status=0, **settings):
        return self.finish(self.start(items, width, mode, **settings), status)
