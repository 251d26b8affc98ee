"""Compiles the library's programs, as it generates them for each GPU, with clang.

With NAMEs, compiles every program of the trials whose names contain one, and prints what each
kernel uses. Without, compiles enough programs that every kernel file meets every target.
"""

import argparse
import re
import sys

import survey
from compilers import TARGETS, CompileError

RESULTS = survey.BUILD / "targets"
HEADING = f"{'target':15}{'trial':34}{'kernel':26}group rows packet  regs spill stack  local"


def has_small_items(program):
    """Whether no type in it is larger than 8 bytes. The rest may spill."""
    sizes = re.findall(r"_Static_assert\(sizeof\(\w+\) == (\d+), \"the size on", program.source)
    vectors = re.search(r"^AW_\w+\(.*\b(?:(?:u?int|float)(?:3|4|8|16)|(?:u?long|double)\d+)\b",
                        program.source, re.M)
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
        if use.spilled_bytes and has_small_items(program)
    ]
    return lines, faults


def every_program(targets, trials, **overrides):
    pairs = [(target, trial) for target in targets for trial in trials]
    rehearsals = survey.in_parallel(
        lambda pair: survey.rehearse(pair[1], pair[0].name, **overrides), pairs
    )
    jobs = {}
    for (target, trial), rehearsal in zip(pairs, rehearsals):
        for program in rehearsal.programs:
            jobs.setdefault((target, program), (target, trial, program))
    return list(jobs.values())


def main():
    by_name = {target.name: target for target in TARGETS}
    parser = argparse.ArgumentParser(prog="tools/check targets", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--target", action="append", choices=by_name, type=str.lower)
    parser.add_argument("--path", default="auto", choices=("auto", "single-pass", "multi-pass"))
    asked = parser.parse_args()
    targets = [by_name[name] for name in asked.target or by_name]

    jobs = every_program(targets, survey.trials_named(asked.names), path=asked.path)
    faults = [] if jobs else ["the trials built no program"]
    print(HEADING)
    for lines, found in survey.in_parallel(check, jobs):
        for line in lines:
            print(line, flush=True)
        faults += found
    print(*faults, f"{len(jobs)} programs, {len(faults)} faults; code is in {RESULTS}", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
