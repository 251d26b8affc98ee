#include <anywarp/scan.h>

#include "expr/footprint.h"
#include "expr/operand.h"
#include "primitives/accumulator.h"
#include "primitives/chain.h"
#include "primitives/core.h"
#include "primitives/limits/fixed_tree.h"
#include "primitives/streams/streams.h"

static const awi_tuning_row rows[] = {
    {"nvidia", 4, {256, 9, 16, 4}},
    {"nvidia", 2, {256, 5, 16, 4}},
    {"nvidia", 1, {256, 4, 16, 3}},
    {"serial", 4, {1, 8, 256, 4}},
};
static const awi_family family = AWI_FAMILY("scan", rows);

/* Sums that round look back through only one window of tiles, so they need longer ones. */
static const awi_tuning_row rounding_rows[] = {
    {"nvidia", 4, {256, 12, 16, 3}},
    {"nvidia", 2, {256, 4, 16, 3}},
    {"serial", 4, {1, 8, 256, 4}},
};
static const awi_family rounding_family = AWI_FAMILY("scan_rounding", rounding_rows);

/* Whether the output suits cl/port/stores.cl. */
static bool streams_output(awi_call *call, awi_scan scan)
{
    enum { MIN_STREAMED_BYTES = 32 << 20 };
    const uint32_t bytes = awi_size_of(scan.out->type);
    return awi_facts_of(call)->info.path == AW_PATH_SERIAL && awi_is_contiguous(scan.out) &&
           awi_scalar_of(scan.out->type) && bytes >= sizeof(uint32_t) &&
           scan.in->capacity >= MIN_STREAMED_BYTES / bytes &&
           !awi_overlaps(call, scan.in, scan.out);
}

void awi_plan_scan(awi_call *call, awi_scan scan)
{
    const aw_type type = scan.out->type;
    const awi_function *const op = scan.op ? scan.op : awi_builtin(call, AW_OPERATOR_PLUS);
    const awi_range *const init =
        scan.init || !scan.exclusive ? scan.init : awi_identity(call, op, type);
    if (scan.exclusive && !init)
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "init: is required for an exclusive scan, since `%s` has no known identity",
                   op->label);

    const uint32_t bytes = awi_size_of(type);
    const awi_tile tile = awi_choose_tile(
        call, awi_is_exact(op, type) ? &family : &rounding_family,
        (awi_demand){.item_bytes = bytes, .local_per_warp = bytes, .local_per_packet_item = bytes});
    awi_program *const program = awi_program_new(call, "device/scan.cl", tile);
    awi_range_slot(program, "in", awi_convert(call, scan.in, type));
    awi_range_slot(program, "out", scan.out);
    awi_function_slot(program, "op", op, awi_operator_on(type));
    if (init)
        awi_range_slot(program, "init", init);
    awi_define(program, "SCAN_HAS_INIT", init != NULL);
    awi_define(program, "SCAN_IS_EXCLUSIVE", scan.exclusive);
    awi_define(program, "SCAN_COMMUTES", awi_commutes(op, type));
    awi_define(program, "SCAN_STREAMS", streams_output(call, scan));
    awi_keep_resident(call, program, tile);
    awi_launch_chain(call, program,
                     (awi_chain){tile, scan.in->capacity, type, awi_is_exact(op, type)});
}

aw_status aw_scan(aw_context *context, aw_view in, aw_view out, const aw_scan_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_scan_options own;
    awi_options(&call, &own, sizeof own, options);
    awi_scan scan = {.exclusive = own.exclusive};
    scan.in = awi_input(&call, "in", &in);
    scan.out = awi_output(&call, "out", &out);
    scan.op = awi_optional_operator(&call, "op", &own.op);
    scan.init = awi_optional_item_as_is(&call, "init", &own.init);
    awi_allow_in_place(&call, scan.in, scan.out);
    awi_fills(&call, scan.out, scan.in);
    scan.in = awi_fit(&call, scan.in, scan.out);
    scan = awi_in_accumulator(&call, scan);
    if (!awi_stream_scan(&call, scan, own.reproducible) && awi_accept(&call))
        (own.reproducible ? awi_plan_reproducible_scan : awi_plan_scan)(&call, scan);
    return awi_finish(&call);
}
