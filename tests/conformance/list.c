#include "fixtures.h"
#include "formulas.h"

#include <string.h>

typedef enum list_order { SHUFFLED, FORWARD, BACKWARD } list_order;

typedef struct list {
    uint32_t *nodes; /* In list order. */
    void *next;
    uint32_t *ranks;
} list;

static list make_list(trial *t, aw_type type, uint64_t n, list_order order, uint64_t end)
{
    const list made = {index_items(t, n + 1), host_items(t, type, n), host_items(t, AW_U32, n)};
    for (uint64_t i = 0; i < n && order != FORWARD; i++) {
        const uint64_t other = order == BACKWARD ? n - 1 - i : i + random_below(&t->random, n - i);
        const uint32_t node = made.nodes[i];
        if (other > i) {
            made.nodes[i] = made.nodes[other];
            made.nodes[other] = node;
        }
    }
    for (uint32_t rank = 0; rank < n; rank++) {
        set_bits(type, made.next, made.nodes[rank], rank + 1 < n ? made.nodes[rank + 1] : end);
        made.ranks[made.nodes[rank]] = rank;
    }
    return made;
}

static void expect_ranks(trial *t, uint64_t n, list_order order, uint64_t end)
{
    const list made = make_list(t, t->type, n, order, end);
    const aw_view next = device_items(t, t->type, made.next, n);
    const aw_view ranks =
        t->type == AW_U32 && order == FORWARD ? next : device_items_at(t, AW_U32, NULL, n + 2, 1);
    expect_ok(t, aw_list_rank(t->aw, next, aw_u64(made.nodes[0]), ranks, NULL));
    expect_items(t, "ranks", ranks, made.ranks, n);
}

static void ranks_any_order(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        expect_ranks(t, n, SHUFFLED, n % 2 ? n : UINT64_MAX);
    expect_ranks(t, long_length(t), SHUFFLED, UINT64_MAX);
    expect_ranks(t, long_length(t), FORWARD, long_length(t));
    expect_ranks(t, long_length(t), BACKWARD, UINT64_MAX);
}

static void length_on_the_device(trial *t)
{
    enum { NODES = 700, ROOM = 1000 };
    const list made = make_list(t, AW_U32, NODES, SHUFFLED, NODES);
    const aw_view next = device_items(
        t, AW_U32, memcpy(host_items(t, AW_U32, ROOM), made.next, NODES * sizeof(uint32_t)), ROOM);
    const aw_view ranks = device_output(t, AW_U32, ROOM);
    expect_ok(t, aw_list_rank(t->aw, aw_take(next, device_items(t, AW_U32, &(uint32_t){NODES}, 1)),
                              device_items(t, AW_U32, made.nodes, 1), ranks, NULL));
    expect_items(t, "ranks", ranks, made.ranks, NODES);
}

static void expect_bad_list(trial *t, const uint32_t *next, uint64_t n, uint64_t head,
                            const char *words)
{
    const aw_view ranks = device_output(t, AW_U32, n);
    expect_ok(t, aw_list_rank(t->aw, device_items(t, AW_U32, next, n), aw_u64(head), ranks, NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, words);
    download(t, ranks);
    const aw_view both = device_items(t, AW_U32, next, n);
    expect_ok(t, aw_list_rank(t->aw, both, aw_u64(head), both, NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, words);
    expect_items(t, "the list", both, next, n);
}

/* Any other target for one link makes a cycle, or skips some nodes. */
static void expect_each_relinking_noticed(trial *t, uint64_t n, uint64_t attempts)
{
    const list made = make_list(t, AW_U32, n, SHUFFLED, n);
    uint32_t *const next = made.next;
    for (uint64_t attempt = 0; attempt < attempts; attempt++) {
        const uint64_t rank = attempt % 2 ? n - 1 : random_below(&t->random, n);
        const uint32_t node = made.nodes[rank], sound = next[node];
        const uint64_t nearby = rank - random_below(&t->random, (rank < 3 ? rank : 3) + 1);
        next[node] = attempt % 3 ? made.nodes[nearby] : (uint32_t)random_below(&t->random, n + 1);
        if (next[node] != sound)
            expect_bad_list(t, next, n, made.nodes[0], "aw_list_rank: next: has a cycle");
        next[node] = sound;
    }
}

static void bad_lists_are_errors(trial *t)
{
    expect_each_relinking_noticed(t, 1, 2);
    expect_each_relinking_noticed(t, 40, 60);
    expect_each_relinking_noticed(t, 3001, 30);

    const uint64_t n = long_length(t);
    const list made = make_list(t, AW_U32, n, SHUFFLED, n);
    uint32_t *const next = made.next;
    expect_bad_list(t, next, n, made.nodes[1], "a node that `head` does not lead to");
    expect_bad_list(t, (uint32_t[]){1, 3, 3}, 3, 0, "lead to: found 2, against a length of 3");
    expect_bad_list(t, next, n, n, "head: is not a node");
    expect_bad_list(t, host_items(t, AW_U32, n), n, 5, "next: has a cycle");
    expect_bad_list(t, index_items(t, n), n, 5, "does not lead to: at index 5 (");
    /* A cycle apart from the list, so that each node still has one link to it. */
    next[made.nodes[n - 3]] = UINT32_MAX;
    next[made.nodes[n - 1]] = made.nodes[n - 2];
    expect_bad_list(t, next, n, made.nodes[0], "next: has a cycle");
    next[n / 2] = (uint32_t)n + 1;
    expect_bad_list(t, next, n, made.nodes[0], "next: a link is outside the list");
}

static void refusals(trial *t)
{
    const aw_view next = device_output(t, AW_U32, 300), ranks = device_output(t, AW_U32, 300);
    expect_error(t, aw_list_rank(t->aw, next, aw_f32(0), ranks, NULL), AW_ERROR_TYPE, "head:");
    expect_error(t, aw_list_rank(t->aw, next, (aw_view){0}, ranks, NULL), AW_ERROR_ARGUMENT,
                 "head: is required");
    expect_error(t, aw_list_rank(t->aw, next, aw_u32(0), device_output(t, AW_U8, 300), NULL),
                 AW_ERROR_TYPE, "ranks: u8 is too narrow");
    expect_error(t, aw_list_rank(t->aw, next, aw_u32(0), aw_slice(ranks, 0, 299), NULL),
                 AW_ERROR_SIZE, "ranks: has 299 items");
    const uint64_t too_many = AW_MAX_LIST_NODES + 1;
    expect_error(t,
                 aw_list_rank(t->aw, aw_counting(AW_U64, 1, too_many), aw_u32(0),
                              aw_discard(AW_U64, too_many), NULL),
                 AW_ERROR_LIMIT, "over the limit");
    expect_untouched(t, "ranks", ranks);
}

static void past_31_bit_counts(trial *t)
{
    const uint64_t n = (UINT64_C(1) << 31) + 5;
    if (t->device.max_buffer_bytes < n * sizeof(uint64_t))
        skip_trial(t, "the device has no buffer large enough for the scratch");
    const aw_view ranks = device_blank(t, AW_U32, n);
    expect_ok(t, aw_list_rank(t->aw, aw_counting(AW_U32, -1, n), aw_u64(n - 1), ranks, NULL));
    expect_formula(t, "ranks", ranks, n, "n - 1 - i", n);
}

static const conformance_case cases[] = {
    {"list-rank/orders", ranks_any_order, EVERY_SETTING, TYPES(AW_U32, AW_I64)},
    {"list-rank/device-length", length_on_the_device, ANY_SETTING},
    {"list-rank/bad-lists", bad_lists_are_errors, FIRST_SETTING},
    {"list-rank/refusals", refusals, FIRST_SETTING},
    {"list-rank/large", past_31_bit_counts, LARGE},
};
SUITE(list, cases);
