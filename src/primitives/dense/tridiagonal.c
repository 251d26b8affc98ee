#include "primitives/chain.h"
#include "primitives/dense/matrix.h"
#include "runtime/faults.h"
#include "support/numbers.h"

#include <inttypes.h>

/* As in cl/device/dense/tridiagonal.cl. */
enum { OWN_LOWER, OWN_DIAGONAL, OWN_RIGHT, EARLIER_DIAGONAL, EARLIER_UPPER, EARLIER_RIGHT, PARTS };
enum { SHORTEST_PACKET = 4, LONGEST_PACKET = 16 };

static const awi_tuning_row rows[] = {{"", 4, {128, 1, 32, 8}}, {"", 8, {128, 1, 64, 8}}};
static const awi_family family = AWI_FAMILY("tridiagonal", rows);

typedef struct systems {
    const awi_range *lower, *diagonal, *upper, *right, *x;
    uint64_t size; /* Of each. */
} systems;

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

static void plan_solve(awi_call *call, systems s)
{
    const aw_type type = s.x->type;
    awi_tile tile = awi_choose_tile(
        call, &family, (awi_demand){.item_bytes = awi_size_of(type), .max_packet = LONGEST_PACKET});
    tile.packet = (uint32_t)awi_max(tile.packet, SHORTEST_PACKET);
    const uint64_t joints = s.right->capacity / tile.packet,
                   stride = awi_round_up(joints, tile.packet);
    const awi_range *const table = awi_scratch(call, type, PARTS * stride);
    const systems shorter = joint_system(call, table, stride, joints);

    const uint32_t site = awi_fault(call, AW_ERROR_DATA, "diagonal", "a pivot is zero");
    awi_program *const program = awi_program_new(call, "device/dense/tridiagonal.cl", tile);
    awi_range_slot(program, "lower", awi_convert(call, s.lower, type));
    awi_range_slot(program, "diagonal", awi_convert(call, s.diagonal, type));
    awi_range_slot(program, "upper", awi_convert(call, s.upper, type));
    awi_range_slot(program, "right", awi_convert(call, s.right, type));
    awi_range_slot(program, "x", s.x);
    awi_range_slot(program, "joints", shorter.x);
    awi_range_slot(program, "zero_pivot", awi_value(call, AW_U32, &site));

    const uint64_t groups = s.right->capacity ? joints / tile.group_size + 1 : 0;
    if (joints) {
        AWI_LAUNCH(program, "tridiagonal_condense", groups, awi_arg_u64(s.size),
                   awi_arg_scratch(table), awi_arg_u64(stride));
        plan_solve(call, shorter);
    }
    AWI_LAUNCH(program, "tridiagonal_expand", groups, awi_arg_u64(s.size));
}

aw_status aw_solve_tridiagonal(aw_context *context, aw_view lower, aw_view diagonal, aw_view upper,
                               aw_view right, aw_view x, const aw_tridiagonal_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_tridiagonal_options own;
    awi_options(&call, &own, sizeof own, options);
    systems s = {.lower = awi_input(&call, "lower", &lower)};
    s.diagonal = awi_input(&call, "diagonal", &diagonal);
    s.upper = awi_input(&call, "upper", &upper);
    s.right = awi_input(&call, "right", &right);
    s.x = awi_output(&call, "x", &x);
    s.size = own.system_size ? own.system_size : s.right->capacity;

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
    if (awi_accept(&call))
        plan_solve(&call, s);
    return awi_finish(&call);
}
