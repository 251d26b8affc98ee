"""anywarp-info, anywarp-conform and anywarp-bench, from the outside."""

import json
import os
import re
import shutil
import unittest

from programs import ROOT, ProgramTest, tool

# The cheapest work that each tool can be given.
SMALL_JOBS = {
    "info": [],
    "conform": ["--quick", "reduce/widening"],
    "bench": ["--no-peers", "--items", "2^10", "reduce/u32"],
}


class ToolTest(ProgramTest):
    def report(self, name, *arguments, **options):
        return json.loads(self.run_program(tool(name), "--json", *arguments, **options).stdout)

    def chosen_device(self):
        report = self.report("info")
        return report["devices"][report["chosen"]]

    def expect_refusal(self, name, arguments, cause, env=None):
        done = self.run_program(tool(name), *arguments, status=2, env=env)
        self.assertIn(cause, done.stderr)


class EveryTool(ToolTest):
    def test_help(self):
        for name in SMALL_JOBS:
            text = self.run_program(tool(name), "--help").stdout
            self.assertTrue(text.startswith(f"Usage: anywarp-{name} "), text)
            for option in "--device", "--json", "--version":
                self.assertIn(f"\n  {option} ", text)

    def test_version(self):
        version = os.environ["ANYWARP_EXPECTED_VERSION"]
        for name in SMALL_JOBS:
            self.assertEqual(self.run_program(tool(name), "--version").stdout,
                             f"anywarp-{name} {version}\n")

    def test_bad_options_name_their_cause(self):
        for name, job in SMALL_JOBS.items():
            for arguments, cause in [
                (["--bogus"], "--bogus"),
                (["--device"], "requires an argument"),
                (["--device", "no such card"], 'no device matches "no such card"'),
                (["--backend", "cuda"], '"cuda" is not plain, nvidia'),
                (["--path", "fast"], '"fast" is not single-pass'),
                (["--width", "-1"], '"-1" is not a number from 1 to 64'),
                (["--width", "32x"], '"32x" is not a number'),
                (["--max-group-size", "2^99"], '"2^99" is not a number'),
                (["--kernel-dir", self.scratch], str(self.scratch)),
            ]:
                with self.subTest(tool=name, arguments=arguments):
                    self.expect_refusal(name, job + arguments, cause)

    def test_no_driver_says_what_to_install(self):
        for name, job in SMALL_JOBS.items():
            self.expect_refusal(name, job, "pocl-opencl-icd",
                                env={"OCL_ICD_VENDORS": str(self.scratch)})


class Info(ToolTest):
    def test_text_agrees_with_json(self):
        report = self.report("info")
        text = self.run_program(tool("info")).stdout
        self.assertIsNone(report["error"])
        self.assertIn(f"Chosen:  device {report['chosen']} ({report['reason']})", text)
        for device in report["devices"]:
            self.assertIn(f"Device {device['index']}: {device['name']}\n", text)
            self.assertIn(f"{device['lane_width']} ({device['width_source']})", text)

    def test_device_by_index_or_by_name_as_typed(self):
        device = self.chosen_device()
        for selector in str(device["index"]), f" {device['name'].upper()} \r":
            for report in (self.report("info", "--device", selector),
                           self.report("info", env={"ANYWARP_DEVICE": selector})):
                self.assertEqual(report["devices"][report["chosen"]]["name"], device["name"])

    def test_overrides_show(self):
        report = self.report("info", "--backend", "PLAIN", "--path", " Multi-Pass", "--width", "8")
        device = report["devices"][report["chosen"]]
        self.assertEqual((device["backend"], device["path"], device["lane_width"]),
                         ("plain", "multi-pass", 8))

    def test_paths_stay_text(self):
        kernels = self.scratch / 'a "b\\c\n\té'
        shutil.copytree(ROOT / "cl", kernels)
        report = self.report("info", "--kernel-dir", kernels,
                             env={"ANYWARP_CACHE_DIR": str(kernels / "cache")})
        self.assertEqual((report["kernel_dir"], report["cache_dir"]),
                         (str(kernels), str(kernels / "cache")))

    def test_failure_is_still_json(self):
        report = self.report("info", "--device", 'a "card"', status=2)
        self.assertIsNone(report["chosen"])
        self.assertIn('a "card"', report["error"])
        self.assertTrue(report["devices"])

    def test_stray_argument(self):
        self.expect_refusal("info", ["gpu"], '"gpu" is not an option')


class Conform(ToolTest):
    def test_json(self):
        name = self.chosen_device()["name"]
        report = self.report("conform", "--device", name, "--quick", " Reduce/Widening ")
        self.assertEqual((report["device"], report["passed"], report["failed"]), (name, 1, 0))
        self.assertRegex(report["trials"][0]["name"], "^reduce/widening")

    def test_list(self):
        names = self.run_program(tool("conform"), "--list").stdout.split()
        self.assertEqual(names, self.report("conform", "--list"))
        self.assertEqual(len(names), len(set(names)), "two cases have one name")
        self.assertEqual(self.report("conform", "--list", "scan/"),
                         [name for name in names if "scan/" in name])

    def test_one_mistyped_name_is_refused(self):
        self.expect_refusal("conform", ["reduce/sum", "redcue"], '"redcue"')

    def test_bad_shard(self):
        self.expect_refusal("conform", ["--shard", "3"], "K/N")
        self.expect_refusal("conform", ["--shard", "4/3"], "from 1 to 3")

    def test_planted_fault_is_found_and_reproduced(self):
        kernels = self.scratch / "it's $broken"
        shutil.copytree(ROOT / "cl", kernels)
        command = [tool("conform"), "--kernel-dir", kernels, "--quick", "reduce/sum:"]
        self.assertIn("1 passed, 0 failed", self.run_program(*command).stdout)

        kernel = kernels / "device" / "reduce.cl"
        source = kernel.read_text()
        self.assertIn("in_length(env)", source)
        one_short_when_long = "(in_length(env) - (in_length(env) > 1000))"
        kernel.write_text(source.replace("in_length(env)", one_short_when_long))
        found = self.run_program(*command, status=1).stdout
        self.assertIn("0 passed, 1 failed", found)

        cause, reproducer = re.search(r"FAILED .*\n  (.*)\n  reproduce: (.*)\n", found).groups()
        self.assertRegex(cause, r"with \d+ items: .* is -?\d+, not -?\d+")
        path = f"{tool('conform').parent}{os.pathsep}{os.environ['PATH']}"
        again = self.run_program("sh", "-c", reproducer, status=1, env={"PATH": path}).stdout
        self.assertIn(cause, again)
        self.assertEqual(self.report("conform", *command[1:], status=1)["trials"][0]["message"],
                         cause)


class Bench(ToolTest):
    def test_json(self):
        name = self.chosen_device()["name"]
        report = self.report("bench", "--device", name, *SMALL_JOBS["bench"])
        row = report["rows"][0]
        self.assertEqual((report["device"], row["name"], row["items"], row["trouble"]),
                         (name, "reduce/u32", 1024, ""))
        self.assertGreater(row["ms"], 0)

    def test_tune_saves_and_never_overwrites_a_damaged_file(self):
        env = {"ANYWARP_TUNING_DIR": str(self.scratch)}
        rows = self.report("bench", "--tune", *SMALL_JOBS["bench"], env=env)["rows"]
        self.assertEqual([(row["name"].strip(), row["trouble"]) for row in rows],
                         [("reduce/u32", ""), ("tuned", "")])
        [saved] = self.scratch.glob("*.txt")
        info = self.report("info", env=env)
        self.assertEqual((info["tuning_file"], info["tuning_problem"]), (str(saved), None))

        damaged = saved.read_text() + "junk\n"
        saved.write_text(damaged)
        for arguments, status in ([], 0), (["--tune"], 2):
            done = self.run_program(tool("bench"), *arguments, *SMALL_JOBS["bench"], env=env,
                                    status=status)
            self.assertIn("is ignored: line", done.stderr)
        self.assertEqual(saved.read_text(), damaged)

    def test_list(self):
        names = self.run_program(tool("bench"), "--list").stdout.split()
        self.assertEqual(names, self.report("bench", "--list"))
        self.assertIn("reduce/u32", names)

    def test_bad_arguments(self):
        self.expect_refusal("bench", ["redcue"], "no row")
        self.expect_refusal("bench", ["--items", "1e6"], '"1e6" is not a number')


class Scripts(ProgramTest):
    def test_check_lists_its_suites(self):
        done = self.run_program(ROOT / "tools/check", "../quickstart", status=2)
        self.assertIn('no suite "../quickstart"', done.stderr)
        for suite in self.run_program(ROOT / "tools/check", "--list").stdout.split():
            self.assertRegex(done.stderr, rf"\n  {suite} +\w", "a suite has no description")

    def test_quickstart_refuses_a_missing_file_before_it_builds(self):
        done = self.run_program(ROOT / "tools/quickstart", self.scratch / "none", status=1)
        self.assertIn("is not a file that can be read", done.stderr)
        self.assertEqual(done.stdout, "")


class Soak(ToolTest):
    DIFFERENCES = ["--first", 14, "--draws", 1, "--repeats", 2, "--max-length", 50000]

    def test_right_results_pass(self):
        output = self.run_program(tool("soak"), *self.DIFFERENCES).stdout
        self.assertIn("[14] differences: ", output)
        self.assertIn("64 calls\n1 passed, 0 failed", output)

    def test_a_fault_in_place_is_found(self):
        kernels = shutil.copytree(ROOT / "cl", self.scratch / "cl")
        planted = kernels / "device/engine/neighbours.cl"
        planted.write_text(planted.read_text().replace("#if NEIGHBOURS_HAS_EDGES", "#if 0"))
        done = self.run_program(tool("soak"), *self.DIFFERENCES, "--kernel-dir", kernels, status=1)
        self.assertRegex(done.stdout, r"FAILED .* 2 wrong in place and 0 out of place")
        self.assertIn("--seed 1 --first 14 --draws 1", done.stdout)


if __name__ == "__main__":
    unittest.main()
