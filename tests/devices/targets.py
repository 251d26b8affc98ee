"""Compiles the library's programs, as it generates them for each GPU, with clang.

With NAMEs, compiles every program of the trials whose names contain one, and prints what each
kernel uses. Without, compiles enough programs that every kernel file meets every kind of
target.
"""

import argparse
import re
import sys
from dataclasses import replace

import survey
from compilers import KINDS, TARGETS, Amd, CompileError
from survey import Scene, Setting

RESULTS = survey.BUILD / "targets"
HEADING = f"{'target':15}{'trial':34}{'kernel':26}group rows packet  regs spill stack  local"


def has_small_items(program):
    """Whether no type in it is larger than 8 bytes. The rest may spill."""
    sizes = re.findall(r"_Static_assert\(sizeof\(\w+\) == (\d+), \"the size on", program.source)
    wide_vector = r"(?:u?int|float)(?:3|4|8|16)|(?:u?long|double)\d+"
    vectors = re.search(rf"^typedef (?:{wide_vector}) aw_n\d+_t;", program.source, re.M)
    return all(int(size) <= 8 for size in sizes) and not vectors


def check(job):
    """Returns the lines of a program's report, and its faults."""
    target, trial, program = job
    try:
        source, usages = target.compile(program, RESULTS)
    except CompileError as error:
        return [], [f"{target.name} {trial}: does not compile:\n{error}"]
    shape = [program.define(f"AW_{name}") or 0 for name in ("GROUP_SIZE", "ROWS", "PACKET")]
    lines = [
        f"{target.name:15}{trial:34}{use.kernel:26}{shape[0]:5}{shape[1]:5}{shape[2]:7}"
        f"{use.registers:6}{use.spilled_bytes:6}{use.stack_bytes:6}{use.local_bytes:7}  "
        f"{source.stem}"
        for use in usages
    ]
    faults = [
        f"{target.name} {trial}: {use.kernel} spills {use.spilled_bytes} bytes: {source}"
        for use in usages
        if use.spilled_bytes and target.refuses_spills and has_small_items(program)
    ]
    return lines, faults


def every_program(target, trials, path, shapes):
    scenes = [Scene(trial, Setting(target.name, path=path), shapes=shapes) for trial in trials]
    jobs = {}
    for scene, programs in zip(scenes, survey.in_parallel(survey.rehearse, scenes)):
        for program in programs:
            jobs.setdefault(program, (target, scene.trial, program))
    return list(jobs.values())


def one_program_a_file(target):
    def restage(scene):
        return replace(scene, setting=replace(scene.setting, record=target.name))

    kind = next(kind for kind in KINDS if target in kind)
    own = sorted(survey.catalogue())[kind.index(target) :: len(kind)]
    jobs, built = [], set(survey.catalogue()) - set(own)
    for scene in survey.cover(restage, turn=TARGETS.index(target)):
        for program in scene.programs:
            if program.files - built:
                jobs.append((target, scene.trial, program))
                built |= program.files
    return jobs


def gaps_in(jobs):
    """Kernel files that no trial builds are faults. Some are rightly unused on some targets."""
    faults = []
    for file, scenes in sorted(survey.catalogue().items()):
        met = {target for target, _, program in jobs if file in program.files}
        if not scenes:
            faults.append(f"no conformance trial builds {file}")
        elif unmet := [kind[0].name for kind in KINDS if met.isdisjoint(kind)]:
            print(f"{file} was not built for the likes of", *unmet)
    return faults


def lost_sign_tests():
    """LLVM drops the sign test from one way of clamping a length that is on the device."""
    macro = re.search(r"^#define AW_CLAMPED.*", (survey.KERNELS / "expr/nodes.cl").read_text(), re.M)
    function = f"{macro[0]}\nulong clamped(int count, ulong most) {{ return AW_CLAMPED(count, most); }}"
    result = Amd("gfx90a").evaluate(function, "@clamped(i32 -1, i64 5)", RESULTS)
    return [] if result == "ret i64 0" else [f"on AMD, a length of -1 is clamped by: {result}"]


def parse_arguments():
    parser = argparse.ArgumentParser(prog="tools/check targets", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--full", action="store_true", help="every program of every trial")
    parser.add_argument("--target", action="append", type=str.lower,
                        choices=[target.name for target in TARGETS])
    parser.add_argument("--path", default="auto", type=str.lower,
                        choices=("auto", "single-pass", "multi-pass"))
    parser.add_argument("--shape", action="append", default=[], help="a tile shape to try",
                        metavar="FAMILY,BYTES,GROUP,ROWS,PACKET_BYTES,GROUPS_PER_UNIT")
    return parser.parse_args()


def main():
    asked = parse_arguments()
    targets = [target for target in TARGETS if not asked.target or target.name in asked.target]
    if asked.names or asked.full:
        trials = survey.trials_named(asked.names)
        jobs = []
        for target in targets:
            jobs += every_program(target, trials, asked.path, tuple(asked.shape))
        faults = [] if jobs else ["the trials built no program"]
    else:
        survey.catalogue()
        jobs = [job for some in survey.in_parallel(one_program_a_file, targets) for job in some]
        faults = gaps_in(jobs)

    print(HEADING)
    for lines, found in survey.in_parallel(check, jobs):
        for line in lines:
            print(line, flush=True)
        faults += found
    faults += lost_sign_tests() if jobs else []
    print(*faults, f"{len(jobs)} programs, {len(faults)} faults; code is in {RESULTS}", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
