/* Views of shared virtual memory. */
#include "fixtures.h"

enum { ITEMS = 10001, BINS = 5 };

/* Where there is no SVM, this checks that its views are refused, and skips the trial. */
static uint32_t *shared_items(trial *t, const uint32_t *items, uint64_t count)
{
    uint32_t *const shared = svm_memory(t, items, count * sizeof *items);
    if (!shared) {
        const aw_view view = aw_svm(AW_U32, host_items(t, AW_U32, 1), 1);
        expect_error(t, aw_scan(t->aw, view, view, NULL), AW_ERROR_UNSUPPORTED,
                     "no shared virtual");
    }
    if (!shared || t->rehearses)
        skip_trial(t, "it needs SVM");
    return shared;
}

/* These calls clear SVM, copy it, read it back, and overwrite a length that is in it. */
static void counts_and_bins(trial *t)
{
    uint32_t *const shared = shared_items(t, (uint32_t[]){9, 9, 9, 9, 9, 9, 9, 9}, 8);
    const aw_view count = aw_svm(AW_U32, shared + 6, 1), bins = aw_svm(AW_U32, shared + 1, BINS);
    const aw_view samples = aw_host_const(AW_U32, (uint32_t[]){4, 1, 4, 0, 4}, 5);
    expect_ok(t, aw_histogram(t->aw, samples, bins, NULL));
    expect_svm(t, "the bins", AW_U32, shared, (uint32_t[]){9, 1, 1, 0, 0, 3, 9, 9}, 8);

    const aw_status sent = aw_start_copy(t->aw, aw_host_const(AW_U32, &(uint32_t){4}, 1), count);
    const aw_status waited = aw_wait(t->aw);
    expect_ok(t, sent ? sent : waited);
    uint32_t kept[] = {7, 7, 7, 7, 7};
    expect_ok(t, aw_select(t->aw, aw_take(samples, count), aw_host(AW_U32, kept, 5), count,
                           AW_NONZERO, NULL));
    expect_same(t, "the selection", AW_U32, kept, (uint32_t[]){4, 1, 4, 7, 7}, 5);
    expect_svm(t, "its count", AW_U32, shared + 5, (uint32_t[]){3, 3, 9}, 3);
}

/* One kernel takes a buffer and SVM by turns, at an aligned address and within an allocation. */
static void stand_for_buffers(trial *t)
{
    uint32_t *const items = random_items(t, AW_U32, ITEMS, ANY_BITS);
    uint32_t *const shared = shared_items(t, items, ITEMS);
    const aw_view buffer = device_output(t, AW_U32, ITEMS), all = aw_svm(AW_U32, shared, ITEMS);
    const aw_view tail = aw_svm(AW_U32, shared + 1, ITEMS - 1);
    expect_ok(t, aw_scan(t->aw, all, buffer, NULL));
    expect_ok(t, aw_scan(t->aw, buffer, all, NULL));
    expect_ok(t, aw_scan(t->aw, tail, aw_slice(all, 1, ITEMS - 1), NULL));
    for (uint64_t round = 0; round < 3; round++) {
        for (uint64_t i = round == 2 ? 2 : 1; i < ITEMS; i++)
            items[i] += items[i - 1];
        if (round == 0)
            expect_items(t, "the buffer", buffer, items, ITEMS);
    }
    expect_svm(t, "the sums", AW_U32, shared, items, ITEMS);
}

static void refusals(trial *t)
{
    const uint32_t items[] = {1, 2, 3, 4};
    uint32_t *const shared = shared_items(t, items, 4);
    const aw_view front = aw_svm(AW_U32, shared, 3), back = aw_svm(AW_U32, shared + 1, 3);
    expect_error(t, aw_scan(t->aw, front, back, NULL), AW_ERROR_OVERLAP, "out: overlaps `in`");
    const aw_view odd = aw_svm(AW_U64, shared + 1, 1);
    expect_error(t, aw_copy(t->aw, aw_u64(0), odd), AW_ERROR_ARGUMENT, "not aligned for u64");
    expect_error(t, aw_copy(t->aw, front, aw_svm(AW_U32, NULL, 3)), AW_ERROR_ARGUMENT, "is NULL");
    expect_error(t, aw_free(t->aw, front), AW_ERROR_ARGUMENT, "is not from");
    expect_svm(t, "the items", AW_U32, shared, items, 4);
}

static const conformance_case cases[] = {
    {"svm/counts-and-bins", counts_and_bins, FIRST_SETTING},
    {"svm/as-buffers", stand_for_buffers, FIRST_SETTING},
    {"svm/refusals", refusals, FIRST_SETTING},
};
SUITE(svm, cases);
