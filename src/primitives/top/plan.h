/* What top-k's planners share. */
#ifndef AWI_TOP_PLAN_H
#define AWI_TOP_PLAN_H

#include "primitives/engine/pairs.h"
#include "primitives/engine/spans.h"

typedef struct awi_top {
    awi_pairs in, out;
    const awi_range *indices; /* An output, or NULL. */
    const awi_range *results; /* As long as the results, or as the outputs if they are shorter. */
    uint64_t row_length;      /* 0 if all the keys are one row. */
    awi_segments segments;    /* All zeros, unless these are the rows. */
    uint64_t k;               /* At most the longest row, unless there are segments. */
    const awi_function *less; /* With `descending`, as awi_settle_order() leaves them. */
    bool descending;
    bool sorts;
    bool repeats; /* Finds the same items on every run, even if `less` is no order. */
} awi_top;

static inline uint64_t awi_longest_row(const awi_top *top)
{
    return top->row_length ? top->row_length : top->in.keys->capacity;
}

static inline uint64_t awi_top_rows(const awi_top *top)
{
    if (top->segments.each)
        return top->segments.each->capacity;
    return top->row_length ? top->in.keys->capacity / top->row_length : 1;
}

enum {
    /* A set of a work-item's entries is one word. */
    AWI_TOP_MAX_ROWS = 32,
    /* Places among a row's results are 32-bit, with room for a sample's margins. */
    AWI_TOP_MAX_SELECTED = 1 << 30
};

/* The work-groups of a kernel that has the pool of cl/device/top/pool.cl. */
typedef struct awi_top_team {
    awi_tile tile;
    uint32_t pool_items;
} awi_top_team;

/* The most entries that local memory lets a pool have. */
uint32_t awi_top_pool_room(awi_call *call, const awi_top *top, uint32_t group_size);

awi_top_team awi_largest_top_team(awi_call *call, const awi_top *top);

/* `team` with work-groups of `size`, and as many more of them as they are smaller. */
awi_top_team awi_resize_top_team(awi_call *call, const awi_top *top, awi_top_team team,
                                 uint32_t size);

/* Whether the keys are compared by their radix bits. */
bool awi_top_is_by_bits(const awi_top *top);

aw_type awi_top_entry_type(awi_call *call, const awi_top *top);

/* `demand` need not give the size of an item. */
awi_tile awi_top_tile(awi_call *call, const awi_top *top, awi_family family, awi_demand demand);

/* Programs with the slots of cl/device/top/entry.cl, and adding those of results.cl. */
awi_program *awi_top_program(awi_call *call, const awi_top *top, const char *file, awi_tile tile);
awi_program *awi_top_pool_program(awi_call *call, const awi_top *top, const char *file,
                                  awi_top_team team);
void awi_top_result_slots(awi_call *call, const awi_top *top, awi_program *program);

/* Cuts `results` to the room in `out`, which may be NULL. */
const awi_range *awi_fit_top_results(awi_call *call, const awi_range *results,
                                     const awi_range *out);

/* Whether selection can give the results in the order asked for, and its plan. */
bool awi_selection_suffices(awi_call *call, const awi_top *top);
void awi_plan_selection(awi_call *call, const awi_top *top);

/* The methods of cl/device/top/sieve.cl, which returns whether it suits, and pieces.cl. */
bool awi_plan_if_sieved(awi_call *call, const awi_top *top, awi_top_team largest);
void awi_plan_top_pieces(awi_call *call, const awi_top *top, awi_top_team team, uint64_t pieces);

/* The method of cl/device/top/buckets.cl. */
void awi_plan_top_buckets(awi_call *call, const awi_top *top, awi_top_team team);

/* For a k that selection cannot sort. */
void awi_plan_top_by_sorting(awi_call *call, const awi_top *top);

/* 0, 1, 2, and so on: a number for each result, before any output cuts them short. */
const awi_range *awi_top_result_numbers(awi_call *call, const awi_top *top);

#endif
