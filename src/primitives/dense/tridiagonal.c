#include "expr/program.h"
#include "primitives/dense/matrix.h"
#include "runtime/faults.h"
#include "support/numbers.h"

#include <inttypes.h>

/* As in cl/device/dense/tridiagonal.cl. */
enum { OWN_LOWER, OWN_DIAGONAL, OWN_RIGHT, EARLIER_DIAGONAL, EARLIER_UPPER, EARLIER_RIGHT, PARTS };
enum { SHORTEST_PACKET = 4, LONGEST_PACKET = 16, MARKS_A_WORD = 32 };

typedef struct systems {
    const awi_range *lower, *diagonal, *upper, *right, *x;
    uint64_t size; /* Of each. */
} systems;

/* What all levels of the partition method share. */
typedef struct solver {
    awi_tile tile;
    uint64_t given_size;    /* Of the caller's systems. */
    const awi_range *marks; /* See cl/device/dense/marks.cl. */
} solver;

/* The joints' system, from a table of parts with rows of `stride` items. */
static systems joint_system(awi_call *call, const awi_range *table, uint64_t stride,
                            uint64_t joints)
{
    const awi_range *part[PARTS];
    for (uint64_t i = 0; i < PARTS; i++)
        part[i] = awi_window(call, table, i * stride, 1, joints);
    const awi_function *const plus = awi_builtin(call, AW_OPERATOR_PLUS);
    return (systems){
        .lower = part[OWN_LOWER],
        .diagonal = awi_map(call, table->type, plus,
                            AWI_RANGES(part[OWN_DIAGONAL], part[EARLIER_DIAGONAL])),
        .upper = part[EARLIER_UPPER],
        .right = awi_map(call, table->type, plus, AWI_RANGES(part[OWN_RIGHT], part[EARLIER_RIGHT])),
        .x = part[OWN_RIGHT],
        .size = joints};
}

static awi_program *new_program(awi_call *call, awi_tile tile, const systems *s,
                                const awi_range *joints, bool is_given)
{
    const aw_type type = s->x->type;
    awi_program *const program = awi_program_new(call, "device/dense/tridiagonal.cl", tile);
    awi_range_slot(program, "lower", awi_convert(call, s->lower, type));
    awi_range_slot(program, "diagonal", awi_convert(call, s->diagonal, type));
    awi_range_slot(program, "upper", awi_convert(call, s->upper, type));
    awi_range_slot(program, "right", awi_convert(call, s->right, type));
    awi_range_slot(program, "x", s->x);
    awi_range_slot(program, "joints", joints);
    awi_define(program, "TRIDIAGONAL_IS_GIVEN", is_given);
    if (is_given) {
        const uint32_t site =
            awi_fault(call, AW_ERROR_DATA, "diagonal", "a pivot is zero: a system is singular");
        awi_range_slot(program, "singular", awi_value(call, AW_U32, &site));
        awi_define_type(program, "row_t", AW_VECTOR(type, 4));
    }
    return program;
}

/* Each equation of `s` stands for `reach` of the caller's. */
static void plan_level(awi_call *call, const solver *all, systems s, uint64_t reach)
{
    const awi_tile tile = all->tile;
    const uint64_t joints = s.right->capacity / tile.packet,
                   stride = awi_round_up(joints, tile.packet);
    const awi_range *const table = awi_scratch(call, s.x->type, PARTS * stride);
    const systems shorter = joint_system(call, table, stride, joints);
    awi_program *const program = new_program(call, tile, &s, shorter.x, reach == 1);

    const uint64_t groups = joints / tile.group_size + 1;
    const awi_argument size = awi_arg_u64(s.size), marks = awi_arg_scratch(all->marks);
    if (reach > 1 && reach >= all->given_size) {
        AWI_LAUNCH(program, "tridiagonal_divide", awi_divide_up(s.size, tile.group_size), marks,
                   awi_arg_u64(reach), awi_arg_u64(all->given_size));
        return;
    }
    AWI_LAUNCH(program, "tridiagonal_condense", groups, size, awi_arg_scratch(table),
               awi_arg_u64(stride), marks, awi_arg_u64(reach), awi_arg_u64(all->given_size));
    if (joints)
        plan_level(call, all, shorter, reach * tile.packet);
    AWI_LAUNCH(program, "tridiagonal_expand", groups, size, marks);
    /* The table is free again, and is large enough for the checkpoints. */
    if (reach == 1)
        AWI_LAUNCH(program, "tridiagonal_pivot",
                   awi_divide_up(s.right->capacity / s.size, tile.group_size), size, marks,
                   awi_arg_scratch(table));
}

static void plan_solve(awi_call *call, systems s)
{
    const awi_demand demand = {.item_bytes = awi_size_of(s.x->type), .max_packet = LONGEST_PACKET};
    solver all = {.tile = awi_choose_tile(call, AWI_FAMILY_TRIDIAGONAL, demand),
                  .given_size = s.size,
                  .marks = awi_scratch(call, AW_U32,
                                       awi_divide_up(s.right->capacity / s.size, MARKS_A_WORD))};
    all.tile.packet = (uint32_t)awi_max(all.tile.packet, SHORTEST_PACKET);
    awi_plan_zero(call, all.marks);
    plan_level(call, &all, s, 1);
}

aw_status aw_solve_tridiagonal(aw_context *context, aw_view lower, aw_view diagonal, aw_view upper,
                               aw_view right, aw_view x, const aw_tridiagonal_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_tridiagonal_options *const own = AWI_OPTIONS(&call, options);
    systems s = {.lower = awi_input(&call, "lower", &lower)};
    s.diagonal = awi_input(&call, "diagonal", &diagonal);
    s.upper = awi_input(&call, "upper", &upper);
    s.right = awi_input(&call, "right", &right);
    s.x = awi_output(&call, "x", &x);
    s.size = own->system_size ? own->system_size : s.right->capacity;

    const awi_range *const all[] = {s.lower, s.diagonal, s.upper, s.right, s.x};
    for (size_t i = 0; i < AWI_COUNT_OF(all); i++) {
        awi_require_host_length(&call, all[i]);
        (all[i] == s.x ? awi_fit : awi_pair_with)(&call, s.right, all[i]);
    }
    awi_require_reals(&call, s.x);
    if (s.size && s.right->capacity % s.size)
        awi_refuse(&call, AW_ERROR_SIZE,
                   "system_size: %" PRIu64 " does not divide %" PRIu64 " equations", s.size,
                   s.right->capacity);
    awi_allow_in_place(&call, s.right, s.x);
    awi_fills(&call, s.x, s.right);
    if (awi_accept(&call) && s.right->capacity)
        plan_solve(&call, s);
    return awi_finish(&call);
}
