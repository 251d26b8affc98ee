#include "primitives/scan.h"

#include "expr/footprint.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/tile.h"

/* Whether to write the output with the non-temporal stores of cl/port/stores.cl. */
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
    const awi_range *const init = awi_scan_seed(call, scan);
    scan.op = op;
    const awi_range *const identity = scan.total && !init ? awi_empty_sum(call, scan) : NULL;

    const uint32_t bytes = awi_size_of(type);
    awi_tile tile =
        awi_choose_tile(call, awi_is_exact(op, type) ? AWI_FAMILY_SCAN : AWI_FAMILY_SCAN_ROUNDING,
                        (awi_demand){.item_bytes = bytes,
                                     .local_per_warp = bytes,
                                     .local_per_packet_item = bytes,
                                     .item_scalars = awi_scalar_count(type)});
    tile = awi_suit_tile(call, tile, scan.in->capacity);
    awi_program *const program = awi_program_new(call, "device/scan.cl", tile);
    awi_range_slot(program, "in", awi_convert(call, scan.in, type));
    awi_range_slot(program, "out", scan.out);
    awi_function_slot(program, "op", op, awi_operator_on(type));
    if (init)
        awi_range_slot(program, "init", init);
    if (scan.total)
        awi_range_slot(program, "total", scan.total);
    if (identity)
        awi_range_slot(program, "identity", identity);
    awi_define(program, "SCAN_HAS_TOTAL", scan.total != NULL);
    awi_define(program, "SCAN_HAS_IDENTITY", identity != NULL);
    awi_define(program, "SCAN_HAS_INIT", init != NULL);
    awi_define(program, "SCAN_IS_EXCLUSIVE", scan.exclusive);
    awi_define(program, "SCAN_COMMUTES", awi_commutes(op, type));
    awi_define(program, "SCAN_STREAMS", streams_output(call, scan));
    awi_keep_resident(call, program, tile);
    awi_launch_chain(call, program,
                     (awi_chain){tile, scan.in->capacity, type, awi_is_exact(op, type),
                                 .keeps_input = !awi_overlaps(call, scan.in, scan.out)});
}
