"""Runs the plain back end under Oclgrind, which reports races and bad accesses.

With NAMEs, runs the trials whose names contain one. Without, runs enough trials that each kernel
file is simulated, and a planted missing barrier must be caught.
"""

import argparse
import sys
import tempfile
from dataclasses import replace

import running
import survey
from survey import Scene, Setting

# The simulator is a thousand times slower than a CPU. Small warps and groups make small tiles, so
# that short inputs still have several warps a tile and several tiles.
SETTING = Setting("oclgrind", "plain", "multi-pass", width=4, max_group_size=16)
MAX_LENGTH = 1000


def run(scene, **variables):
    with tempfile.NamedTemporaryFile("r", errors="replace") as log:
        simulator = ["oclgrind", "--data-races", "--max-errors", "3", "--num-threads", "1",
                     "--log", log.name]
        outcome = running.conform(scene, "oclgrind", simulator, ANYWARP_CACHE_DIR="off", **variables)
        # Oclgrind's exit status is its program's, whatever it found.
        findings = log.read().strip()
    return replace(outcome, passed=outcome.passed and not findings, output=outcome.output + findings)


def one_scene_a_file(setting):
    def restaging(max_length, **changes):
        return lambda scene: Scene(scene.trial, replace(setting, **changes), max_length)

    scenes = survey.cover(
        restaging(MAX_LENGTH),
        restaging(MAX_LENGTH, path="single-pass"),
        restaging(5 * MAX_LENGTH),
        restaging(20 * MAX_LENGTH),
    )
    # A long sort's methods share their kernel files, and the keys choose among them.
    scenes.append(Scene("sort/methods:u32", setting, 5 * MAX_LENGTH))
    # So do the layouts of a matrix's patches.
    for trial in ("column-scan/layouts:i8", "row-scan/layouts:i8"):
        scenes.append(Scene(trial, replace(setting, path="single-pass"), 5 * MAX_LENGTH))
    reached = frozenset().union(*(scene.files for scene in scenes))
    for file in sorted(survey.kernel_files() - reached):
        print(f"{file} is not used with so few items")
    return list(dict.fromkeys(scenes))


def catches_missing_barrier():
    read = "word = lanes->words[aw_warp()][source];"
    with running.planted("port/plain.cl", read + "\n    aw_warp_sync();", read) as kernels:
        outcome = run(Scene("scan/inclusive:u32", SETTING, MAX_LENGTH), ANYWARP_KERNEL_DIR=kernels)
    caught = "data race at local memory" in outcome.output
    print("a planted missing barrier is", "caught" if caught else f"MISSED\n{outcome.output}")
    return caught


def main():
    parser = argparse.ArgumentParser(prog="tools/check races", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--full", action="store_true", help="every trial")
    parser.add_argument("--path", default=SETTING.path, type=str.lower,
                        choices=("single-pass", "multi-pass"))
    parser.add_argument("--max-length", type=int, default=MAX_LENGTH, metavar="N",
                        help="for NAMEs and --full; default %(default)s")
    asked = parser.parse_args()
    setting = replace(SETTING, path=asked.path)

    if asked.names or asked.full:
        trials = survey.trials_named(asked.names)
        scenes = [Scene(trial, setting, asked.max_length) for trial in trials]
    else:
        scenes = one_scene_a_file(setting)
    failures = running.count_failures(run, scenes, lambda scene: scene.setting.path)
    failures += not asked.names and not catches_missing_barrier()
    print(f"{len(scenes)} trials, {failures} failures")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
