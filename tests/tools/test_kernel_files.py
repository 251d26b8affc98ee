"""Rules for the files in cl/ that no compiler checks."""

import re
import unittest

from programs import ROOT


class KernelFiles(unittest.TestCase):
    def test_every_kernel_opens_its_environment_first(self):
        """That is where a launch by aw_warm_up(), which has no buffers, returns."""
        kernels = [(f"{path.name}: {name}", first)
                   for path in (ROOT / "cl").rglob("*.cl")
                   for name, first in re.findall(r"(\S+)\(\s*AW_BINDINGS\b[^{]*{[\s\\]*(\w*)",
                                                 path.read_text())]
        self.assertGreater(len(kernels), 0)
        self.assertEqual([name for name, first in kernels if first != "AW_OPEN_ENVIRONMENT"], [])


if __name__ == "__main__":
    unittest.main()
