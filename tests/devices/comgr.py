"""Builds OpenCL C with comgr, AMD's compiler library, in the steps and with the options of AMD's
OpenCL runtime (ROCm/clr, rocclr/device/devprogram.cpp).

    comgr.py LIBRARY PROCESSOR SOURCE OUTPUT [OPTION]...

It is a program of its own, since the library compiles on one thread at a time.
"""

import ctypes
import subprocess
import sys
from ctypes import byref, c_char_p, c_size_t, c_uint64
from pathlib import Path

# As amd_comgr.h numbers them.
OPENCL_2_0 = 2
SOURCE, LOG, EXECUTABLE = 1, 5, 8
COMPILE_WITH_DEVICE_LIBRARIES, LINK_BITCODE, GENERATE_CODE, LINK_EXECUTABLE = 15, 4, 6, 9


class Comgr:
    def __init__(self, path):
        self.library = ctypes.CDLL(path)

    def succeeds(self, name, *arguments):
        return getattr(self.library, f"amd_comgr_{name}")(*arguments) == 0

    def call(self, name, *arguments):
        if not self.succeeds(name, *arguments):
            sys.exit(f"amd_comgr_{name} failed")

    def new(self, name, *arguments):
        handle = c_uint64()
        self.call(name, *arguments, byref(handle))
        return handle

    def source_set(self, text):
        data, inputs = self.new("create_data", SOURCE), self.new("create_data_set")
        self.call("set_data", data, c_size_t(len(text)), text)
        self.call("set_data_name", data, b"program.cl")
        self.call("data_set_add", inputs, data)
        return inputs

    def read(self, results, kind):
        data, size = self.new("action_data_get_data", results, kind, c_size_t(0)), c_size_t()
        self.call("get_data", data, byref(size), None)
        contents = ctypes.create_string_buffer(size.value)
        self.call("get_data", data, byref(size), contents)
        return contents.raw

    def act(self, action, processor, options, inputs):
        info, results = self.new("create_action_info"), self.new("create_data_set")
        words = (c_char_p * len(options))(*(option.encode() for option in options))
        self.call("action_info_set_language", info, OPENCL_2_0)
        self.call("action_info_set_isa_name", info, f"amdgcn-amd-amdhsa--{processor}".encode())
        self.call("action_info_set_option_list", info, words, c_size_t(len(options)))
        self.call("action_info_set_logging", info, 1)
        if not self.succeeds("do_action", action, info, inputs, results):
            sys.exit(self.read(results, LOG).decode(errors="replace"))
        return results


def main(library, processor, source, output, *options):
    # The packaged library's precompiled header does not load, so Clang's own header stands in.
    resources = subprocess.check_output(["clang-19", "-print-resource-dir"], text=True).strip()
    header = ["-Xclang", "-finclude-default-header", "-Xclang", "-fdeclare-opencl-builtins",
              "-isystem", f"{resources}/include"]
    common = ["-O3", "-mcode-object-version=5", *options]
    steps = {
        COMPILE_WITH_DEVICE_LIBRARIES: [*common, *header, "-mllvm", "-amdgpu-prelink"],
        LINK_BITCODE: [],
        GENERATE_CODE: [*common, "-mllvm", "-amdgpu-internalize-symbols"],
        LINK_EXECUTABLE: [],
    }
    comgr = Comgr(library)
    data = comgr.source_set(Path(source).read_bytes())
    for action, words in steps.items():
        data = comgr.act(action, processor, words, data)
    Path(output).write_bytes(comgr.read(data, EXECUTABLE))


if __name__ == "__main__":
    main(*sys.argv[1:])
