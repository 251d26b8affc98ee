/* The binning step of Gaussian splatting: for each tile of a frame, list the splats that touch it,
 * nearest first. Only the device knows how long the lists are in all. */
#ifndef EXAMPLES_SPLAT_H
#define EXAMPLES_SPLAT_H

#include <anywarp/anywarp.h>

/* Tiles of 16 by 16 pixels cover 1920 by 1080. */
enum { TILE_SIDE = 16, TILES_ACROSS = 120, TILES_DOWN = 68, TILES = TILES_ACROSS * TILES_DOWN };
enum { TILE_BITS = 13 };

/* In pixels. The depth is positive, so its bits are in the same order. */
typedef struct splat {
    float x, y, radius, depth;
} splat;

#define SPLAT AW_VECTOR(AW_F32, 4)

typedef struct bins {
    aw_view listed; /* u32, with room for all the lists, end to end: the splats' indices. */
    aw_view starts; /* TILES + 1 u32: where each list starts, and their length in all. */
    aw_view keys;   /* Scratch: as many u64 as `listed` has room for, */
    aw_view owners; /* as many u32, */
    aw_view count;  /* and one u32. */
} bins;

/* The first column and row of the tiles that a splat touches, and how many of each. */
static const char cover_source[] =
    "uint4 cover(float4 splat)"
    "{"
    "    const float2 tiles = (float2)(120, 68);"
    "    const float2 first = clamp(floor((splat.xy - splat.z) / 16), (float2)0, tiles);"
    "    const float2 end = clamp(ceil((splat.xy + splat.z) / 16), (float2)0, tiles);"
    "    return convert_uint4((float4)(first, end - first));"
    "}";

static inline aw_status bin_splats(aw_context *aw, aw_view splats, const bins *to)
{
    const aw_function area = aw_helpers(aw_expr("cover(a).z * cover(a).w"), cover_source);
    /* A key is a tile's number above a depth. A splat's seed has its width above its first key. */
    const aw_function seed_of =
        aw_helpers(aw_body("const uint4 c = cover(a);"
                           "return upsample(c.z << 16 | c.y * 120 + c.x, as_uint(a.w));"),
                   cover_source);
    const aw_function to_tile = aw_body("const uint width = a.s0 >> 48;"
                                        "a.s0 += (ulong)(b / width * 120 + b % width) << 32;"
                                        "a.s0 &= (1UL << 48) - 1;"
                                        "return a;");
    const aw_view seeds =
        aw_zip(aw_map(AW_U64, seed_of, splats), aw_counting(AW_U32, 0, aw_view_capacity(splats)));
    const aw_view keys = aw_take(to->keys, to->count), owners = aw_take(to->owners, to->count);

    /* Each splat is repeated once for each of its tiles, and its place `b` says which. */
    aw_run_length_decode(aw, seeds, aw_map(AW_U32, area, splats), aw_zip(to->keys, to->owners),
                         to->count, AW_RUN_LENGTH_DECODE(.op = to_tile));
    aw_sort(
        aw, keys, to->keys,
        AW_SORT(.values_in = owners, .values_out = to->listed, .bits = aw_bits(0, 32 + TILE_BITS)));
    return aw_search(aw, aw_map(AW_U32, aw_expr("a >> 32"), keys),
                     aw_counting(AW_U32, 0, TILES + 1), to->starts, AW_LOWER_BOUND, NULL);
}

#endif
