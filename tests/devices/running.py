"""Runs scenes with anywarp-conform, also on kernels that have a planted fault."""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import survey

CONFORM = survey.BUILD / "tools/anywarp-conform"
TRIAL_SECONDS = 240
ALL_SKIPPED = 77


@dataclass(frozen=True)
class Outcome:
    passed: bool  # Or was skipped.
    output: str
    seconds: float
    skipped: bool


def conform(scene, device, launcher=(), **variables):
    """Fails unless the device's name, vendor or platform contains `device`."""
    command = [*launcher, CONFORM, "--device", device, "--max-length", str(scene.max_length)]
    start = time.monotonic()
    run = subprocess.run(
        [*command, "--patience", str(TRIAL_SECONDS), scene.trial],
        env=survey.environment(**scene.setting.variables, **variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    return Outcome(run.returncode in (0, ALL_SKIPPED), run.stdout.decode(errors="replace"),
                   time.monotonic() - start, skipped=run.returncode == ALL_SKIPPED)


def count_failures(run, scenes, label):
    """Prints the Outcome that `run` gives for each scene."""
    failures = 0
    for scene, outcome in zip(scenes, survey.in_parallel(run, scenes)):
        verdict = "FAILED" if not outcome.passed else "skipped" if outcome.skipped else "passed"
        print(f"{label(scene):20}{scene.trial:42}{verdict} {outcome.seconds:.1f} s", flush=True)
        if not outcome.passed:
            print(outcome.output, flush=True)
            failures += 1
    return failures


@contextmanager
def planted(file, right, wrong):
    """Gives a copy of the kernel directory in which `file` says `wrong` where it said `right`."""
    with tempfile.TemporaryDirectory() as scratch:
        kernels = shutil.copytree(survey.KERNELS, Path(scratch, "cl"))
        text = (kernels / file).read_text()
        if text.count(right) != 1:
            sys.exit(f"cannot plant a fault: {file} does not say {right!r} exactly once")
        (kernels / file).write_text(text.replace(right, wrong))
        yield str(kernels)
