#include "references.h"

#include <stdio.h>
#include <string.h>

extern const char collectives_source[];

/* A work-group's shape, and the items of each work-item. */
typedef struct layout {
    uint32_t x, y, items;
    bool scans_only; /* The other kernels are left out, to save compiling them. */
} layout;

/* One launch: a tile for each count. */
typedef struct tiles {
    uint32_t lanes, group_size, items, tile_items;
    const uint32_t *counts;
    uint32_t tile_count;
    const affine *in;
    affine outside;
} tiles;

static aw_program build(trial *t, layout shape)
{
    const size_t size = strlen(collectives_source) + 512;
    char *const text = host_memory(t, size, 1);
    snprintf(text, size,
             "#define ITEMS %u\n#define CLASSES %d\n#define KEYS %d\n#define BINS %d\n"
             "#define DIGIT_BITS %d\n#define BEGIN_BIT %d\n#define END_BIT %d\n"
             "#define SCANS_ONLY %d\n#line 1 \"collectives.cl\"\n%s",
             shape.items, CLASSES, KEYS, BINS, DIGIT_BITS, BEGIN_BIT, END_BIT, shape.scans_only,
             collectives_source);
    aw_program program;
    expect_ok(t, aw_build(t->aw, &program,
                          AW_BUILD(.text = text, .group = {shape.x, shape.y},
                                   .types = TYPES(affine_type()))));
    return program;
}

/* Some shifts are awkward floats, and whatever a tile lacks has an even scale. */
static const affine *make_items(trial *t, const tiles *all)
{
    const uint32_t n = all->tile_count * all->tile_items;
    affine *const items = random_affines(t, n);
    const uint32_t *const awkward = random_items(t, AW_F32, n, AWKWARD);
    for (uint32_t i = 0; i < n; i++) {
        if (random_below(&t->random, 8) == 0)
            items[i].shift = awkward[i];
        if (i % all->tile_items >= all->counts[i / all->tile_items])
            items[i].scale--;
    }
    return items;
}

static void expect_plane(trial *t, const tiles *all, const collective *what, const affine *actual)
{
    const uint32_t size = what->scope == WARP ? all->lanes : all->group_size;
    const uint32_t room = size * all->items, n = all->tile_count * all->tile_items;
    affine *const expected =
        memset(host_memory(t, n, sizeof(affine)), GUARD_BYTE, n * sizeof(affine));
    for (uint32_t first = 0; first < n; first += room) {
        const uint32_t count = all->counts[first / all->tile_items],
                       start = first % all->tile_items;
        const uint32_t rest = count > start ? count - start : 0;
        const team tile = {t,    all->in + first, rest < room ? rest : room,
                           size, all->items,      all->outside};
        what->reference(&tile, expected + first);
    }
    expect_same(t, what->name, affine_type(), actual, expected, n);
}

static void check_kernel(trial *t, layout shape, const char *kernel)
{
    const aw_program program = build(t, shape);
    tiles all = {.lanes = t->device.lane_width,
                 .group_size = program.group_size,
                 .items = shape.items,
                 .tile_items = program.group_size * shape.items,
                 .outside = *random_affines(t, 1)};
    while (all.group_size % all.lanes)
        all.lanes /= 2;
    const uint32_t whole = all.tile_items, warp = all.lanes * all.items;
    const uint32_t counts[] = {whole,
                               whole - 1,
                               whole - 2,
                               0,
                               1,
                               2,
                               warp - 1,
                               warp,
                               warp % whole + 1,
                               (uint32_t)random_below(&t->random, whole),
                               whole / 2};
    all.counts = counts;
    all.tile_count = COUNT_OF(counts);
    all.in = make_items(t, &all);

    const collective *const results = collectives_of(kernel);
    const uint64_t n = (uint64_t)all.tile_count * whole;
    uint64_t planes = 0;
    while (results[planes].name)
        planes++;
    const aw_view out = device_output(t, affine_type(), planes * n);
    const aw_view flag = device_items(t, AW_U32, &(uint32_t){0}, 1);
    expect_ok(t, aw_launch(t->aw, program, kernel, aw_over_groups(all.tile_count, 1, 1),
                           aw_arg_in(device_items(t, affine_type(), all.in, n)),
                           aw_arg_in(device_items(t, AW_U32, counts, all.tile_count)),
                           aw_arg_out(out), aw_arg_out(flag),
                           aw_arg_value(aw_host_const(affine_type(), &all.outside, 1))));
    const affine *const actual = download(t, out);
    for (uint64_t plane = 0; plane < planes; plane++)
        expect_plane(t, &all, &results[plane], actual + plane * n);
    expect_number(t, "whether a missing item was used", flag, 0);
}

/* Three warps or more, so not a power of two; tiles are padded at one width and not at the next. */
static layout usual_layout(const trial *t)
{
    const uint32_t lanes = t->device.lane_width, limit = t->device.max_group_size;
    const uint32_t wanted = lanes == 1                                ? 11
                            : t->device.device_class == AW_DEVICE_CPU ? 3 * lanes
                                                                      : 5 * lanes;
    return (layout){wanted < limit ? wanted : limit - limit % lanes, 1, lanes == 32 ? 6 : 3};
}

#define USUAL_CASE(kernel)                         \
    static void kernel(trial *t)                   \
    {                                              \
        check_kernel(t, usual_layout(t), #kernel); \
    }
USUAL_CASE(votes)
USUAL_CASE(warp_scans)
USUAL_CASE(block_scans)
USUAL_CASE(exchanges)
USUAL_CASE(neighbours)
USUAL_CASE(merge_sorts)
USUAL_CASE(tops)
USUAL_CASE(radix_sorts)
USUAL_CASE(tallies)

static void check_shape(trial *t, layout shape)
{
    if (shape.x * shape.y > t->device.max_group_size)
        skip_trial(t, "the work-group limit is too low");
    check_kernel(t, shape, "warp_scans");
    check_kernel(t, shape, "block_scans");
}

static void two_dimensions(trial *t)
{
    check_shape(t, (layout){32, 2, 1, true});
}

/* Its warps have at most 4 lanes, which is fewer than it has batched reductions. */
static void broken_warps(trial *t)
{
    check_shape(t, (layout){12, 1, 9, true});
}

static const conformance_case cases[] = {
    {"collective/votes", votes, EVERY_SETTING},
    {"collective/warp-scans", warp_scans, EVERY_SETTING},
    {"collective/block-scans", block_scans, EVERY_SETTING},
    {"collective/exchanges", exchanges, EVERY_SETTING},
    {"collective/neighbours", neighbours, EVERY_SETTING},
    {"collective/merge-sorts", merge_sorts, EVERY_SETTING},
    {"collective/top", tops, EVERY_SETTING},
    {"collective/radix-sorts", radix_sorts, EVERY_SETTING},
    {"collective/tallies", tallies, EVERY_SETTING},
    {"collective/two-dimensions", two_dimensions, ANY_SETTING},
    {"collective/broken-warps", broken_warps, ANY_SETTING},
};
SUITE(collectives, cases);
