"""Prints an OpenCL C file as the C string NAME_source, so that the cases run without their tree."""

import pathlib
import sys

path = pathlib.Path(sys.argv[1])
numbers = ",".join(str(byte) for byte in path.read_bytes() + b"\0")
print(f"extern const char {path.stem}_source[];")
print(f"const char {path.stem}_source[] = {{{numbers}}};")
