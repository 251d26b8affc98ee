#include "primitives/engine/tile.h"

#include "device/occupancy.h"
#include "device/residency.h"
#include "support/numbers.h"

#include <math.h>

uint64_t awi_tile_count(awi_tile tile, uint64_t capacity)
{
    return awi_max(1, awi_divide_up(capacity, tile.items));
}

bool awi_leaves_units_idle(const awi_call *call, awi_tile tile, uint64_t capacity)
{
    return tile.group_size > 1 &&
           2 * awi_tile_count(tile, capacity) <= awi_facts_of(call)->info.compute_units;
}

static awi_tile with_rows(awi_call *call, awi_tile tile, uint32_t rows)
{
    const bool was_largest = call->tile_items == tile.items;
    tile.rows = rows;
    tile.items = tile.group_size * tile.rows * tile.packet;
    if (was_largest)
        call->tile_items = tile.items;
    return tile;
}

awi_tile awi_shorten_tile(awi_call *call, awi_tile tile)
{
    /* An odd number of rows, which avoids bank conflicts, stays odd. */
    return with_rows(call, tile, (uint32_t)awi_divide_up(tile.rows, 4) | tile.rows % 2);
}

awi_tile awi_halve_tile(awi_call *call, awi_tile tile)
{
    tile.local_bytes /= 2;
    tile.max_groups += tile.max_groups / 2;
    return with_rows(call, tile, (uint32_t)awi_divide_up(tile.rows, 2));
}

awi_tile awi_suit_tile(awi_call *call, awi_tile tile, uint64_t capacity)
{
    const bool is_cpu = awi_facts_of(call)->info.device_class == AW_DEVICE_CPU;
    return !is_cpu && awi_leaves_units_idle(call, tile, capacity) ? awi_shorten_tile(call, tile)
                                                                  : tile;
}

uint64_t awi_chunk_count(awi_tile tile, uint64_t capacity)
{
    return awi_min(awi_tile_count(tile, capacity), tile.max_groups);
}

uint64_t awi_rounding_chunk_count(awi_tile tile, uint64_t capacity, uint32_t additions_a_tile)
{
    /* Each chunk is summed in sequence, and then so are the chunks' sums. Each addition can be off
     * by 2^-24 of an f32 sum. So a chunk gets at most this many, until the second sequence would be
     * the longer; from there on, the square root balances the two. */
    enum { HARMLESS_ADDITIONS = 2048 };
    const uint64_t additions = awi_tile_count(tile, capacity) * additions_a_tile;
    const uint64_t chunks =
        awi_min(awi_divide_up(additions, HARMLESS_ADDITIONS), (uint64_t)sqrt((double)additions));
    return awi_max(chunks, awi_chunk_count(tile, capacity));
}

void awi_keep_resident(const awi_call *call, awi_program *program, awi_tile tile)
{
    /* Asking for more than the unit's other limits allow would only cost registers. */
    const awi_facts *const facts = awi_facts_of(call);
    const uint64_t groups = awi_min(tile.max_groups / facts->info.compute_units,
                                    awi_groups_per_unit(facts, tile.group_size, tile.local_bytes));
    /* One work-group always fits, and a limit costs a second run of the assembler. */
    if (groups > 1 && !tile.is_bulky)
        awi_define(program, AWI_RESIDENT_GROUPS, (uint32_t)groups);
}
