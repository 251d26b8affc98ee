"""sort.c through ctypes: sort.py LIBRARY"""

import sys
from ctypes import (CDLL, Structure, byref, c_char_p, c_int32, c_int64, c_uint32, c_uint64,
                    c_void_p, sizeof)

AW_I32, AW_U32 = 5, 6


class View(Structure):
    _fields_ = [("private", c_uint64 * 385)]  # sizeof(aw_view) is 3080


class Function(Structure):
    _fields_ = View._fields_


class SortOptions(Structure):
    """The first fields of aw_sort_options. Those past `size` take their defaults."""

    _fields_ = [("size", c_uint64), ("descending", c_uint64),
                ("values_in", View), ("values_out", View),
                ("bits", c_uint64 * 2), ("less", Function)]


lib = CDLL(sys.argv[1])
lib.aw_host.argtypes, lib.aw_host.restype = [c_uint64, c_void_p, c_uint64], View
lib.aw_counting.argtypes, lib.aw_counting.restype = [c_uint64, c_int64, c_uint64], View
lib.aw_expr.argtypes, lib.aw_expr.restype = [c_char_p], Function
lib.aw_sort.argtypes = [c_void_p, View, View, c_void_p]
lib.aw_last_error.restype = lib.aw_kernel_dir.restype = c_char_p

# Views and functions only borrow their memory and text, which Python cannot see. So these stay in
# variables until aw_sort() returns: in aw_expr(text.encode()), the bytes would be freed at once.
keys, places = (c_int32 * 4)(5, 1, 9, 5), (c_uint32 * 4)()
order = "a > b".encode()

x = lib.aw_host(AW_I32, keys, len(keys))
options = SortOptions(size=sizeof(SortOptions), less=lib.aw_expr(order),
                      values_in=lib.aw_counting(AW_U32, 0, len(keys)),
                      values_out=lib.aw_host(AW_U32, places, len(places)))

aw = c_void_p()
if lib.aw_open(byref(aw), None) or lib.aw_sort(aw, x, x, byref(options)):
    sys.exit(lib.aw_last_error().decode())
print(*(f"{key}:{place}" for key, place in zip(keys, places)))
print("kernels:", (lib.aw_kernel_dir(aw) or b"built in").decode())
lib.aw_close(aw)
