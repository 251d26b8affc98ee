"""The README and docs/: snippets compile, links lead somewhere, and names exist.

A ```c or ```opencl block may be an excerpt of a source file, which the build or another test then
compiles. Any other ```c block is compiled here: as a program, and run, if it has a main(), and
otherwise as the body of a function. A line `<!-- given: DECLARATIONS -->` before such a block
declares what it uses beyond `aw`, `x`, `y` and `n`.
"""

import collections
import re
import unittest

from programs import BUILD, ROOT, ProgramTest, tool

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
UNCOMPILED_LANGUAGES = {"text", "ini", "json"}
FENCE = re.compile(r"(?ms)^(?:<!-- given: ([^\n]*) -->\n+)? *```(\w*)\n(.*?)^ *```$")
FRAGMENT = """
#include <anywarp/anywarp.h>
#include <CL/cl_gl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int snippet(aw_context *aw, aw_view x, aw_view y, uint64_t n) {{ {{ {given} {{
{code}
}} }} return 0; }}
"""

Snippet = collections.namedtuple("Snippet", "place given language code")


def snippets():
    for page in PAGES:
        text = page.read_text()
        for match in FENCE.finditer(text):
            line = text.count("\n", 0, match.start()) + 1
            yield Snippet(f"{page.name}:{line}", match[1] or "", match[2], match[3])


def sources(*patterns):
    return [path.read_text() for folder in ("cl", "docs", "include", "src", "tests", "tools")
            for pattern in patterns for path in (ROOT / folder).rglob(pattern) if path.is_file()]


def squeeze(code):
    return "".join(code.split())


def porting_rows():
    """(name, call, cases) for each row of the porting tables."""
    _introduction, tables = (ROOT / "docs/porting.md").read_text().split("\n## ", 1)
    for line in tables.splitlines():
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
        if cells and cells[-1] != "Conformance case" and not cells[0].startswith("---"):
            name, call, cases = cells
            yield name, call, re.findall(r"[^\s,`]+", cases)


def designators(text, start):
    """The fields named by the options macro whose arguments begin at `start`."""
    depth = 0
    for token in re.finditer(r'"(?:\\.|[^"\\])*"|[(){}]|\.(\w+) *=(?!=)', text[start:]):
        depth += (token[0] in "({") - (token[0] in ")}")
        if depth < 0:
            return
        if token[1] and depth == 0:
            yield token[1]


class Manual(ProgramTest):
    def compile(self, snippet):
        source = self.scratch / "snippet.c"
        flags = ["-std=c11", "-Wall", "-Wno-unused", "-Wno-uninitialized", "-Werror",
                 "-I", ROOT / "include", source]
        if "int main(" not in snippet.code:
            source.write_text(FRAGMENT.format(given=snippet.given, code=snippet.code))
            self.run_program("cc", "-fsyntax-only", *flags)
            return
        source.write_text(snippet.code)
        library, program = BUILD / "src", self.scratch / "snippet"
        self.run_program("cc", *flags, "-L", library, f"-Wl,-rpath,{library}", "-lanywarp",
                         "-lOpenCL", "-lm", "-o", program)
        promised = re.findall(r"/\* prints: (.*?) \*/", snippet.code)
        printed = self.run_program(program).stdout.splitlines()
        if promised:
            self.assertEqual(printed, promised)

    def test_snippets(self):
        built = {"c": sources("*.c", "*.h"), "opencl": sources("*.cl"), "cpp": sources("*.cpp"),
                 "python": sources("*.py"), "meson": sources("meson.build"),
                 "cmake": sources("CMakeLists.txt")}
        built = {language: [squeeze(text) for text in texts] for language, texts in built.items()}
        found = list(snippets())
        self.assertGreater(len(found), len(PAGES))
        for snippet in found:
            with self.subTest(snippet.place):
                excerpt = squeeze(snippet.code)
                if snippet.language == "sh":
                    self.run_program("bash", "-n", stdin=snippet.code)
                elif any(excerpt in text for text in built.get(snippet.language, [])):
                    continue
                elif snippet.language == "c":
                    self.compile(snippet)
                else:
                    self.assertIn(snippet.language, UNCOMPILED_LANGUAGES,
                                  "it is not an excerpt of any source file")

    def test_options_come_in_the_order_that_cxx_needs(self):
        headers = [*(ROOT / "include").rglob("*.h")]
        code = re.sub(r"(?s)/\*.*?\*/", "", "".join(path.read_text() for path in headers))
        structs = dict(re.findall(r"(?s)typedef struct (\w+) {(.*?)}", code))
        fields = {macro: re.findall(r"(\w+)(?:\[\w+\]|\)\(.*\))?[,;]", structs[name])
                  for macro, name in re.findall(r"define (\w+)\(\.\.\.\) AW_OPTIONS\((\w+)", code)}
        self.assertIn("descending", fields["AW_SORT"])
        for path in [*PAGES, *headers, *(ROOT / "docs/examples").rglob("*.[ch]")]:
            text = path.read_text()
            for use in re.finditer(rf"\b({'|'.join(fields)})\(", text):
                named = list(designators(text, use.end()))
                with self.subTest(f"{path.name}: {use[1]}"):
                    self.assertEqual(named, sorted(named, key=fields[use[1]].index))

    def test_links(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!\w+:)([^)#]+)", FENCE.sub("", page.read_text())):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_every_page_and_header_is_listed(self):
        readme, reference = PAGES[0].read_text(), (ROOT / "docs/reference.md").read_text()
        headers = sorted((ROOT / "include/anywarp").glob("*.h"))
        self.assertEqual([page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme], [])
        self.assertEqual([path.name for path in headers if f"/{path.name})" not in reference], [])

    def test_names_exist(self):
        name = r"\b(?:awi?|AWI?|ANYWARP)_\w+"
        code = "\n".join(sources("*.c", "*.h", "*.cl", "*.py", "suites/*"))
        known = set(re.findall(name, code))
        for page in PAGES:
            with self.subTest(page.name):
                # A name that ends in `_` stands for a family.
                used = {word for word in re.findall(name, page.read_text()) if word[-1] != "_"}
                self.assertEqual(used - known, set())

    def test_every_porting_row_has_a_conformance_case(self):
        known = set(self.run_program(tool("conform"), "--list").stdout.split())
        rows = list(porting_rows())
        self.assertGreater(len(rows), 0)
        for name, call, cases in rows:
            with self.subTest(name):
                self.assertTrue(call and cases)
                self.assertEqual(set(cases) - known, set())


if __name__ == "__main__":
    unittest.main()
