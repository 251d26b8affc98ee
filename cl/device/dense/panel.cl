/* Staging a factor of a matrix product. A panel is PANEL_WIDTH rows of the left factor, or columns
 * of the right one, by PANEL_DEPTH terms of their sums. It passes through registers on its way to
 * local memory, so that the next one is being read while this one is used. */
#pragma once

#include <anywarp/port/port.cl>

#define PANEL_WIDTH (8 * MULTIPLY_SIDE)
#define PANEL_DEPTH (AW_ROWS * AW_PACKET)
#define PANEL_SHARE AW_DIVIDE_UP(PANEL_WIDTH *AW_ROWS, AW_GROUP_SIZE)

/* The padding keeps lanes apart in the banks, and rows aligned for wide reads. */
typedef struct __attribute__((aligned(16))) panel {
    c_t at[PANEL_DEPTH][PANEL_WIDTH + 4];
} panel;

/* The part of a factor that is yet to be read, from the index `corner` on. */
typedef struct panel_source {
    ulong corner, leading;
    ulong width, depth;
} panel_source;

typedef struct panel_spot {
    uint across, down;
} panel_spot;

/* Where item `k` of this work-item's `packet` lies. A packet is contiguous in memory. */
AW_INLINE panel_spot panel_spot_of(bool runs_down, uint packet, uint k)
{
    const uint packets = runs_down ? AW_ROWS : PANEL_WIDTH / AW_PACKET;
    const uint number = packet * AW_GROUP_SIZE + aw_local_id();
    const uint line = number / packets, along = number % packets * AW_PACKET + k;
    return (panel_spot){runs_down ? line : along, runs_down ? along : line};
}

AW_INLINE bool panel_has_packet(uint packet)
{
    return PANEL_WIDTH * AW_ROWS % AW_GROUP_SIZE == 0 ||
           packet * AW_GROUP_SIZE + aw_local_id() < PANEL_WIDTH * AW_ROWS;
}

AW_INLINE ulong panel_index(panel_source source, bool runs_down, panel_spot spot)
{
    return source.corner + (runs_down ? spot.across * source.leading + spot.down
                                      : spot.down * source.leading + spot.across);
}

AW_INLINE void panel_advance(panel_source *source, bool runs_down)
{
    source->corner += runs_down ? PANEL_DEPTH : PANEL_DEPTH * source->leading;
    source->depth = sub_sat(source->depth, (ulong)PANEL_DEPTH);
}

/* clang-format off */

/* Reads this work-item's share of the next panel, with zeros beyond the factor's edges. */
#define PANEL_FETCH(slot, env, source, runs_down, share) \
    if (source.width >= PANEL_WIDTH && source.depth >= PANEL_DEPTH && source.leading % AW_PACKET == 0) { \
        AW_EACH(packet, PANEL_SHARE) if (panel_has_packet(packet)) \
            slot##_load_packet(env, panel_index(source, runs_down, panel_spot_of(runs_down, packet, 0)), share[packet]); \
    } else { \
        AW_EACH(packet, PANEL_SHARE) AW_EACH(k, AW_PACKET) { \
            const panel_spot spot = panel_spot_of(runs_down, packet, k); \
            const bool exists = panel_has_packet(packet) && spot.across < source.width && spot.down < source.depth; \
            share[packet][k] = exists ? slot##_load(env, panel_index(source, runs_down, spot)) : 0; \
        } \
    } \
    panel_advance(&source, runs_down)

/* clang-format on */

AW_INLINE void panel_stage(local panel *staged, bool runs_down, c_t share[PANEL_SHARE][AW_PACKET])
{
    AW_EACH(packet, PANEL_SHARE)
        AW_EACH(k, AW_PACKET) {
            const panel_spot spot = panel_spot_of(runs_down, packet, k);
            if (panel_has_packet(packet))
                staged->at[spot.down][spot.across] = share[packet][k];
        }
}
