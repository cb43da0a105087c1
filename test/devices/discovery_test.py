"""How OpenCL drivers are found, and how programs choose among their devices."""

import codecs
import os
import unittest

from machine import Machine, driver, names


class Registrations(Machine):
    def test_files_read_alike_however_they_were_saved(self) -> None:
        path = str(self.fake("gé😀"))
        line = path.encode()
        forms = [
            line,
            line + b"\r\n",
            line + b"\r",
            codecs.BOM_UTF8 + line + b"\n",
            b"\n\n \t" + line + b" \t\n\n\n",
            b"# the driver\n" + line + b"\n",
            b'"' + line + b'"\n',
            line + b"\n\0",
            codecs.BOM_UTF16_LE + f"{path}\r\n".encode("utf-16-le"),
            codecs.BOM_UTF16_BE + f"{path}\r\n".encode("utf-16-be"),
        ]
        file = self.vendors / "a.icd"
        for form in forms:
            with self.subTest(form=form):
                file.write_bytes(form)
                found = driver(self.report(), file)
                self.assertEqual((found["library"], found["outcome"]), (path, "loaded"))

    def test_each_setting_works_in_each_of_its_forms(self) -> None:
        first = self.install("a")
        self.install("b")
        (self.vendors / "c.icd.disabled").write_text(str(self.fake("c")))
        other = self.folder / "other"
        other.mkdir()
        (other / "d.ICD").write_text(str(self.fake("d")))
        e, f = self.fake("e"), self.fake("f")
        rows = [
            ("OCL_ICD_VENDORS", "", "ab"),
            ("OCL_ICD_VENDORS", f"{other}", "d"),
            ("OCL_ICD_VENDORS", f" {other}/\r", "d"),
            ("OCL_ICD_VENDORS", f"{first}", "a"),
            ("OCL_ICD_VENDORS", "b.icd", "b"),
            ("OCL_ICD_VENDORS", f'"{e}"', "e"),
            ("OCL_ICD_VENDORS", f"{other}/nothing", ""),
            ("OPENCL_VENDOR_PATH", f"{other}", "d"),
            ("OCL_ICD_FILENAMES", f":{f} : {e}:", "feab"),
            ("OCL_ICD_FILENAMES", f"{other}/d.ICD", "dab"),
        ]
        for setting, value, want in rows:
            with self.subTest(setting=setting, value=value):
                report = self.report(status=0, **{setting: value})
                self.assertEqual("".join(names(report)), want)

    def test_one_library_gives_one_platform(self) -> None:
        library = self.fake("a")
        link = self.folder / "link.so"
        link.symlink_to(library)
        os.link(library, self.folder / "hard.so")
        repeats = [
            self.register("1", library),
            self.register("2", link),
            self.register("3", self.folder / "hard.so"),
            self.register("4", library.name),
        ]
        report = self.report(OCL_ICD_FILENAMES=str(library), LD_LIBRARY_PATH=str(self.folder))
        self.assertEqual(names(report), ["a"])
        for file in repeats:
            self.assertEqual(driver(report, file)["outcome"], "duplicate")
            self.assertIn("OCL_ICD_FILENAMES", driver(report, file)["cause"])

    def test_two_versions_are_listed_and_the_newer_is_preferred(self) -> None:
        self.install("a_old", platform="Twice", version="2024.9")
        self.install("b_new", platform="Twice", version="2024.10")
        self.assertEqual(self.application("list", "default"), ["b_new;a_old;native;", "b_new"])
        self.assertRegex(self.sycl_ls().stderr, r"two versions of Twice.*2024\.10 .* is newer")

    def test_no_broken_driver_hides_the_others_and_each_is_explained(self) -> None:
        (self.folder / "libtext.so").write_text("not a library " * 10)
        (self.vendors / "empty.icd").write_text(" \r\n")
        (self.vendors / "binary.icd").write_bytes(b"\x7fELF\0\1")
        (self.vendors / "long.icd").write_text("x" * 100000)
        (self.vendors / "link.icd").symlink_to("gone")
        (self.vendors / "folder.icd").mkdir()
        os.mkfifo(self.vendors / "pipe.icd")
        self.register("absent", self.folder / "libabsent.so")
        self.register("text", self.folder / "libtext.so")
        self.register("libm", "libm.so.6")
        self.register("loader", "libOpenCL.so.1")
        for fault in ("no_platforms", "device_error", "no_spirv", "throw"):
            self.install(fault, fault=fault)
        self.install("no_devices", devices="")
        self.install("custom", devices="xa")
        self.install("z")
        rows = [
            ("empty", "invalid", "names no library"),
            ("binary", "invalid", "not a text"),
            ("long", "invalid", "16384 bytes"),
            ("link", "missing", "link to gone"),
            ("folder", "invalid", "not an ordinary file"),
            ("pipe", "invalid", "not an ordinary file"),
            ("absent", "missing", "No such file"),
            ("text", "failed", "invalid ELF header"),
            ("libm", "invalid", "not an OpenCL driver"),
            ("loader", "invalid", "not an OpenCL driver"),
            ("no_platforms", "no devices", "no platform"),
            ("device_error", "failed", "clGetDeviceIDs returned error -6"),
            ("no_spirv", "unusable", "SPIR-V"),
            ("throw", "failed", "exception"),
            ("no_devices", "no devices", "has no device"),
        ]
        report = self.report()
        self.assertEqual(names(report), ["z", "custom"])
        for file, outcome, cause in rows:
            with self.subTest(file=file):
                found = driver(report, self.vendors / f"{file}.icd")
                self.assertEqual(found["outcome"], outcome)
                self.assertIn(cause, found["cause"])
                self.assertTrue(found["remedy"])
        custom = driver(report, self.vendors / "custom.icd")["devices"]
        self.assertEqual([each["outcome"] for each in custom], ["unusable", "listed"])

    def test_listing_creates_no_context(self) -> None:
        self.install("a", fault="crash_in_context")
        self.assertEqual(self.application("list", "default"), ["a;native;", "a"])


class SystemLoader(Machine):
    def check_both_orders(self, name: str, **settings: str) -> None:
        settings["OCL_ICD_VENDORS"] = str(self.vendors)
        for order in (("list", "loader"), ("loader", "list")):
            with self.subTest(order=order):
                lines = self.application(*order, *order, **settings)
                self.assertEqual(len(lines), 4)
                for line in lines:
                    self.assertRegex(line, name)

    def test_sees_the_same_driver_whichever_starts_first(self) -> None:
        self.install("plain")
        self.check_both_orders("^plain;")

    def test_shares_a_driver_of_protocol_2(self) -> None:
        self.install("second", protocol="2")
        self.check_both_orders("^second;", LD_PRELOAD=self.real("NEW_LOADER"))

    def test_shares_pocl(self) -> None:
        self.register("pocl", self.real("POCL"))
        self.check_both_orders("cpu-")
        self.check_both_orders("cpu-", LD_PRELOAD=self.real("NEW_LOADER"))

    def test_is_not_needed_for_protocol_2(self) -> None:
        self.install("second", protocol="2")
        self.assertEqual(names(self.report()), ["second"])


class Selectors(Machine):
    def test_prefer_a_gpu_and_then_the_native_cpu(self) -> None:
        self.install("a", devices="a")
        self.install("c", devices="c")
        kinds = ("list", "default", "cpu_selector", "accelerator_selector")
        self.assertEqual(self.application(*kinds), ["native;a;c;", "native", "native", "a"])
        self.assertEqual(self.application("default", ONEAPI_DEVICE_SELECTOR="opencl:*"), ["c"])
        self.install("g", devices="cg")
        self.assertEqual(self.application(*kinds), ["g;g;native;a;c;", "g", "native", "a"])

    def test_filter_selector_counts_among_the_devices_that_match(self) -> None:
        for name, kind in zip("abcde", "ggacc"):
            self.install(name, devices=kind)
        rows = {
            "gpu": "a",
            "opencl:gpu:1": "b",
            "cpu": "native",
            "cpu:1": "d",
            "opencl:cpu:1": "e",
            "opencl:2": "c",
            "2": "native",
            "accelerator,gpu:1": "b",
            " OpenCL : ACC ": "c",
            "ext_oneapi_level_zero,opencl:cpu": "d",
        }
        self.assertEqual(self.application(*rows), list(rows.values()))
        absent, misspelt, empty = self.application("gpu:2", "opencl:gup", "")
        self.assertRegex(absent, r"^runtime error: .*asks for 'gpu:2'.*opencl:1 \(b\)")
        self.assertRegex(misspelt, "^runtime error: .*'gup' is not .* cpu, gpu and accelerator")
        self.assertRegex(empty, "^runtime error: .*empty")

    def test_errors_say_what_was_asked_for_and_what_exists(self) -> None:
        self.install("g")
        self.install("old", fault="no_spirv")
        gpu, aspects = self.application(
            "gpu_selector", "aspect_selector", ONEAPI_DEVICE_SELECTOR="!opencl:0"
        )
        for words in (
            "runtime error",
            "asks for a device with aspect::gpu.",
            "cuda has no device",
            "native_cpu:0 (",
            "opencl:0 (g) is left out: the term '!opencl:0'",
            "(old) is unusable",
            "sycl-ls --explain",
        ):
            self.assertIn(words, gpu)
        self.assertIn("with aspect::cpu and aspect::fp16 without aspect::fp64.", aspects)

    def test_a_misspelt_setting_fails_every_time(self) -> None:
        for line in self.application("list", "default", SYCL_DEVICE_FILTER="gup"):
            self.assertRegex(line, "^invalid object or value: SYCL_DEVICE_FILTER is 'gup'")


class RealDrivers(Machine):
    def test_intel_and_pocl_are_listed_and_run_kernels(self) -> None:
        self.register("intel", self.real("INTEL"))
        self.register("pocl", self.real("POCL"))
        devices = self.report("--check", ONEAPI_DEVICE_SELECTOR="opencl:cpu")["devices"]
        self.assertEqual(
            [(each["platform"], each["check"]["passed"]) for each in devices],
            [("Intel(R) OpenCL", True), ("Portable Computing Language", True)],
        )

    def test_intel_works_as_it_is_or_by_its_remedy(self) -> None:
        file = self.register("intel", self.real("INTEL"))
        del self.settings["LD_LIBRARY_PATH"]
        found = driver(self.report(), file)
        if found["outcome"] != "loaded":
            library = found["remedy"].partition("LD_PRELOAD=")[2].removesuffix(".")
            found = driver(self.report(LD_PRELOAD=library), file)
        self.assertEqual(found["outcome"], "loaded")

    def test_debians_pocl_works_or_is_explained(self) -> None:
        file = self.register("pocl", self.real("DEBIAN_POCL"))
        report = self.report("--check")
        if not names(report):
            self.assertEqual(driver(report, file)["outcome"], "unusable")
            self.assertIn("SPIR-V", driver(report, file)["cause"])
            self.assertIn("7.1", driver(report, file)["remedy"])

    def test_an_older_pocl_neither_hides_nor_crashes_a_newer_one(self) -> None:
        for old, new in (("a", "b"), ("b", "a")):
            older = self.register(old, self.real("DEBIAN_POCL"))
            newer = self.register(new, self.real("POCL"))
            report = self.report()
            self.assertEqual(driver(report, newer)["outcome"], "loaded")
            self.assertEqual(driver(report, older)["outcome"], "conflict")
            self.assertRegex(self.application("list")[0], "^native;cpu-[^;]*;$")

    def test_a_device_without_fp64_refuses_only_the_kernels_that_need_it(self) -> None:
        self.install("g", real=self.real("POCL"), fault="no_fp64")
        self.assertNotIn("fp64", self.report()["devices"][0]["aspects"])
        before, refusal, after = self.application("float", "double", "float")
        self.assertEqual((before, after), ("2.500000", "2.500000"))
        self.assertRegex(refusal, "^kernel not supported: .*fp64")

    def test_an_accelerator_runs_kernels(self) -> None:
        self.install("a", real=self.real("POCL"), devices="a")
        lines = self.application("default", "double", ONEAPI_DEVICE_SELECTOR="*:fpga")
        self.assertEqual(lines, ["a", "2.500000"])

    def test_check_notices_wrong_results_in_the_largest_groups(self) -> None:
        self.install("g", real=self.real("POCL"), fault="small_groups")
        check = self.report("--check", status=1)["devices"][0]["check"]
        self.assertRegex(check["message"], "a kernel with a barrier gave")


if __name__ == "__main__":
    unittest.main()
