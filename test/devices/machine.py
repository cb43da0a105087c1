"""A made-up machine for tests: only the drivers that a test registers are visible on it."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SETTINGS_OF_THE_REAL_MACHINE = (
    "OCL_ICD_FILENAMES",
    "OCL_ICD_VENDORS",
    "ONEAPI_DEVICE_SELECTOR",
    "SPOKE_OPENCL_MEMORY",
    "SYCL_DEVICE_FILTER",
)


class Machine(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="spoke drivers ")).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        self.vendors = self.folder / "vendors"
        self.vendors.mkdir()
        self.settings = {
            name: value
            for name, value in os.environ.items()
            if name not in SETTINGS_OF_THE_REAL_MACHINE
        }
        self.settings.update(OPENCL_VENDOR_PATH=str(self.vendors), CUDA_VISIBLE_DEVICES="-1")

    def fake(self, file: str, **behaviour: str) -> Path:
        """Makes a driver; fake_driver.cpp lists the behaviours."""
        library = self.folder / f"lib{file}.so"
        shutil.copy(os.environ["FAKE_DRIVER"], library)
        entries = {"name": file, "platform": f"{file} platform", **behaviour}
        text = "".join(f"{key}={value}\0" for key, value in entries.items())
        Path(f"{library}.txt").write_bytes(os.fsencode(text))
        return library

    def register(self, file: str, library: Path | str) -> Path:
        registration = self.vendors / f"{file}.icd"
        registration.write_text(f"{library}\n")
        return registration

    def install(self, file: str, **behaviour: str) -> Path:
        return self.register(file, self.fake(file, **behaviour))

    def real(self, setting: str) -> str:
        """The library of a real driver or loader, which scripts/test installs."""
        library = os.environ[setting]
        if not Path(library).is_file():
            message = f"{setting} is not installed; scripts/test says how to get it"
            if os.environ.get("SPOKE_REQUIRE_TEST_DRIVERS") == "1":
                self.fail(message)
            self.skipTest(message)
        return library

    def start(self, command: list[str], **settings: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            command,
            env=self.settings | settings,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            check=False,
        )

    def sycl_ls(
        self, *options: str, status: int = 0, **settings: str
    ) -> "subprocess.CompletedProcess[str]":
        result = self.start([os.environ["SYCL_LS"], *options], **settings)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def report(self, *options: str, status: int = 0, **settings: str) -> Any:
        text = self.sycl_ls("--json", *options, status=status, **settings).stdout
        return json.loads(text.encode("utf-8", "strict"))

    def application(self, *actions: str, **settings: str) -> list[str]:
        result = self.start([os.environ["APPLICATION"], *actions], **settings)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout.splitlines()


def names(report: Any) -> list[str]:
    """Of the OpenCL devices."""
    return [device["name"] for device in report["devices"] if device["backend"] == "opencl"]


def driver(report: Any, registration: Path | str) -> Any:
    (found,) = (each for each in report["drivers"] if each["registration"] == str(registration))
    return found
