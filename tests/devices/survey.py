"""Learns which programs the conformance trials build, by rehearsing them on recorded devices."""

import hashlib
import os
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ANYWARP_BUILD_DIR", ROOT / "build"))
KERNELS = Path(os.environ.get("ANYWARP_KERNEL_DIR", ROOT / "cl"))
JOBS = int(os.environ.get("ANYWARP_JOBS", len(os.sched_getaffinity(0))))
REHEARSE = BUILD / "tests/devices/rehearse"
REHEARSAL_SECONDS = 60
SHORT, LONG = 40000, 2000003  # Limits on the lengths of inputs.
ATTEMPTS = 4  # At a kernel file, before concluding that a setting does not use it.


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
class Setting:
    """A device of records.c, and the library's overrides."""

    record: str
    backend: str = "auto"
    path: str = "auto"
    width: int = 0
    max_group_size: int = 0
    shapes_of: str = ""

    @property
    def variables(self):
        names = ("backend", "path", "width", "max_group_size", "shapes_of")
        return {f"ANYWARP_{name.upper()}": str(getattr(self, name)) for name in names}


@dataclass(frozen=True)
class Scene:
    trial: str
    setting: Setting
    max_length: int = LONG
    shapes: tuple = ()  # For a rehearsal, as anywarp-bench's --shape spells them.

    @property
    def programs(self):
        return rehearse(self)

    @property
    def files(self):
        return frozenset().union(*(program.files for program in self.programs))


@cache
def rehearse(scene):
    try:
        run = subprocess.run(
            [REHEARSE, scene.setting.record, str(scene.max_length), scene.trial, *scene.shapes],
            env=environment(**scene.setting.variables),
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
    return tuple(map(Program, texts[0:-1:2], texts[1:-1:2]))


@cache
def all_trials(side="kernels"):
    return subprocess.check_output([REHEARSE, side], text=True).split()


def trials_named(names):
    """The trials whose names contain one of `names`; all of them if there are none."""
    names = [name.strip().lower() for name in names]
    trials = [trial for trial in all_trials() if not names or any(n in trial for n in names)]
    return trials or sys.exit("no trial has such a name; see anywarp-conform --list")


def one_of_each_case():
    firsts = {}
    for trial in all_trials():
        firsts.setdefault(trial.partition(":")[0], trial)
    return list(firsts.values())


def search_scenes():
    """Cheap scenes are tried first, and the others only while a file has none."""
    scenes = {file: {} for file in kernel_files()}
    roomy = Setting("sm_90")
    searches = (
        (one_of_each_case(), roomy, SHORT),
        (all_trials("host"), roomy, SHORT),
        (all_trials("host"), roomy, LONG),
        (one_of_each_case(), replace(roomy, path="multi-pass"), SHORT),
        (all_trials(), roomy, SHORT),
        (one_of_each_case(), Setting("pocl"), SHORT),
        (one_of_each_case(), roomy, LONG),
    )
    for trials, setting, max_length in searches:
        missing = {file for file, found in scenes.items() if not found}
        tried = [Scene(trial, setting, max_length) for trial in trials if missing]
        for scene, files in zip(tried, in_parallel(lambda scene: scene.files, tried)):
            for file in files & missing:
                scenes[file][scene] = len(scene.programs)
    return scenes


@cache
def catalogue():
    """For each kernel file, the scenes that build it and how many programs each does. The suites
    share it through a file, for as long as what it came from is unchanged."""
    origins = [Path(__file__), REHEARSE, BUILD / "src/libanywarp.so", *sorted(KERNELS.rglob("*.cl"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in origins)).hexdigest()[:12]
    kept = BUILD / "tests/devices" / f"catalogue-{digest}.pickle"
    if not kept.exists():
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(search_scenes()))
        draft.replace(kept)
    return pickle.loads(kept.read_bytes())


def cover(*restagings, turn=0):
    """A few scenes that build each kernel file that a setting uses. Each restaging turns a scene of
    the catalogue into one for that setting; later ones are a last resort. `turn` picks among the
    scenes that have about the fewest programs."""
    chosen, built = [], set()
    for file, counts in sorted(catalogue().items(), key=lambda entry: (len(entry[1]), entry[0])):
        if file in built or not counts:
            continue
        few = min(counts.values()) + 1
        known = sorted(counts, key=lambda scene: max(counts[scene], few))
        cheap = sum(count <= few for count in counts.values())
        known = known[turn % cheap :] + known[: turn % cheap]
        staged = (restage(scene) for restage in restagings for scene in known[:ATTEMPTS])
        if found := next((scene for scene in staged if file in scene.files), None):
            chosen.append(found)
            built |= found.files
    return chosen
