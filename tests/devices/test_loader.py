"""anywarp-info, the first argument, under the real loader with untidy folders of ICD files."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

INFO = sys.argv.pop(1)
INSTALLED = sorted(Path(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")).glob("*.icd"))


def devices_with(libraries):
    with tempfile.TemporaryDirectory() as folder:
        for number, library in enumerate(libraries):
            Path(folder, f"{number}.icd").write_text(library)
        variables = {**os.environ, "OCL_ICD_VENDORS": folder + "/"}
        run = subprocess.run([INFO, "--json"], env=variables, capture_output=True, check=False)
    return sorted(device["name"] for device in json.loads(run.stdout)["devices"])


@unittest.skipUnless(INSTALLED, "there is no ICD file")
class Loader(unittest.TestCase):
    def test_duplicate_and_missing_libraries_change_nothing(self):
        self.assertEqual(devices_with([]), [])
        good = [icd.read_text() for icd in INSTALLED]
        tidy = devices_with(good)
        self.assertTrue(tidy)
        self.assertEqual(devices_with(["libmissing-opencl.so\n", *good, "", *good]), tidy)


if __name__ == "__main__":
    unittest.main()
