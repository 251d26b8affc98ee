"""Running the built programs as a user would."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ANYWARP_BUILD", ROOT / "build"))


def tool(name):
    return BUILD / "tools" / (name if name in ("bench", "soak") else "") / f"anywarp-{name}"


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)

    def run_program(self, *command, status=0, env=None, stdin=""):
        """Runs a command with `env` added to the environment, and checks its exit status."""
        done = subprocess.run([str(word) for word in command], env={**os.environ, **(env or {})},
                              input=stdin, capture_output=True, text=True, errors="replace",
                              timeout=240, check=False)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done
