#include "primitives/merge/merge.h"

#include "expr/operand.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/merge_path.h"
#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "support/numbers.h"

#include <inttypes.h>

/* A compute unit has registers for 1024 work-items if each holds at most 128 bytes of entries. */
enum { RESIDENT_WORK_ITEMS = 1024, MAX_RESIDENT_BYTES = 128 };

/* In a short merge, the searches for cuts are bound by latency. With more tiles, it is faster for
 * one work-item to find each cut once, in a launch of its own. */
enum { MAX_SHORT_TILES_PER_UNIT = 16, MAX_TEAM_LANES = 16 };

/* Which steps of cl/device/merge/sets.cl yield an item, and whether a step pairs equal keys. */
typedef struct set_rule {
    bool keeps_a, keeps_b, keeps_both, pairs_equals;
} set_rule;

static const set_rule keep_all = {true, true, false, false};
static const set_rule set_rules[] = {
    [AW_UNION] = {true, true, true, true},
    [AW_INTERSECTION] = {false, false, true, true},
    [AW_DIFFERENCE] = {true, false, false, true},
    [AW_SYMMETRIC_DIFFERENCE] = {true, true, false, true},
};

static uint64_t capacity_of(awi_merge merge)
{
    return merge.a.keys->capacity + merge.b.keys->capacity;
}

static awi_merge keys_of(awi_merge merge)
{
    merge.a.values = merge.b.values = merge.out.values = NULL;
    return merge;
}

static bool is_short(const awi_call *call, awi_merge merge, awi_tile tile)
{
    return awi_tile_count(tile, capacity_of(merge)) <=
           (uint64_t)MAX_SHORT_TILES_PER_UNIT * awi_facts_of(call)->info.compute_units;
}

/* The lanes that seek a cut of a short merge together. With emulated lanes, the barriers of a vote
 * would cost more than the team saves. */
static uint32_t team_lanes(const awi_call *call)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    return device->backend == AW_BACKEND_PLAIN
               ? 1
               : (uint32_t)awi_min(device->lane_width, MAX_TEAM_LANES);
}

/* A program for a file that includes sides.cl. Without `cuts`, work-groups find their own. */
static awi_program *new_program(awi_call *call, const char *file, awi_tile tile, awi_merge merge,
                                const awi_range *cuts, bool pairs_equals)
{
    awi_program *const program =
        awi_order_program(call, file, tile, (awi_order){.less = merge.less}, merge.a,
                          awi_index_type(capacity_of(merge)));
    awi_define(program, "MERGE_PAIRS_EQUALS", pairs_equals);
    awi_range_slot(program, "a", awi_entries(call, merge.a));
    awi_range_slot(program, "b", awi_entries(call, merge.b));
    awi_define(program, "MERGE_FINDS_OWN_CUTS", !cuts);
    awi_define(program, "MERGE_TEAM_LANES", team_lanes(call));
    if (cuts)
        awi_range_slot(program, "cuts", cuts);
    return program;
}

static const awi_range *plan_cuts(awi_call *call, awi_merge merge, awi_tile tile, uint64_t longest,
                                  bool pairs_equals)
{
    const uint64_t tiles = awi_tile_count(tile, capacity_of(merge));
    const awi_range *const cuts = awi_scratch(
        call, AW_VECTOR(awi_index_type(capacity_of(merge)), 2), awi_tile_count(tile, longest));
    if (tiles > 1) {
        const awi_tile seekers = awi_seeker_tile(call, merge.a.keys->type);
        awi_program *const program =
            new_program(call, "device/merge/cuts.cl", seekers, keys_of(merge), cuts, pairs_equals);
        const uint32_t team = is_short(call, merge, tile) ? team_lanes(call) : 1;
        awi_define(program, "MERGE_SEEKS_BY_TEAMS", team > 1);
        AWI_LAUNCH(program, "merge_find_cuts", awi_divide_up(tiles - 1, seekers.group_size / team),
                   awi_arg_u32(tile.items));
    }
    return cuts;
}

/* Gives NULL if work-groups are to find their own cuts. They must agree on each, which is certain
 * only with a built-in order. */
static const awi_range *plan_cuts_if_needed(awi_call *call, awi_merge merge, awi_tile tile,
                                            bool pairs_equals)
{
    const uint64_t length = capacity_of(merge);
    const bool is_built_in = !merge.less || merge.less->builtin;
    if (length <= tile.items || (is_built_in && is_short(call, merge, tile)))
        return NULL;
    return plan_cuts(call, merge, tile, length, pairs_equals);
}

static void add_output_slots(awi_call *call, awi_program *program, awi_merge merge)
{
    const awi_range *const out = awi_entries(call, merge.out);
    const bool values_are_shorter = out->capacity < merge.out.keys->capacity;
    awi_range_slot(program, "out", out);
    awi_truncation_slot(program, "truncated", values_are_shorter ? merge.out.values : out,
                        capacity_of(merge));
}

static void plan_sets(awi_call *call, awi_merge merge, set_rule rule, const awi_range *count)
{
    const aw_type key_type = merge.a.keys->type, carry = awi_count_type(capacity_of(merge));
    const awi_family family = rule.keeps_b ? AWI_FAMILY_SET_UNIONS : AWI_FAMILY_SETS;
    const awi_tile tile =
        awi_suit_tile(call, awi_merge_tile(call, family, key_type), capacity_of(merge));
    const awi_range *const cuts = plan_cuts_if_needed(call, merge, tile, rule.pairs_equals);
    awi_program *const program =
        new_program(call, "device/merge/sets.cl", tile, keys_of(merge), cuts, rule.pairs_equals);
    awi_define_type(program, "carry_t", carry);
    awi_define(program, "SET_STAGES_KEYS", awi_size_of(key_type) <= AWI_MAX_STAGED_BYTES);
    awi_define(program, "SET_KEEPS_A", rule.keeps_a);
    awi_define(program, "SET_KEEPS_B", rule.keeps_b);
    awi_define(program, "SET_KEEPS_BOTH", rule.keeps_both);
    awi_range_slot(program, "a_pairs", awi_entries(call, merge.a));
    if (rule.keeps_b)
        awi_range_slot(program, "b_pairs", awi_entries(call, merge.b));
    awi_range_slot(program, "count", count);
    add_output_slots(call, program, merge);
    awi_keep_resident(call, program, tile);
    awi_launch_chain(
        call, program,
        (awi_chain){tile, capacity_of(merge), carry, .is_exact = true, .keeps_input = true});
}

void awi_plan_set_operation(awi_call *call, awi_merge merge, aw_set_operation operation,
                            const awi_range *count)
{
    if (awi_ok(call))
        plan_sets(call, merge, set_rules[operation], count);
}

awi_tile awi_tile_of_merge(awi_call *call, awi_pairs model)
{
    return awi_merge_tile(call, AWI_FAMILY_MERGE, awi_entries(call, model)->type);
}

const awi_range *awi_plan_merge_cuts(awi_call *call, awi_merge merge, awi_tile tile,
                                     uint64_t longest)
{
    return plan_cuts(call, merge, tile, longest, false);
}

void awi_plan_merge_tiles(awi_call *call, awi_merge merge, awi_tile tile, const awi_range *cuts,
                          uint64_t first, uint64_t count)
{
    awi_program *const program =
        new_program(call, "device/merge/merge.cl", tile, merge, cuts, false);
    add_output_slots(call, program, merge);
    const uint64_t entry_bytes = awi_size_of(awi_entries(call, merge.a)->type);
    if (tile.rows * awi_max(entry_bytes, sizeof(uint32_t)) <= MAX_RESIDENT_BYTES) {
        tile.max_groups =
            RESIDENT_WORK_ITEMS / tile.group_size * awi_facts_of(call)->info.compute_units;
        awi_keep_resident(call, program, tile);
    }
    AWI_LAUNCH(program, "merge_tiles", count, awi_arg_u64(first));
}

void awi_plan_merge(awi_call *call, awi_merge merge)
{
    const aw_type entry_type = awi_entries(call, merge.a)->type;
    if (!awi_ok(call))
        return;
    if (awi_size_of(entry_type) > AWI_MAX_STAGED_BYTES) {
        plan_sets(call, merge, keep_all, awi_discard(call, AW_U64, 1));
        return;
    }
    const awi_tile tile = awi_suit_tile(call, awi_tile_of_merge(call, merge.a), capacity_of(merge));
    const awi_range *const cuts = plan_cuts_if_needed(call, merge, tile, false);
    awi_plan_merge_tiles(call, merge, tile, cuts, 0, awi_tile_count(tile, capacity_of(merge)));
}

/* The outputs stay as the caller gave them, until unify_outputs(). */
static awi_merge take_operands(awi_call *call, const aw_view *a, const aw_view *b,
                               const aw_view *out, const aw_merge_options *options,
                               bool needs_b_values)
{
    const aw_merge_options *const own = AWI_OPTIONS(call, options);
    awi_merge merge;
    merge.a.keys = awi_input(call, "a", a);
    merge.b.keys = awi_same_items(call, merge.a.keys, awi_input(call, "b", b));
    merge.out.keys = awi_output(call, "out", out);
    merge.less = awi_optional_function(call, "less", &own->less, AW_OPERATOR_LESS);
    merge.a.values = awi_optional_input(call, "a_values", &own->a_values);
    merge.b.values = awi_optional_input(call, "b_values", &own->b_values);
    merge.out.values = awi_optional_output(call, "values_out", &own->values_out);
    awi_require_both(call, "a_values", merge.a.values, "values_out", merge.out.values);
    if (needs_b_values || merge.b.values)
        awi_require_both(call, "a_values", merge.a.values, "b_values", merge.b.values);
    if (merge.a.values && merge.b.values)
        merge.b.values = awi_same_items(call, merge.a.values, merge.b.values);
    merge.a = awi_pair_up(call, merge.a.keys, merge.a.values);
    merge.b = awi_pair_up(call, merge.b.keys, merge.b.values);
    return merge;
}

static void unify_outputs(awi_call *call, awi_merge *merge)
{
    merge->out.keys = awi_same_items(call, merge->a.keys, merge->out.keys);
    if (merge->a.values && merge->out.values)
        merge->out.values = awi_same_items(call, merge->a.values, merge->out.values);
}

/* For an output of a merge whose length the host knows. */
static void require_room(awi_call *call, const awi_range *out, uint64_t length)
{
    if (out && out->capacity < length)
        awi_refuse(call, AW_ERROR_SIZE, "%s: has %" PRIu64 " items, but `a` and `b` have %" PRIu64,
                   out->label, out->capacity, length);
}

aw_status aw_merge(aw_context *context, aw_view a, aw_view b, aw_view out,
                   const aw_merge_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    awi_merge merge = take_operands(&call, &a, &b, &out, options, true);
    if (!merge.a.keys->dynamic && !merge.b.keys->dynamic) {
        require_room(&call, merge.out.keys, capacity_of(merge));
        require_room(&call, merge.out.values, capacity_of(merge));
        const awi_range *const all = awi_as_long_as(
            &call, awi_discard(&call, AW_U8, capacity_of(merge)), awi_entries(&call, merge.out));
        awi_fills(&call, merge.out.keys, all);
        awi_fills(&call, merge.out.values, all);
    }
    unify_outputs(&call, &merge);
    if (awi_accept(&call))
        awi_plan_merge(&call, merge);
    return awi_finish(&call);
}

aw_status aw_merge_sets(aw_context *context, aw_view a, aw_view b, aw_view out, aw_view count,
                        aw_set_operation operation, const aw_merge_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const bool is_known = operation >= AW_UNION && operation <= AW_SYMMETRIC_DIFFERENCE;
    if (!is_known)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "operation: %d is not a set operation",
                   (int)operation);
    awi_merge merge =
        take_operands(&call, &a, &b, &out, options, is_known && set_rules[operation].keeps_b);
    const awi_range *const length = awi_count_output(&call, "count", &count, capacity_of(merge));
    awi_fills_pairs(&call, merge.out, length);
    unify_outputs(&call, &merge);
    if (awi_accept(&call))
        awi_plan_set_operation(&call, merge, operation, length);
    return awi_finish(&call);
}
