#!/usr/bin/env python3
"""Runs anywarp-bench's sweep and rows, and writes the figures of docs/performance.md and the README."""

import argparse
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path

CORE = ["reduce/u32", "scan/u32", "select/half", "sort/u32"]
HEADLINES = [*CORE, "sort/pairs", "sort/comparator"]
PARTS = ["sweep", "rows", "portable", "small", "first", "large"]
# Rows whose first calls are timed, and their items. A long sort has kernels of its own.
FIRST = [(name, "2^20") for name in CORE] + [("sort/u32", "2^26"), ("sort/u64", "2^26")] + [
    (name, "2^22")
    for name in "sort/pairs sort/comparator partition/half multisplit/256 unique/runs-of-16 reduce-by-key/runs-of-16 "
    "merge/keys sets/union search/lower-bound segmented-reduce/power-law segmented-sort/power-law top/1000 "
    "histogram/u8-256 group/keys-1000 hash/build-u32 text/compress".split()
]
SMALL_SIZES = ["2^12", "2^16", "2^20", "2^24"]


class Bench:
    """Rows prepare and check their data side by side, but are timed one at a time."""

    def __init__(self, program, work_dir, seconds):
        self.program, self.work_dir = program, work_dir
        self.deadline = time.monotonic() + seconds
        self.heading, self.troubles = {}, []

    def names(self):
        return json.loads(subprocess.check_output([self.program, "--list", "--json"]))

    def seconds_left(self):
        return max(self.deadline - time.monotonic(), 0)

    def run(self, *arguments, **variables):
        """The rows that it finished, whether or not it was cut off."""
        command = [self.program, "--json", "--turns", self.work_dir / "turns", *arguments]
        try:
            done = subprocess.run(
                command,
                env={**os.environ, "ANYWARP_TUNING_DIR": "off", **variables},
                stdout=subprocess.PIPE,
                timeout=self.seconds_left(),
                check=False,
            )
            output = done.stdout
        except subprocess.TimeoutExpired as error:
            output = error.stdout or b""
        # The heading has the first line, and each row has a line.
        rows = [json.loads(row) for row in re.findall(rb'(?m)^  (\{"name".*"\}),?$', output)]
        if rows:
            result = json.loads(output.splitlines()[0] + b"]}")
            del result["rows"]
            rows = [{**row, "open_ms": result["open_ms"]} for row in rows]
            if result["peers"] or not self.heading:
                self.heading.setdefault("copy_rates", []).append(result["copy_gb_per_s"])
                self.heading.update(result)
        self.troubles += [f"{row['name']}: {row['trouble']}" for row in rows
                          if row["trouble"] and "out of memory" not in row["trouble"]]
        return [row for row in rows if not row["trouble"]]


def first_call(bench, name, items):
    """The row twice, in new processes: with empty caches, then with what that left."""
    caches = {variable: tempfile.mkdtemp(dir=bench.work_dir) for variable in ["ANYWARP_CACHE_DIR", "CUDA_CACHE_PATH"]}
    arguments = ["--no-peers", "--no-check", "--items", items, name]
    return list(zip(bench.run(*arguments, **caches), bench.run(*arguments, **caches)))


def first_calls(bench, jobs):
    """The first row runs alone, since a driver opens one process's context at a time."""
    found = first_call(bench, *FIRST[0])
    with ThreadPoolExecutor(jobs) as pool:
        return sum(pool.map(lambda row: first_call(bench, *row), FIRST[1:]), found)


def measure(bench, results, options):
    """Adds what `results` lacks, saving it after each process. Returns what it still lacks."""
    bench.heading = results.setdefault("heading", {})
    bench.troubles = results.setdefault("troubles", [])
    names, saving = bench.names(), threading.Lock()
    listed = [name for name in names if not name.startswith(("boost/", "large/", "cliff/"))]
    sizes = {
        "sweep": options.draws,
        "portable": sum(name.startswith("boost/") for name in names),
        "small": len(SMALL_SIZES) * len(CORE),
        "first": len(FIRST),
        "large": sum(name.startswith("large/") for name in names) if options.large else 0,
    }

    def lacking():
        found = {row["name"] for row in results.get("rows", [])}
        parts = [part for part, size in sizes.items() if len(results.get(part, [])) < size]
        rows = [name for name in listed if name not in found and "rows" in options.only]
        return [part for part in parts if part in options.only] + rows

    def keep(part, rows):
        with saving:
            if part == "rows":
                by_name = {row["name"]: row for row in results.get(part, []) + rows}
                rows = [by_name[name] for name in listed if name in by_name]
            results[part] = rows
            if options.json:
                draft = options.json.with_name(options.json.name + ".part")
                draft.write_text(json.dumps(results))
                draft.replace(options.json)
            print(f"{part}: {len(rows)} kept, {bench.seconds_left():.0f} s left", flush=True)

    def side_by_side(*tasks):
        def perform(part, work):
            if bench.seconds_left() and (part == "rows" or part in lacking()):
                keep(part, work())

        with ThreadPoolExecutor(len(tasks)) as pool:
            list(pool.map(lambda task: perform(*task), tasks))

    def sweep():
        results["seed"] = options.seed
        # It must end by itself to report anything.
        seconds = max(int(bench.seconds_left()) - 5, 1)
        return bench.run(f"--sweep={options.draws}", f"--seed={options.seed}", f"--jobs={options.jobs}",
                         f"--seconds={seconds}")

    side_by_side(("sweep", sweep))
    plain = ["--backend", "plain", "--path", "multi-pass"]
    # Processes may run the device out of memory between them, so a second try has fewer.
    for jobs in options.jobs, min(options.jobs, 3):
        own = [name for name in lacking() if name in listed]
        # A name selects every row that it begins.
        own = [name for name in own if not any(name != other and name.startswith(other) for other in own)]
        # Its peer alone takes as long as a batch does.
        slow = [name for name in own if name == "text/suffix-array" and jobs > 1]
        own = [name for name in own if name not in slow]
        batches = [[name] for name in slow] + [own[first::jobs] for first in range(min(jobs, len(own)))]
        side_by_side(
            ("portable", lambda: bench.run(*plain, "boost/")),
            *(("rows", lambda batch=batch: bench.run(*batch)) for batch in batches),
        )
    # These measure the host as much as the device, so they have it to themselves.
    side_by_side(("small", lambda: bench.run(*(f"--items={size}" for size in SMALL_SIZES), *CORE)))
    side_by_side(("first", lambda: first_calls(bench, min(options.jobs, 4))))
    side_by_side(("large", lambda: bench.run("large/")))
    return lacking()


def gain(row):
    return row["peer_ms"] / row["ms"] if row["peer_ms"] else None


def size_text(items):
    return f"2^{items.bit_length() - 1}" if items.bit_count() == 1 else f"{items:,}"


def table(columns, lines):
    rule = ["---"] + ["--:"] * (len(columns) - 1)
    return "\n".join("| " + " | ".join(line) + " |" for line in [columns, rule, *lines])


def speed_table(rows, copy_rate):
    lines = []
    for row in rows:
        line = [row["name"], size_text(row["items"]), f"{row['ms']:.4g}", f"{row['gb_per_s'] / copy_rate:.0%}"]
        if gain(row):
            line += [row["peer"], f"{row['peer_ms']:.4g}", f"{gain(row):.2f}"]
        lines.append(line + [""] * (7 - len(line)))
    return table(["Row", "Items", "ms", "Of copy rate", "Peer", "Peer's ms", "Gain"], lines)


def primitive(row):
    return row["name"].split()[0]


def figures(draws):
    """The geometric mean, median and worst gain."""
    gains = [gain(row) for row in draws]
    return statistics.geometric_mean(gains), statistics.median(gains), min(gains)


def sweep_table(draws, with_worst_draw):
    kinds = [("All", draws), ("All but whole-array sorts", [row for row in draws if primitive(row) != "sort"])]
    lines = [
        [kind, str(len(rows)), *(f"{figure:.2f}×" for figure in figures(rows))]
        + [f"`{min(rows, key=gain)['name']}`"] * with_worst_draw
        for kind, rows in kinds
        if rows
    ]
    return table(["Random workloads", "Draws", "Geometric mean", "Median", "Worst"] + ["Worst draw"] * with_worst_draw, lines)


def sections(results):
    results = {part: [] for part in PARTS} | results
    heading = results["heading"]
    copy_rate = max(heading["copy_rates"])
    scratch = [[row["name"], f"{row['scratch_bytes'] / 2**20:.2f}"] for row in results["rows"] if row["name"] in CORE]
    costs = [["aw_open()", "", *(f"{row['open_ms']:.0f}" for row in pair)] for pair in results["first"][:1]] + [
        [cold["name"], size_text(cold["items"]), f"{cold['first_call_ms'] - cold['ms']:.0f}",
         f"{warm['first_call_ms'] - warm['ms']:.1f}"]
        for cold, warm in results["first"]
    ]
    return {
        "device": f"{heading['device']}, driver {heading['driver']}, {heading['peers']}. "
        f"Copy rate: {copy_rate:.0f} GB/s.",
        "sweep": results["sweep"] and f"Seed {results['seed']}:\n\n{sweep_table(results['sweep'], True)}",
        "figures": results["sweep"] and sweep_table(results["sweep"], False),
        "headlines": results["rows"] and table(
            ["Row", "ms", "CUB's ms", "Gain"],
            [
                [row["name"], f"{row['ms']:.3g}", f"{row['peer_ms']:.3g}", f"{gain(row):.2f}×"]
                for row in results["rows"]
                if row["name"] in HEADLINES and gain(row)
            ],
        ),
        **{part: results[part] and speed_table(results[part], copy_rate) for part in ["rows", "small", "portable", "large"]},
        "costs": costs and table(["Row", "Items", "Cold, ms", "Warm, ms"], costs),
        "scratch": scratch and table(["Row", "MiB"], scratch),
    }


def chart(draws):
    """A line for each primitive, with a dot for each of its draws, by gain on a log scale."""
    mean, median, worst = figures(draws)
    primitives = sorted({primitive(row) for row in draws},
                        key=lambda name: -figures([row for row in draws if primitive(row) == name])[0])
    doublings = range(min(math.floor(math.log2(worst)), -1), max(math.ceil(math.log2(max(map(gain, draws)))), 1) + 1)
    left, span, pitch, top = 125, 640, 20, 70
    bottom = top + pitch * len(primitives)
    width, height = left + span + 25, bottom + 30

    def place(value):
        return round(left + span * (math.log2(value) - doublings[0]) / (len(doublings) - 1), 1)

    title = f"Gain on {len(draws)} random workloads: geometric mean {mean:.2f}× (dashed), median {median:.2f}×"
    parts = [
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="10" y="20" font-size="14">{title}</text>',
        f'<text x="10" y="40">Worst: {worst:.2f}×, {escape(min(draws, key=gain)["name"])}</text>',
    ]
    for power in doublings:
        x = place(2**power)
        parts += [
            f'<path d="M{x} {top - 10}V{bottom}" stroke="{"#ddd" if power else "black"}"/>',
            f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{2**power if power >= 0 else f"1/{2**-power}"}×</text>',
        ]
    parts.append(f'<path d="M{place(mean)} {top - 10}V{bottom}" stroke="black" stroke-dasharray="4"/>')
    for number, name in enumerate(primitives):
        y = top + number * pitch
        parts += [
            f'<path d="M{left} {y}h{span}" stroke="#eee"/>',
            f'<text x="{left - 10}" y="{y + 4}" text-anchor="end">{name}</text>',
        ]
    for row in draws:
        y = top + primitives.index(primitive(row)) * pitch
        colour = "#2a7ab9" if round(gain(row), 2) >= 1 else "#d1495b"
        parts.append(f'<circle cx="{place(gain(row))}" cy="{y}" r="4" fill="{colour}" fill-opacity="0.6">'
                     f'<title>{gain(row):.2f}× {escape(row["name"])}</title></circle>')
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11">'
    return "\n".join([opening, *parts, "</svg>\n"])


def write_docs(results, docs):
    contents = sections(results)

    def fill(match):
        content = contents.get(match["name"])
        return f"<!-- {match['name']} -->\n{content}\n<!-- end -->" if content else match[0]

    for page in filter(Path.exists, [docs / "performance.md", docs.parent / "README.md"]):
        page.write_text(re.sub(r"(?s)<!-- (?P<name>\w+) -->\n.*?<!-- end -->", fill, page.read_text()))
    if results.get("sweep"):
        (docs / "performance.svg").write_text(chart(results["sweep"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, nargs="?",
                        help="anywarp-bench, built with -Dpeers=enabled; without it, the figures are those in --json")
    parser.add_argument("--jobs", type=int, default=1, help="processes at once; each takes up to 10 GB")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="measure only these parts")
    parser.add_argument("--draws", type=int, default=300, help="the draws of the sweep")
    parser.add_argument("--seed", type=int, default=1, help="the seed of the sweep")
    parser.add_argument("--seconds", type=int, default=7200, help="stop measuring after this long")
    parser.add_argument("--large", action="store_true", help="also the rows that need 64 GiB of host memory")
    parser.add_argument("--docs", type=Path, default=Path(__file__).resolve().parents[2] / "docs")
    parser.add_argument("--json", type=Path,
                        help="keep figures in this file as they come, and measure only those that it lacks")
    options = parser.parse_args()
    results = json.loads(options.json.read_text()) if options.json and options.json.exists() else {}
    lacking = []
    if options.bench:
        if "sweep" in options.only and results.get("seed") != options.seed:
            results.pop("sweep", None)
        # What went wrong is lacking, so a run of all parts tries it again.
        if options.only == PARTS:
            results["troubles"] = []
        with tempfile.TemporaryDirectory() as work_dir:
            lacking = measure(Bench(options.bench.resolve(), Path(work_dir), options.seconds), results, options)
    elif not results.get("heading"):
        parser.error("give anywarp-bench, or --json and a file that holds figures")
    if results["troubles"] or lacking:
        sys.exit("\n".join(results["troubles"] + [f"not measured: {', '.join(lacking)}"] * bool(lacking)))
    write_docs(results, options.docs)


if __name__ == "__main__":
    main()
