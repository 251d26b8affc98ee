"""anywarp-info, anywarp-conform and anywarp-bench, from the outside."""

import json
import os
import re
import shlex
import shutil
import statistics
import unittest
from xml.etree import ElementTree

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
                                env={"OCL_ICD_VENDORS": f"{self.scratch}/"})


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

    def plant_in_reduce(self, statement):
        if self.chosen_device()["class"] != "CPU":
            self.skipTest("a GPU must not be crashed or hung on purpose")
        kernel = shutil.copytree(ROOT / "cl", self.scratch / "cl") / "device/reduce.cl"
        planted = f"({{ {statement}; in_length(env); }})"
        kernel.write_text(kernel.read_text().replace("in_length(env)", planted))
        return ["--kernel-dir", self.scratch / "cl", "--path", "serial", "--quick"]

    def test_goes_on_after_a_crash(self):
        options = self.plant_in_reduce("__builtin_trap()")
        report = self.report("conform", *options, "reduce/sum:", "search/lower", status=1)
        crashed, *others = report["trials"]
        self.assertRegex(crashed["name"] + " " + crashed["message"], "^reduce/sum:.* crashed: ")
        self.assertEqual({trial["verdict"] for trial in others}, {"passed"})

    def test_a_hang_is_named(self):
        options = self.plant_in_reduce("for (volatile int always = 1; always;) continue")
        done = self.run_program(tool("conform"), *options, "--patience", 10, "reduce/sum:", status=1)
        self.assertRegex(done.stdout, r"reduce/sum:.* FAILED .*\n  the process hung: .*\n  reproduce: ")

    def test_a_skip_is_no_pass(self):
        report = self.report("conform", "--max-length", 1000, "accuracy/look-back", status=77)
        self.assertEqual((report["passed"], report["skipped"]), (0, 1))


class Report(ToolTest):
    def write_report(self, *arguments, status=0):
        return self.run_program(tool("report"), "--output", self.scratch / "a report", "--quick",
                                "--sweep", 1, "--items", 2000, *arguments, "reduce/widening", status=status)

    def test_it_has_every_part_and_overwrites_nothing(self):
        self.write_report()
        text = (self.scratch / "a report").read_text()
        self.assertRegex(text, r"(?s)Chosen: .*1 passed, 0 failed.*1 right, 0 failed.*=== End")
        self.assertIn("exists", self.write_report(status=2).stderr)
        self.assertEqual((self.scratch / "a report").read_text(), text)

    def test_a_failure_is_in_it(self):
        self.write_report("--device", "no such card", status=1)
        self.assertIn("no device matches", (self.scratch / "a report").read_text())

    def test_a_mistake_is_refused_at_once(self):
        self.assertIn('"many" is not a number', self.write_report("--sweep", "many", status=2).stderr)
        self.assertFalse((self.scratch / "a report").exists())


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


class Draws(ToolTest):
    def test_spellings_give_one_draw(self):
        for typed in (["reduce-by-key u32 values=f64 n=1500000 run=16"],
                      [" Reduce_By_Key  U32, run = 16, N=1.5M values=F64\r\n"],
                      ["aw_reduce_by_key u32 n=1,500,000 run=2^4 values=f64"],
                      ["reduce-by-key", "u32", "n=1.5e6", "run=16", "values=f64"]):
            self.assertEqual(self.report("bench", "--list", "--draw", *typed),
                             ["reduce-by-key u32 n=1500000 values=f64 run=16"])
        self.assertEqual(self.report("bench", "--list", "--draw", "top f32 rows=64 row=1k k=5"),
                         ["top f32 n=64000 row=1000 k=5"])

    def test_mistakes_name_their_cause(self):
        for typed, cause in [
            ("", '"" is not a primitive'),
            ("redcue u32 n=9", '"redcue" is not a primitive; these are: transform'),
            ("reduce float n=9", '"float" is not a type'),
            ("reduce f64x17 n=9", "up to 128 bytes"),
            ("reduce u32", "needs n="),
            ("reduce u32 n=1,5M", '"1,5m" is not a whole number'),
            ("reduce u32 n=2.5", '"2.5" is not a whole number'),
            ("reduce u32 n=3G", "from 1 to 2147483647"),
            ("reduce u32 n=9 n=10", "n: given twice"),
            ("reduce u32 n=9 k=3", '"k" is not one of its settings'),
            ("scan u32 n=9 exclusive=no", 'write it as "exclusive"'),
            ("unique u32 n=9", "needs run=N"),
            ("top u32 n=9 k=10", "k: is more than"),
            ("sort u32 n=9 data=gauss", '"gauss" is not a distribution'),
            ("sort u8 n=9 data=below:300", "from 1 to 256"),
            ("sort u32 n=9 data=timestamps", "64 bits"),
            ("segmented-sort u32 n=100 row=16", "not a whole number of rows"),
            ("histogram u8 n=9 bins=257", "bins: more than"),
            ("scan u64x16 n=2G", "over the device's limit"),
            ("argmin f32x3 n=9", "takes scalars"),
            ("scan u32 " + "x" * 300, "characters"),
        ]:
            with self.subTest(typed):
                self.expect_refusal("bench", ["--draw", typed], cause)
        self.expect_refusal("bench", ["scan", "f32", "n=9"], "put --draw before")

    def test_every_draw_of_a_sweep_reads_back(self):
        draws = self.report("bench", "--list", "--sweep", 2000, "--seed", 3)
        self.assertEqual(self.report("bench", "--list", *(f"--draw={text}" for text in draws)), draws)
        self.assertEqual(self.report("bench", "--list", "--sweep", 10, "--seed", 3), draws[:10])
        self.assertNotEqual(self.report("bench", "--list", "--sweep", 10, "--seed", 4), draws[:10])
        lengths = [int(re.search(r" n=(\d+)", text)[1]) for text in draws]
        self.assertEqual({len(str(length)) for length in lengths if length >= 100}, set(range(3, 9)))
        self.assertLess(sum(length.bit_count() == 1 for length in lengths), len(lengths) / 4)

    def test_every_primitive_runs_and_is_checked(self):
        draws = [
            "transform f32x3", "differences i16", "reduce f16 max", "scan bf16 exclusive offset",
            "select u8x3 keep=30", "argmin f64 data=normal", "count u8", "find i64 at=40",
            "unique u32 values=f32 run=3", "run-lengths u8 run=40", "search f32 needles=77",
            "reduce-by-key u32 values=f64 run=5", "scan-by-key i16 values=u32 run=9",
            "merge u32 values=u16 first=10", "sort u32 data=few:9 indices descending",
            "partition f32 three-ways", "multisplit u32 bins=5", "segmented-reduce f32 row=7 ragged",
            "segmented-scan u32 power-law", "segmented-sort u32 row=10", "batched-copy u32 row=30",
            "top f32 k=9 indices", "histogram f32 bins=10 data=smooth", "hash-build u32", "hash-find u32",
            "sort-by-two f32 values=i16 data=few:9",
            "hash-sum u32 bins=70", "hash-select u64", "reduce-by-group u32 values=f32 bins=6",
            "group-by u32 values=f32 bins=40", "segmented-argmax f32 row=20 ends", "nth i32 k=3",
            "matrix-reduce f32 row=20 by-columns", "matrix-scan u32 row=20 gap=3", "matrix-copy u8 row=30 by-columns",
        ]
        primitives = re.findall(r"(?m)^  (\S+) +n= ", self.run_program(tool("bench"), "--help-draws").stdout)
        self.assertCountEqual([text.split()[0] for text in draws], primitives)
        rows = self.report("bench", "--no-peers", *(f"--draw={text} n=600" for text in draws))["rows"]
        self.assertEqual([(row["trouble"], row["launches"] > 0) for row in rows], [("", True)] * len(draws))


class Sweep(ToolTest):
    SMALL = ["--no-peers", "--sweep", 4, "--items", 2000, "--jobs", 3, "reduce"]

    def test_worst_first_with_a_summary(self):
        report = self.report("bench", *self.SMALL)
        self.assertCountEqual([row["name"] for row in report["rows"]],
                              self.report("bench", "--list", *self.SMALL))
        shares = [row["peer_ms"] / row["ms"] for row in report["rows"]]
        for share, next_share in zip(shares, shares[1:]):
            self.assertLess(share, next_share * 1.01)
        [summary] = report["summaries"]
        self.assertEqual((summary["beside"], summary["count"]), ("copy", 4))
        for name, figure in ("geometric_mean", statistics.geometric_mean), ("median", statistics.median), ("worst", min):
            self.assertAlmostEqual(summary[name], figure(shares), delta=0.01 * figure(shares) + 1e-4)

    def test_planted_fault_is_found_and_repeated(self):
        kernels = shutil.copytree(ROOT / "cl", self.scratch / "it's $broken")
        planted = kernels / "device/engine/copy.cl"
        planted.write_text(planted.read_text().replace("in_length(env)", "(in_length(env) - 1)"))
        found = self.run_program(tool("bench"), "--no-peers", "--kernel-dir", kernels, "--sweep", 1,
                                 "--items", 2000, "transform", status=1).stdout
        self.assertIn("0 right, 1 failed", found)
        command = shlex.split(re.search(r"FAILED: the result is wrong\n  (.*)\n", found)[1])
        self.assertIn("the result is wrong", self.run_program(tool("bench"), *command[1:], status=1).stdout)

    def test_bad_arguments(self):
        self.expect_refusal("bench", ["--sweep", 3, "redcue"], '"redcue" is not a primitive')
        self.expect_refusal("bench", ["--seed", 3], "--seed: goes with --sweep")
        self.expect_refusal("bench", ["--sweep", 3, "--tune"], "takes no")
        self.expect_refusal("bench", ["--sweep", 3, "--device", "no such card"], "no device matches")

    def test_report_draws_saved_figures(self):
        report = self.report("bench", *self.SMALL)
        heading = {**report, "copy_rates": [report["copy_gb_per_s"]]}
        saved, docs = self.scratch / "figures.json", self.scratch / "docs"
        saved.write_text(json.dumps({"heading": heading, "troubles": [], "seed": 1, "sweep": report["rows"]}))
        docs.mkdir()
        shutil.copy(ROOT / "docs/performance.md", docs)
        self.run_program(ROOT / "tools/bench/report.py", "--json", saved, "--docs", docs)
        page = (docs / "performance.md").read_text()
        self.assertRegex(page, r"\| All \| 4 \|.* `reduce ")
        self.assertIn("| sort/u32 |", page, "a table that was not measured is lost")
        self.assertEqual(len(ElementTree.parse(docs / "performance.svg").findall("{*}circle")), 4)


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
    DIFFERENCES = ["--first", 16, "--draws", 1, "--repeats", 2, "--max-length", 50000]

    def test_right_results_pass(self):
        output = self.run_program(tool("soak"), *self.DIFFERENCES).stdout
        self.assertIn("[16] differences: ", output)
        self.assertIn("80 calls\n1 passed, 0 failed", output)

    def test_a_fault_in_place_is_found(self):
        kernels = shutil.copytree(ROOT / "cl", self.scratch / "cl")
        planted = kernels / "device/engine/neighbours.cl"
        planted.write_text(planted.read_text().replace("#if NEIGHBOURS_HAS_EDGES", "#if 0"))
        done = self.run_program(tool("soak"), *self.DIFFERENCES, "--kernel-dir", kernels, status=1)
        self.assertRegex(done.stdout, r"FAILED .* 2 wrong in place and 0 out of place")
        self.assertIn("--seed 1 --first 16 --draws 1", done.stdout)


if __name__ == "__main__":
    unittest.main()
