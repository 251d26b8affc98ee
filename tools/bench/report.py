#!/usr/bin/env python3
"""Runs every row of anywarp-bench, and writes the tables and chart of docs/performance.md."""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path

CORE = ["reduce/u32", "scan/u32", "select/half", "sort/u32"]
HEADLINES = [*CORE, "sort/pairs", "sort/comparator"]
SMALL_SIZES = ["2^12", "2^16", "2^20", "2^24"]
SMALL_RUNS = 5
STREAMING_GOAL = 0.92
RUN_SECONDS = 1800


class Bench:
    """Rows prepare and check their data side by side, but are timed one at a time."""

    def __init__(self, program, work_dir):
        self.program, self.work_dir = program, work_dir
        self.heading, self.troubles = {}, []

    def names(self):
        return json.loads(subprocess.check_output([self.program, "--list", "--json"]))

    def run(self, *arguments, **variables):
        command = [self.program, "--json", "--turns", self.work_dir / "turns", *arguments]
        try:
            done = subprocess.run(
                command,
                env={**os.environ, "ANYWARP_TUNING_DIR": "off", **variables},
                stdout=subprocess.PIPE,
                timeout=RUN_SECONDS,
                check=False,
            )
            result = json.loads(done.stdout)
        except (subprocess.TimeoutExpired, json.JSONDecodeError) as error:
            self.troubles.append(f"{' '.join(arguments)}: {type(error).__name__}")
            return []
        rows = result.pop("rows")
        if result["peers"] or not self.heading:
            self.heading.setdefault("copy_rates", []).append(result["copy_gb_per_s"])
            self.heading.update(result)
        self.troubles += [f"{row['name']}: {row['trouble']}" for row in rows if row["trouble"]]
        return [row for row in rows if row["ms"]]


def first_calls(bench, items, names):
    """Each row twice, in new processes: with empty caches, then with what that left."""
    caches = {
        "ANYWARP_CACHE_DIR": str(bench.work_dir / f"cache-{items}"),
        "CUDA_CACHE_PATH": str(bench.work_dir / f"driver-{items}"),
    }
    arguments = ["--no-peers", "--no-check", "--items", items, *names]
    return list(zip(bench.run(*arguments, **caches), bench.run(*arguments, **caches)))


def small_rows(bench):
    """The host's speed drifts between a row and its peer, so each row is that of its median run."""
    runs = [bench.run(*(f"--items={size}" for size in SMALL_SIZES), *CORE) for _ in range(SMALL_RUNS)]
    medians = [sorted(tries, key=lambda row: row["peer_ms"] / row["ms"])[SMALL_RUNS // 2] for tries in zip(*runs)]
    return [{**row, "goal": 1} for row in medians]


def measure(bench, jobs, with_large):
    names = bench.names()
    own = [name for name in names if not name.startswith(("boost/", "large/"))]
    # A name selects every row that it begins.
    own = [name for name in own if not any(name != other and name.startswith(other) for other in own)]
    plain = ["--backend", "plain", "--path", "multi-pass"]
    batches = [own[first::jobs] for first in range(min(jobs, len(own)))]
    with ThreadPoolExecutor(jobs + 1) as pool:
        portable = pool.submit(bench.run, *plain, "boost/")
        rows = [row for batch in pool.map(lambda batch: bench.run(*batch), batches) for row in batch]
    results = {"rows": sorted(rows, key=lambda row: names.index(row["name"])), "portable": portable.result()}
    # These measure the host as much as the device, so they have it to themselves.
    results["small"] = small_rows(bench)
    results["large"] = bench.run("large/") if with_large else []
    # A long sort has kernels of its own.
    results["first"] = first_calls(bench, "2^20", CORE) + first_calls(bench, "2^28", ["sort/u32"])
    return {**results, "heading": bench.heading, "troubles": bench.troubles}


def gain(row):
    return row["peer_ms"] / row["ms"] if row["peer_ms"] else None


def size_text(items):
    return f"2^{items.bit_length() - 1}" if items.bit_count() == 1 else f"{items:,}"


def falls_short(row, copy_rate):
    at_memory_rate = row["streams"] and row["gb_per_s"] >= STREAMING_GOAL * copy_rate
    return bool(gain(row)) and round(gain(row), 2) < row["goal"] and not at_memory_rate


def table(columns, lines):
    rule = ["---"] + ["--:"] * (len(columns) - 1)
    return "\n".join("| " + " | ".join(line) + " |" for line in [columns, rule, *lines])


def speed_table(rows, copy_rate):
    lines = []
    for row in rows:
        line = [row["name"], size_text(row["items"]), f"{row['ms']:.4g}", f"{row['gb_per_s'] / copy_rate:.0%}"]
        if gain(row):
            aim = f"{row['goal']:g}" if row["goal"] else ""
            line += [row["peer"], f"{row['peer_ms']:.4g}", f"{gain(row):.2f}"]
            line += [f"**{aim}, missed**" if falls_short(row, copy_rate) else aim]
        lines.append(line + [""] * (8 - len(line)))
    return table(["Row", "Items", "ms", "Of copy rate", "Peer", "Peer's ms", "Gain", "Goal"], lines)


def sections(results):
    heading = results["heading"]
    copy_rate = max(heading["copy_rates"])
    scratch = [[row["name"], f"{row['scratch_bytes'] / 2**20:.2f}"] for row in results["rows"] if row["name"] in CORE]
    costs = [
        [cold["name"], size_text(cold["items"]), f"{cold['first_call_ms'] - cold['ms']:.0f}",
         f"{warm['first_call_ms'] - warm['ms']:.1f}"]
        for cold, warm in results["first"]
    ]
    return {
        "device": f"{heading['device']}, driver {heading['driver']}, {heading['peers']}. "
        f"Copy rate: {copy_rate:.0f} GB/s.",
        "headlines": table(
            ["Row", "ms", "CUB's ms", "Gain"],
            [
                [row["name"], f"{row['ms']:.3g}", f"{row['peer_ms']:.3g}", f"{gain(row):.2f}×"]
                for row in results["rows"]
                if row["name"] in HEADLINES and gain(row)
            ],
        ),
        "rows": speed_table(results["rows"], copy_rate),
        "small": speed_table(results["small"], copy_rate),
        "portable": speed_table(results["portable"], copy_rate),
        "large": speed_table(results["large"], copy_rate) if results["large"] else None,
        "costs": table(["Row", "Items", "Cold, ms", "Warm, ms"], costs),
        "scratch": table(["Row", "MiB"], scratch),
    }


def chart(rows):
    """A bar for each row, from a gain of 1, on a log scale. A tick marks its goal."""
    rows = [row for row in rows if gain(row)]
    left, unit, pitch, top, doublings = 250, 60, 16, 30, range(-2, 7)
    width, height = left + unit * len(doublings), top + pitch * len(rows) + 10

    def place(value):
        return round(left + unit * (min(max(math.log2(value), doublings[0]), doublings[-1]) - doublings[0]), 1)

    parts = [f'<rect width="{width}" height="{height}" fill="white"/>']
    for power in doublings:
        x = place(2**power)
        parts += [
            f'<path d="M{x} {top - 5}V{height}" stroke="{"#ddd" if power else "black"}"/>',
            f'<text x="{x}" y="{top - 10}" text-anchor="middle">{2**power:g}×</text>',
        ]
    for number, row in enumerate(rows):
        y = top + number * pitch
        begin, end = sorted([place(1), place(gain(row))])
        colour = "#2a7ab9" if round(gain(row), 2) >= 1 else "#d1495b"
        label = escape(f"{row['name']} ({row['peer']})")
        parts += [
            f'<text x="{left - 8}" y="{y + 11}" text-anchor="end">{label}</text>',
            f'<rect x="{begin}" y="{y + 2}" width="{end - begin:.1f}" height="12" fill="{colour}"/>',
            f'<text x="{max(end, place(row["goal"] or 1)) + 4}" y="{y + 11}">{gain(row):.2f}</text>',
        ]
        if row["goal"]:
            parts.append(f'<path d="M{place(row["goal"])} {y}v{pitch}" stroke="black" stroke-width="2"/>')
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11">'
    return "\n".join([opening, *parts, "</svg>\n"])


def write_docs(results, docs):
    contents = sections(results)

    def fill(match):
        content = contents.get(match["name"])
        return f"<!-- {match['name']} -->\n{content}\n<!-- end -->" if content else match[0]

    for page in filter(Path.exists, [docs / "performance.md", docs.parent / "README.md"]):
        page.write_text(re.sub(r"(?s)<!-- (?P<name>\w+) -->\n.*?<!-- end -->", fill, page.read_text()))
    small = [{**row, "name": f"{row['name']} of {size_text(row['items'])}"} for row in results["small"]]
    (docs / "performance.svg").write_text(chart(results["rows"] + small + results["large"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, help="anywarp-bench, built with -Dpeers=enabled")
    parser.add_argument("--jobs", type=int, default=1, help="processes at once; each takes up to 10 GB")
    parser.add_argument("--large", action="store_true", help="also the rows that need 64 GiB of host memory")
    parser.add_argument("--docs", type=Path, default=Path(__file__).resolve().parents[2] / "docs")
    parser.add_argument("--json", type=Path, help="also keep every figure in this file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work_dir:
        results = measure(Bench(options.bench.resolve(), Path(work_dir)), options.jobs, options.large)
    if options.json:
        options.json.write_text(json.dumps(results))
    if results["troubles"]:
        sys.exit("\n".join(results["troubles"]))
    write_docs(results, options.docs)


if __name__ == "__main__":
    main()
