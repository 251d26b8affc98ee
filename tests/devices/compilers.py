"""Compiles captured programs for real GPUs with clang, and reads what the kernels use."""

import hashlib
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

COMGR = Path(__file__).with_name("comgr.py")
ROCM6_NAMES = Path(__file__).with_name("rocm6_names.cl")
LIBCLC = "/usr/lib/clc/nvptx64--nvidiacl.bc"
# NVIDIA's driver has these, and libclc does not.
WIDE_ATOMICS = (
    "-Datom_add=__sync_fetch_and_add",
    "-Datom_xchg=__sync_swap",
    "-Datom_cmpxchg=__sync_val_compare_and_swap",
)


class CompileError(Exception):
    """Holds the compiler's messages."""


@dataclass(frozen=True)
class Usage:
    kernel: str
    registers: int  # For each lane.
    spilled_bytes: int
    stack_bytes: int  # Spills, and private arrays that could not stay in registers.
    local_bytes: int


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise CompileError(done.stdout + done.stderr)
    return done.stdout + done.stderr


def number(pattern, report):
    found = re.search(pattern, report)
    return int(found[1]) if found else 0


@dataclass(frozen=True)
class Target:
    """`name` is a key of records.c: a processor, with "-wave64" if that is not its default."""

    name: str
    clang: str = "clang-19"

    @property
    def processor(self):
        return self.name.removesuffix("-wave64")

    def compile(self, program, directory):
        """Returns the source's path and each kernel's Usage. Results are kept in `directory`."""
        digest = hashlib.sha256((program.options + program.source).encode()).hexdigest()[:12]
        source = Path(directory, self.name, digest + ".cl")
        report = source.with_suffix(".txt")
        if not report.exists():
            source.parent.mkdir(parents=True, exist_ok=True)
            source.write_text(program.source)
            report.write_text(self.build(source, program.options.split()))
        return source, self.read(report.read_text())


class Amd(Target):
    refuses_spills = True

    @property
    def wave64(self):
        return ["-mwavefrontsize64"] if self.name != self.processor else []

    def flags(self):
        libraries = Path(os.environ["ANYWARP_ROCM_LIBS"], "lib/amdgcn/bitcode")
        names = [] if self.clang == Target.clang else ["-include", ROCM6_NAMES]
        return ["-target", "amdgcn-amd-amdhsa", f"-mcpu={self.processor}", *self.wave64, *names,
                f"--rocm-device-lib-path={libraries}"]

    def evaluate(self, function, call, directory):
        """Optimises OpenCL C, and only then folds `call`, which is LLVM's for a 64-bit result."""
        source = Path(directory, "evaluated.cl")
        source.write_text(function)
        module = run(self.clang, "-O3", *self.flags(), "-S", "-emit-llvm", source, "-o", "-")
        caller = source.with_suffix(".ll")
        caller.write_text(f"{module}define i64 @caller() #0 {{ %r = call i64 {call} ret i64 %r }}")
        return re.search(r"@caller\(.*\n\s*(.*)", run("opt-19", "-O2", "-S", caller))[1]

    def build(self, source, options):
        code = source.with_suffix(".co")
        # The verifier stops at some of the back end's own miscompiles.
        run(self.clang, "-O3", *options, *self.flags(), "-mllvm", "-verify-machineinstrs", source,
            "-o", code)
        # The packaged comgr has the older LLVM.
        if self.clang == Target.clang:
            library = Path(os.environ["ANYWARP_COMGR"], "lib/libamd_comgr.so")
            run(sys.executable, COMGR, library, self.processor, source,
                source.with_suffix(".comgr.co"), *options, *self.wave64)
        return run("llvm-readelf-19", "--notes", code)

    def read(self, report):
        return [
            Usage(
                re.search(r"^    \.name: +(\S+)", part, re.M)[1],
                number(r"\.vgpr_count: +(\d+)", part),
                4 * number(r"\.vgpr_spill_count: +(\d+)", part),
                number(r"\.private_segment_fixed_size: +(\d+)", part),
                number(r"\.group_segment_fixed_size: +(\d+)", part),
            )
            for part in re.split(r"^  - ", report, flags=re.M)
            if ".vgpr_count" in part
        ]


class Nvidia(Target):
    refuses_spills = False  # NVIDIA's driver has its own compiler, so they are only shown.

    def build(self, source, options):
        if "__VA_ARGS__" in source.read_text():
            raise CompileError(f"{source}: unlike Clang, NVIDIA's driver refuses variadic macros")
        ptx = source.with_suffix(".ptx")
        run(self.clang, "-O3", *options, "-target", "nvptx64-nvidia-nvcl",
            f"-march={self.processor}", "--cuda-feature=+ptx80", "-Xclang",
            "-mlink-builtin-bitcode", "-Xclang", LIBCLC, *WIDE_ATOMICS, "-S", source, "-o", ptx)
        ptx.write_text(self.with_group_sizes(ptx.read_text(), source.read_text()))
        # Only in unlinked code does ptxas allow as much static local memory as Hopper's driver does.
        unlinked = ["--compile-only"] if self.processor == "sm_90" else []
        ptxas = Path(os.environ["ANYWARP_CUDA_TOOLS"], "bin/ptxas")
        return run(ptxas, "-v", f"-arch={self.processor}", *unlinked, ptx, "-o",
                   source.with_suffix(".cubin"))

    @staticmethod
    def with_group_sizes(ptx, source):
        """Clang drops reqd_work_group_size, from which ptxas learns its budget of registers."""
        size = number(r"#define AW_GROUP_SIZE (\d+)\n", source)
        return re.sub(r"(\.entry [^)]*\))", rf"\1 .reqntid {size}", ptx) if size else ptx

    def read(self, report):
        return [
            Usage(
                part[: part.index("'")],
                number(r"Used (\d+) registers", part),
                number(r"(\d+) bytes spill stores", part),
                number(r"(\d+) bytes stack frame", part),
                number(r"(\d+) bytes smem", part),
            )
            for part in report.split("Compiling entry function '")[1:]
        ]


RDNA = ("gfx1030", "gfx1100", "gfx1201")
# The targets of a kind take turns at the kernel files.
KINDS = (
    (Nvidia("sm_90"),),
    (Nvidia("sm_75"), Nvidia("sm_52")),
    (Amd("gfx906"), Amd("gfx908")),
    (Amd("gfx90a"), Amd("gfx942"), Amd("gfx950", "clang-22")),
    tuple(map(Amd, (*RDNA, "gfx1151", *(f"{processor}-wave64" for processor in RDNA)))),
)
TARGETS = [target for kind in KINDS for target in kind]
