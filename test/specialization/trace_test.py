"""SPOKE_TRACE."""

import collections
import json
import unittest

from program import ProgramTest


class TraceTest(ProgramTest):
    def spans_in(self, name):
        events = json.loads((self.folder / name).read_text())["traceEvents"]
        return [event for event in events if event["ph"] == "X"]

    def check_all_work(self, name, **settings):
        self.run_program(64, 3, "mixed", SPOKE_TRACE=name, **settings)
        spans = self.spans_in(name)
        counts = collections.Counter(span["cat"] for span in spans)
        self.assertEqual(
            counts, {"submission": 204, "kernel": 202, "copy": 2, "compilation": 4, "host task": 1}
        )
        submitted = [span for span in spans if span["cat"] == "submission"]
        ran = [span for span in spans if span["cat"] in ("kernel", "copy")]
        self.assertEqual([span["name"] for span in submitted], ["submit " + s["name"] for s in ran])
        self.assertEqual(ran[0]["args"], {"bytes": 400})
        self.assertIn("'\"'", ran[1]["name"])
        self.assertEqual(ran[-1]["args"]["global"], [1, 1, 64])
        self.assertEqual(len({span["tid"] for span in ran}), 1)
        self.assertLess(abs(ran[-1]["ts"] - submitted[-1]["ts"]), 60e6)

    def test_holds_all_work_on_the_cpu(self):
        self.check_all_work("my trace.json")

    def test_holds_all_work_on_the_default_device(self):
        self.check_all_work("trace.json", ONEAPI_DEVICE_SELECTOR="*:*")

    def test_processes_share_a_file_or_have_one_each(self):
        self.run_program(64, 3)
        for name in "all.json", "%p.json":
            processes = [self.start(64, 3, "mixed", SPOKE_TRACE=name) for _ in range(3)]
            for process in processes:
                self.finish(process)
            for process in processes:
                spans = self.spans_in(name.replace("%p", str(process.pid)))
                own = [span for span in spans if span["pid"] == process.pid]
                self.assertEqual(sum(span["cat"] == "kernel" for span in own), 202)

    def test_a_forked_child_adds_only_its_own_work(self):
        self.run_program(64, 3, "fork", SPOKE_TRACE="trace.json")
        kernels = [span["pid"] for span in self.spans_in("trace.json") if span["cat"] == "kernel"]
        self.assertEqual(sorted(collections.Counter(kernels).values()), [2, 4])

    def test_a_file_that_cannot_be_used_is_named_and_left_alone(self):
        (self.folder / "notes").write_text("my notes")
        for name in "notes", "missing/trace.json", ".":
            self.assertIn("SPOKE_TRACE names", self.run_program(1, 1, status=3, SPOKE_TRACE=name))
        self.assertEqual((self.folder / "notes").read_text(), "my notes")


if __name__ == "__main__":
    unittest.main()
