"""Writes the kernel files as a C table, and a hash of them: embed_kernels.py DIR TABLE.c HASH"""

import hashlib
import sys
from pathlib import Path


def write_if_changed(path, text):
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main(root, table_path, hash_path):
    digest = hashlib.sha256()
    arrays, rows = [], []
    for number, path in enumerate(sorted(root.rglob("*.cl"))):
        name, content = path.relative_to(root).as_posix(), path.read_bytes()
        digest.update(f"{name} {len(content)}\n".encode() + content)
        numbers = ",".join(map(str, content + b"\0"))
        arrays.append(f"static const unsigned char file{number}[] = {{{numbers}}};")
        rows.append(f'    {{"{name}", file{number}, {len(content)}}},')
    lines = [
        '#include "runtime/source.h"',
        *arrays,
        "const awi_embedded_file awi_embedded_files[] = {",
        *rows,
        "};",
        f"const size_t awi_embedded_file_count = {len(rows)};",
        f'const char awi_kernels_id[] = "{digest.hexdigest()}";',
    ]
    write_if_changed(table_path, "\n".join(lines) + "\n")
    write_if_changed(hash_path, digest.hexdigest())


main(*map(Path, sys.argv[1:]))
