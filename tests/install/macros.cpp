// The ways in which C programs use the macros, which must compile as C++20 with no warning.
// The install suite appends a use of each options macro.
#include <anywarp/anywarp.h>

struct point {
    float mass, uv[2];
};
const aw_member members[] = {AW_MEMBER(point, mass, AW_F32), AW_ARRAY_MEMBER(point, uv, AW_F32)};
const aw_layout layout = AW_LAYOUT(point, members);

void use(aw_context *aw, aw_view x, aw_program program, bool is_odd)
{
    aw_sort(aw, x, x, is_odd ? AW_SORT(.descending = is_odd) : NULL);
    aw_sort(aw, x, x, is_odd ? AW_SORT(.less = AW_GREATER) : AW_SORT(.bits = aw_bits(0, 8)));
    aw_copy(aw, aw_map(AW_PACKED_F32X3, AW_PLUS, aw_zip(x), aw_map(AW_F32, AW_MIN, x, x)), x);
    aw_copy(aw, aw_zip(x, x, x, x, x, x, x, x), aw_discard(aw_struct(&layout), 1));
    aw_build(aw, &program, AW_BUILD(.text = "", .group = {16, 16}));
    aw_launch(aw, program, "step", aw_over_items(1, 1, 1), aw_arg_in(x), aw_arg_local(4));
}
