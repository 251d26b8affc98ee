"""Learns which programs the conformance trials build, by rehearsing them on recorded devices."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ANYWARP_BUILD_DIR", ROOT / "build"))
KERNELS = Path(os.environ.get("ANYWARP_KERNEL_DIR", ROOT / "cl"))
JOBS = int(os.environ.get("ANYWARP_JOBS", len(os.sched_getaffinity(0))))
REHEARSE = BUILD / "tests/devices/rehearse"
REHEARSAL_SECONDS = 60
DEFAULT_LENGTH = 0


def in_parallel(function, items):
    """Yields the results in order."""
    with ThreadPoolExecutor(JOBS) as pool:
        yield from pool.map(function, items)


def environment(**variables):
    """This process's, without the library's overrides, and with the kernels of the source tree."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ANYWARP_")}
    return {**kept, "ANYWARP_KERNEL_DIR": str(KERNELS), **variables}


@cache
def kernel_files():
    """The library's files that define kernels, but for the probe, which no trial builds."""
    return frozenset(
        str(path.relative_to(KERNELS))
        for path in KERNELS.glob("device/**/*.cl")
        if re.search(r"^\s*AW_KERNEL\b", path.read_text(), re.M)
    )


@dataclass(frozen=True)
class Program:
    options: str
    source: str

    @cached_property
    def files(self):
        """The kernel files that it includes."""
        included = re.findall(r'^#line 1 "anywarp/(.*)"', self.source, re.M)
        return kernel_files() & {os.path.normpath(name) for name in included}

    def define(self, macro):
        """The number that the host gave a macro, or None."""
        found = re.search(rf"^#define {macro} (\d+)$", self.source, re.M)
        return found and int(found[1])


@dataclass(frozen=True)
class Rehearsal:
    trial: str
    programs: tuple
    seconds: float

    @cached_property
    def files(self):
        return frozenset().union(*(program.files for program in self.programs))


@cache
def all_trials():
    return subprocess.run([REHEARSE], capture_output=True, text=True, check=True).stdout.split()


def trials_named(names):
    """The trials whose names contain one of `names`; all of them if there are none."""
    names = [name.strip().lower() for name in names]
    trials = [trial for trial in all_trials() if not names or any(n in trial for n in names)]
    return trials or sys.exit("no trial has such a name; see anywarp-conform --list")


def first_of_each_case(trials):
    firsts = {}
    for trial in trials:
        firsts.setdefault(trial.partition(":")[0], trial)
    return list(firsts.values())


@cache
def rehearse(trial, record, max_length=DEFAULT_LENGTH, **overrides):
    """`overrides` are the library's, in lower case: backend, path and width."""
    variables = {f"ANYWARP_{name.upper()}": str(value) for name, value in overrides.items()}
    start = time.monotonic()
    try:
        run = subprocess.run(
            [REHEARSE, record, str(max_length), trial],
            env=environment(**variables),
            capture_output=True,
            timeout=REHEARSAL_SECONDS,
            check=False,
        )
        if run.returncode > 0:
            sys.exit(run.stderr.decode(errors="replace"))
        output = run.stdout
    except subprocess.TimeoutExpired as expired:
        output = expired.stdout or b""
    texts = output.decode(errors="replace").split("\0")
    programs = tuple(map(Program, texts[0:-1:2], texts[1:-1:2]))
    return Rehearsal(trial, programs, time.monotonic() - start)


def cover(rehearsals, files, cost, turn=0):
    """A few rehearsals that between them build as many of `files` as can be. Where several are
    about as cheap, `turn` picks among them."""
    missing, chosen = set(files), []
    while useful := [rehearsal for rehearsal in rehearsals if rehearsal.files & missing]:
        prices = [cost(rehearsal) / len(rehearsal.files & missing) for rehearsal in useful]
        cheap = [each for each, price in zip(useful, prices) if price <= 1.5 * min(prices)]
        chosen.append(cheap[turn % len(cheap)])
        missing -= chosen[-1].files
    return chosen
