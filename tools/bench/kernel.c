/* Users' kernels with block collectives, beside the same kernels with CUB's. Both leave out a last
 * partial tile. */
#include "peers.h"
#include "row.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char kernel_source[];

enum { SCAN, RADIX_SORT, MERGE_SORT };

static void prepare(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, j->n);
    j->state = must_allocate(1, sizeof(aw_program));
}

static aw_status build(const job *j, aw_program *program)
{
    const size_t size = strlen(kernel_source) + sizeof "#define EACH 1000\n";
    char *const text = must_allocate(size, 1);
    snprintf(text, size, "#define EACH %d\n%s", TILE_EACH, kernel_source);
    const aw_status status =
        aw_build(j->aw, program, AW_BUILD(.text = text, .group = {TILE_GROUP}));
    free(text);
    return status;
}

static aw_status run(job *j)
{
    static const char *const kernels[] = {"scan", "radix_sort", "merge_sort"};
    aw_program *const program = j->state;
    const aw_status status = program->group_size ? AW_OK : build(j, program);
    if (status != AW_OK)
        return status;
    return aw_launch(j->aw, *program, kernels[j->parameter],
                     aw_over_groups(j->n / TILE_ITEMS, 1, 1), aw_arg_in(j->in[0]),
                     aw_arg_out(j->out[0]));
}

static bool is_scanned(const uint32_t *in, const uint32_t *out)
{
    uint32_t sum = 0, wrong = 0;
    for (size_t i = 0; i < TILE_ITEMS; i++) {
        sum += in[i];
        wrong |= sum ^ out[i];
    }
    return !wrong;
}

/* In order, and with the same sum of squares. */
static bool is_sorted(const uint32_t *in, const uint32_t *out)
{
    uint64_t difference = 0;
    bool falls = false;
    for (size_t i = 0; i < TILE_ITEMS; i++) {
        difference += (uint64_t)in[i] * in[i] - (uint64_t)out[i] * out[i];
        falls |= i > 0 && out[i] < out[i - 1];
    }
    return !difference && !falls;
}

static bool check(const job *j)
{
    const uint32_t *const in = j->host_in[0], *const out = j->host_out[0];
    for (uint64_t first = 0; first + TILE_ITEMS <= j->n; first += TILE_ITEMS)
        if (!(j->parameter == SCAN ? is_scanned : is_sorted)(in + first, out + first))
            return false;
    return true;
}

#define BESIDE(peer) prepare, run, check, "CUB", PEER(peer)

static const row rows[] = {
    {"block/scan", BESIDE(cub_block_scan), .parameter = SCAN},
    {"block/radix-sort", BESIDE(cub_block_radix_sort), .parameter = RADIX_SORT},
    {"block/merge-sort", BESIDE(cub_block_merge_sort), .parameter = MERGE_SORT},
};
ROWS(kernel, rows);
