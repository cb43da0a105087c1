"""What sycl-ls prints, among drivers that work, misbehave, crash and hang."""

import random
import re
import unittest

from machine import Machine, driver, names

LINE = re.compile(r"\[(\w+:(?:cpu|gpu|fpga))\]\[(\w+:\d+)\] (.+, .+ \[.*\])")


class Listing(Machine):
    def test_has_a_line_for_each_device(self) -> None:
        self.install("a", devices="a", version="7.5")
        result = self.sycl_ls()
        native, fake = result.stdout.splitlines()
        self.assertRegex(native, r"^\[native_cpu:cpu\]\[native_cpu:0\] .+, .+ \[.+\]$")
        self.assertEqual(fake, "[opencl:fpga][opencl:0] a platform, a OpenCL 3.0 [7.5]")
        self.assertEqual(result.stderr, "")

    def test_every_label_selects_its_device(self) -> None:
        choose = random.Random(3)
        for _ in range(4):
            for name in "abc":
                kinds = choose.choices("cga", k=choose.randint(1, 2))
                self.install(name, devices="".join(kinds), version=str(choose.random()))
            for line in self.sycl_ls().stdout.splitlines():
                match = LINE.fullmatch(line)
                assert match, line
                kind, number, rest = match.groups()
                want = f"[{kind}] {rest}\n"
                self.assertIn(want, self.sycl_ls(ONEAPI_DEVICE_SELECTOR=kind).stdout)
                self.assertEqual(want, self.sycl_ls(ONEAPI_DEVICE_SELECTOR=number).stdout)

    def test_says_when_it_is_filtered_and_can_ignore_that(self) -> None:
        self.install("a")
        whole = self.sycl_ls().stdout
        for setting in ("ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_FILTER"):
            settings = {setting: "opencl:gpu,7"}
            result = self.sycl_ls(status=0, **settings)
            self.assertRegex(result.stdout, r"\A\[opencl:gpu\] a platform.*\n\Z")
            self.assertRegex(result.stderr, f"(?s)filtered by {setting}.*7' .* matches no device")
            ignoring = self.sycl_ls("--ignore-device-selectors", status=0, **settings)
            self.assertEqual(ignoring.stdout, whole)

    def test_fails_on_a_misspelt_word_or_with_no_device(self) -> None:
        for option in ("--verbose", "--explain", "--check", "--json"):
            misspelt = self.sycl_ls(option, status=1, ONEAPI_DEVICE_SELECTOR="cuda:gpus")
            self.assertIn("'gpus' is not a device. Use cpu, gpu", misspelt.stderr)
            none = self.sycl_ls(option, status=1, ONEAPI_DEVICE_SELECTOR="hip:*")
            self.assertIn("no term of ONEAPI_DEVICE_SELECTOR='hip:*' selects it", none.stderr)
        self.assertRegex(self.sycl_ls("--all", status=2).stderr, "(?s)'--all' is not an.*Usage")

    def test_prints_limits_and_aspects_on_request(self) -> None:
        text = self.sycl_ls("--verbose").stdout
        self.assertRegex(text, "(?s)Sub-group sizes :[ 0-9]* 32.*Aspects +: cpu .*Default.*yes")

    def test_keeps_its_form_whatever_a_driver_says(self) -> None:
        name = 'a "b"\\ {} %s\n\t\x1b[2J é'
        self.install("a", name=name + "\udcff", fault="chatter")
        self.assertEqual(names(self.report()), [name + "\ufffd"])
        self.assertEqual(names(self.report("--explain")), [name + "\ufffd"])
        lines = self.sycl_ls().stdout.splitlines()
        self.assertEqual([bool(LINE.fullmatch(line)) for line in lines], [True, True])
        self.assertNotIn("\x1b", lines[0])


class Explaining(Machine):
    def test_gives_file_outcome_cause_and_remedy(self) -> None:
        file = self.register("gone", "/nowhere/libgone.so")
        self.install("a", devices="gg")
        text = self.sycl_ls("--explain", ONEAPI_DEVICE_SELECTOR="!opencl:1;!cuda:*").stdout
        self.assertRegex(
            text,
            f"opencl: missing\n +Registration +: {file}\n +Library +: /nowhere/libgone.so\n"
            f" +Cause +: .*No such file.*\n +Remedy +: .*{file}",
        )
        self.assertRegex(text, r"cuda: left out\n.*\n +Cause +: the term '!cuda:\*'")
        self.assertRegex(text, r"\[opencl:1\] a: left out\n +Cause +: the term '!opencl:1'")
        self.assertIn("libgone.so", self.sycl_ls().stderr)

    def test_says_which_entries_are_the_same_hardware(self) -> None:
        for name, uuid in (("a", "one"), ("b", "two"), ("c", "one")):
            self.install(name, uuid=uuid)
        same = [each["same_hardware"] for each in self.report()["devices"]]
        self.assertEqual(same, [["opencl:2"], [], ["opencl:0"], []])
        self.assertRegex(
            self.sycl_ls("--explain").stdout, r"a: listed\n.*the same hardware as opencl:2\n"
        )

    def test_names_a_driver_that_crashes_and_reports_the_rest(self) -> None:
        self.install("a")
        self.install("z")
        rows = {"crash": "Segmentation fault", "exit": "status 0", "clash": "after those before"}
        for fault, cause in rows.items():
            file = self.install("m", fault=fault)
            for options, status in ((["--explain"], 0), ([], 1)):
                with self.subTest(fault=fault, options=options):
                    report = self.report(*options, status=status)
                    self.assertEqual(names(report), ["a", "z"])
                    self.assertEqual(driver(report, file)["outcome"], "crashed")
                    self.assertIn(cause, driver(report, file)["cause"])
                    self.assertIn(str(file), driver(report, file)["remedy"])

    def test_names_a_driver_that_hangs_and_reports_the_rest(self) -> None:
        file = self.install("a", fault="hang")
        self.install("b")
        report = self.report(
            "--explain", SPOKE_PROBE_SECONDS="3", ONEAPI_DEVICE_SELECTOR="opencl:*"
        )
        self.assertEqual(names(report), ["b"])
        self.assertEqual(driver(report, file)["outcome"], "timed out")


class Checking(Machine):
    def test_passes_on_the_cpu_at_its_largest_work_group_size(self) -> None:
        size = self.report()["devices"][0]["max_work_group_size"]
        self.assertRegex(self.sycl_ls("--check").stdout, f"Check +: passed: .*groups of {size}\n")

    def test_fails_on_one_device_and_goes_on_to_the_next(self) -> None:
        self.install("a", fault="crash_in_context")
        self.install("b")
        crashing, refusing, native = (
            each["check"] for each in self.report("--check", status=1)["devices"]
        )
        self.assertEqual([each["passed"] for each in (crashing, refusing, native)], [0, 0, 1])
        self.assertIn("crashed", crashing["message"])
        self.assertIn("CL_OUT_OF_RESOURCES", refusing["message"])

    def test_fails_when_a_driver_crashes_before_it_lists_a_device(self) -> None:
        self.install("a", fault="crash")
        result = self.sycl_ls("--check", status=1)
        self.assertIn("passed", result.stdout)
        self.assertRegex(result.stderr, r"liba\.so: .*crashed")


if __name__ == "__main__":
    unittest.main()
