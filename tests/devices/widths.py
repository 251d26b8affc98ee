"""Runs the conformance cases through each back end at each lane width, on CPUs.

With NAMEs, runs the trials whose names contain one on every setting. Without, each case runs on one
of the settings, each kernel file through each native back end at both widths, and a planted 32-bit
lane mask must be caught.
"""

import argparse
import hashlib
import os
import re
import sys
from dataclasses import replace
from pathlib import Path

import running
import survey
from survey import Scene, Setting

DISGUISE = survey.BUILD / "tests/devices/disguise.so"
MODEL = Path(__file__).with_name("amd_model.cl")

# Intel's CPU runtime passes for each record but PoCL's.
SETTINGS = {
    "khronos-32": Setting("intel-cpu", "khronos", "single-pass", 32),
    "khronos-64": Setting("intel-cpu", "khronos", "multi-pass", 64),
    "intel-16": Setting("intel-gen9", "khronos"),
    "cdna-64": Setting("gfx90a", "amd"),
    "rdna-32": Setting("gfx1100", "amd"),
    "rdna-64": Setting("gfx1100-wave64", "amd"),
    "hopper-32": Setting("intel-cpu", "khronos", "single-pass", 32, shapes_of="sm_90"),
    "geforce-32": Setting("intel-cpu", "khronos", "single-pass", 32, shapes_of="sm_89"),
    "plain-32": Setting("pocl", "plain", "single-pass", 32),
    "plain-64": Setting("pocl", "plain", "multi-pass", 64),
}
# These differ from others only within cl/port or in their tile shapes, so by default they just take
# their turn at the cases. tools/check gives the plain back end its turns at width 32.
VARIANTS = {SETTINGS[name] for name in ("intel-16", "rdna-64", "hopper-32", "geforce-32", "plain-32")}
# Optimised, the model also takes the paths that are chosen for constant operands.
# That takes a minute a case at 64 lanes, so they are few.
OPTIMISED = [
    Scene("scan/exclusive:u32", SETTINGS["cdna-64"], survey.SHORT),
    Scene("scan/exclusive:u32", SETTINGS["rdna-32"], survey.SHORT),
    Scene("reduce/fused", SETTINGS["rdna-32"], survey.SHORT),
]
NAMES = {setting: name for name, setting in SETTINGS.items()}


def run_disguised(scene, **variables):
    return running.conform(
        scene,
        "0",
        OCL_ICD_VENDORS=f"{os.environ['ANYWARP_INTEL_CL']}/etc/OpenCL/vendors/",
        LD_PRELOAD=str(DISGUISE),
        DISGUISE=scene.setting.record,
        **variables,
    )


def run(scene, **variables):
    name = NAMES[scene.setting]
    if scene.setting.record == "pocl":
        # One compute unit, as in the rehearsal.
        outcome = running.conform(scene, "pocl", POCL_MAX_PTHREAD_COUNT="1", **variables)
    else:
        # The library cannot see the model, so its cache of binaries must not outlive one.
        model = hashlib.sha256(MODEL.read_bytes()).hexdigest()[:12]
        cache = survey.BUILD / "widths" / model / (name + variables.get("OPTIMISE", ""))
        outcome = run_disguised(scene, ANYWARP_CACHE_DIR=str(cache), **variables)
    ran_as_asked = re.search(rf" {scene.setting.backend} +\S+ +{name[-2:]} ", outcome.output)
    return replace(outcome, passed=outcome.passed and bool(ran_as_asked))


def rotation(settings):
    def covering(setting):
        turn = settings.index(setting)
        return survey.cover(lambda scene: replace(scene, setting=setting), turn=turn)

    survey.catalogue()
    covers = survey.in_parallel(covering, [each for each in settings if each not in VARIANTS])
    scenes = [scene for some in covers for scene in some]
    # tools/check already runs every case on PoCL, which compiles slowly.
    native = [setting for setting in settings if setting.record != "pocl"]
    covered = {scene.trial for scene in scenes if scene.setting in native}
    rest = [trial for trial in survey.one_of_each_case() if native and trial not in covered]
    return scenes + [
        Scene(trial, native[turn % len(native)], survey.SHORT) for turn, trial in enumerate(rest)
    ]


def catches_narrow_mask():
    """The fault must be harmless at width 32, and give wrong results at 64."""
    with running.planted("port/port.cl", "((aw_mask)1 << lane) - 1", "(1U << lane) - 1") as kernels:
        narrow, wide = (
            run(Scene("sort/pairs:u32", SETTINGS[name], survey.SHORT), ANYWARP_KERNEL_DIR=kernels)
            for name in ("rdna-32", "cdna-64")
        )
    caught = narrow.passed and re.search(r"\] is \S+, not ", wide.output)
    print("a planted 32-bit lane mask is", "caught" if caught else "MISSED")
    if not caught:
        print(narrow.output, wide.output)
    return caught


def checks_width_by_kernel():
    """The disguise gives the probe one width, and other kernels another."""
    scene = Scene("scan/inclusive:u32", Setting("rusticl", "khronos"), survey.SHORT)
    outcome = run_disguised(scene, ANYWARP_CACHE_DIR="off")
    print("a driver that chooses each kernel's width", "passed" if outcome.passed else "FAILED")
    if not outcome.passed:
        print(outcome.output)
    return outcome.passed


def finishes_without_waiting():
    """On the multi-pass path, tiles are planted to start last first, so that no sum is posted in
    time. A work-group that waited for one would hang. Tiles are small, to make the tree tall."""
    ticket = "carry_take_ticket_among(CARRY_TILE_STATE, tiles)"
    setting = replace(SETTINGS["intel-16"], max_group_size=32)
    scenes = [
        Scene("scan/slow-tiles", setting, survey.LONG),
        Scene("select/stencil", setting, survey.SHORT),
        Scene("reduce-by-key/in-order", setting, survey.SHORT),
    ]
    with running.planted(
        "device/engine/chain_single_pass.cl", ticket, f"tiles - 1 - {ticket}"
    ) as kernels:
        return not running.count_failures(
            lambda scene: run_disguised(scene, ANYWARP_KERNEL_DIR=kernels, ANYWARP_CACHE_DIR="off"),
            scenes,
            lambda scene: "last tile first",
        )


def main():
    parser = argparse.ArgumentParser(prog="tools/check widths", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--full", action="store_true", help="every trial on every setting")
    parser.add_argument("--setting", action="append", choices=SETTINGS, type=str.lower)
    parser.add_argument("--max-length", type=int, default=survey.SHORT, metavar="N",
                        help="for NAMEs and --full; default %(default)s")
    asked = parser.parse_args()
    settings = [SETTINGS[name] for name in asked.setting or SETTINGS]

    if asked.names or asked.full:
        trials = survey.trials_named(asked.names)
        scenes = [Scene(trial, each, asked.max_length) for each in settings for trial in trials]
    else:
        scenes = rotation(settings)
    failures = running.count_failures(run, scenes, lambda scene: NAMES[scene.setting])
    if not asked.names:
        failures += running.count_failures(
            lambda scene: run(scene, OPTIMISE="-O"),
            OPTIMISED,
            lambda scene: f"{NAMES[scene.setting]} optimised",
        )
        checks = [catches_narrow_mask, checks_width_by_kernel, finishes_without_waiting]
        failures += sum(not check() for check in checks)
    print(f"{len(scenes)} trials, {failures} failures")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
