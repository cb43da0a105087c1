"""Variants as a user gets them: compiled in the background, and kept for later runs."""

import threading
import unittest

from program import HOT, ProgramTest


class BackgroundTest(ProgramTest):
    def wait_for_variant(self, width, mode="wait", **settings):
        process = self.start(HOT, width, mode, SPOKE_REPORT="1", **settings)
        watchdog = threading.Timer(300, process.kill)
        watchdog.start()
        line = next((line for line in process.stderr if "): specialised" in line), "")
        watchdog.cancel()
        self.finish(process)
        return line

    def test_a_later_run_has_the_variant_at_once_and_loads_no_llvm(self):
        self.assertIn("compiled in the background", self.wait_for_variant(3))
        again = self.run_program(HOT, 3, SPOKE_REPORT="1", LD_DEBUG="files")
        self.assertIn("specialised, from the cache", again)
        self.assertIn(" = 3", again)
        self.assertNotIn("libLLVM", again)
        self.assertNotIn(" = 3", self.run_program(HOT, 4, SPOKE_REPORT="1"))

        turned_off = self.run_program(HOT, 3, SPOKE_REPORT="1", SPOKE_SPECIALIZE=" off\r")
        self.assertIn("not specialised: SPOKE_SPECIALIZE is 0", turned_off)
        self.assertNotIn("): specialised", turned_off)

    def test_a_variant_arrives_without_a_cache(self):
        self.assertIn("in the background", self.wait_for_variant(2, SPOKE_CACHE_MAX_MB="0"))

    def test_contexts_may_end_while_their_variants_are_compiled(self):
        for devices in "native_cpu:*", "*:*":
            self.assertIn(
                "specialised", self.wait_for_variant(2, "brief", ONEAPI_DEVICE_SELECTOR=devices)
            )

    def test_a_short_program_leaves_no_variant(self):
        report = self.run_program(100, 3, SPOKE_REPORT="1")
        self.assertIn("not specialised yet", report)
        self.assertNotIn("): specialised", self.run_program(100, 3, SPOKE_REPORT="1"))

    def test_exit_and_fork_during_a_compilation_are_quiet(self):
        for width, mode in enumerate(["once", "fork", "once", "fork"], 2):
            self.assertEqual(self.run_program(HOT, width, mode), "")
        self.assertEqual(self.run_program(HOT, 2, ONEAPI_DEVICE_SELECTOR="*:*"), "")

    def test_a_wrong_setting_is_named(self):
        for name in "SPOKE_SPECIALIZE", "SPOKE_REPORT":
            self.assertIn(name, self.run_program(1, 1, status=3, **{name: "maybe"}))


if __name__ == "__main__":
    unittest.main()
