"""The line-index example, against the same figures worked out in Python."""

import itertools
import os
import random
import re
import unittest

from programs import BUILD, ProgramTest

LINE_INDEX = BUILD / "docs/examples/line-index"
BLOCK_BYTES = 16 << 20  # As in the example.


def line_lengths(text):
    lines = text.split(b"\n")
    if not lines[-1]:
        lines.pop()
    return [len(line) - line.endswith(b"\r") for line in lines]


class LineIndex(ProgramTest):
    def expect_report(self, report, size, newlines, lengths):
        more = ", and one more with no newline" if len(lengths) > newlines else ""
        self.assertIn(f"Bytes:    {size}\nLines:    {newlines}{more}\n", report)

        ranked = sorted(lengths)
        percents = (0, 25, 50, 75, 90, 99, 100) if lengths else ()
        self.assertEqual(re.findall(r" p(\d+) (\d+)", report),
                         [(str(p), str(ranked[max(-(-len(ranked) * p // 100), 1) - 1]))
                          for p in percents])

        longest = sorted(enumerate(lengths, 1), key=lambda line: -line[1])[:5]
        self.assertEqual(re.findall(r"(?m)^  line (\d+) +(\d+) bytes", report),
                         [(str(number), str(length)) for number, length in longest])
        if lengths:
            total = sum(lengths)
            half = 1 + sum(2 * held < total for held in itertools.accumulate(reversed(ranked)))
            self.assertIn(f"the longest {half} of", report)

    def check(self, text):
        path = self.scratch / "some text.txt"
        path.write_bytes(text)
        report = self.run_program(LINE_INDEX, path).stdout
        self.expect_report(report, len(text), text.count(b"\n"), line_lengths(text))
        return report

    def test_short_files(self):
        for text in (b"", b"\n", b"x", b"\r\n", b"one\nthree\n", b"one\r\nthree\r\n", b"one\nthree",
                     b"\n\n\n", b"a\rb\r\r\n\0\xff\n", b"ab\ncd\nef\ngh\nij\nkl\n"):
            with self.subTest(text=text):
                self.check(text)

    def test_longest_lines_are_shown_without_control_codes(self):
        self.assertIn("11 bytes  a.[2J\"long\"\n", self.check(b"hi\r\na\x1b[2J\"long\"\r\n"))

    def test_edges_of_blocks(self):
        for ending in b"\r\nrest", b"y", b"\n":
            with self.subTest(ending=ending):
                self.check(b"x" * (BLOCK_BYTES - 1) + ending)

    def test_many_lines(self):
        dice = random.Random(1)
        self.check(b"".join(b"x" * int(dice.expovariate(1 / 200)) + dice.choice((b"\n", b"\r\n"))
                            for _ in range(200_000)))

    def test_pipe(self):
        report = self.run_program(LINE_INDEX, "/dev/stdin", stdin="one\nthree\n").stdout
        self.expect_report(report, 10, 2, [3, 5])

    def test_errors(self):
        self.assertIn("Usage", self.run_program(LINE_INDEX, status=2).stderr)
        for path, cause in (self.scratch / "none", "No such file"), (self.scratch, "Is a directory"):
            done = self.run_program(LINE_INDEX, path, status=1)
            self.assertIn(f"{path}: {cause}", done.stderr)
            self.assertEqual(done.stdout, "")

    @unittest.skipUnless(os.environ.get("ANYWARP_TEST_LARGE"), "see tools/check large")
    def test_past_four_gigabytes(self):
        path, hole = self.scratch / "sparse", 2**32 + 100
        with path.open("wb") as file:
            file.write(b"first\r\n")
            file.seek(hole, os.SEEK_CUR)
            file.write(b"\nfar beyond\r\nlast")
        report = self.run_program(LINE_INDEX, path).stdout
        self.expect_report(report, path.stat().st_size, 3, [5, hole, 10, 4])
        self.assertIn("10 bytes  far beyond\n", report)


if __name__ == "__main__":
    unittest.main()
