/* Host views on a device that passes for a discrete GPU, where they go through the pipe. */
#include "interposer.h"
#include "runner.h"

#include "../devices/pretend.h"
#include "../devices/records.h"

#include <string.h>

enum { ITEMS = 1500001, BYTES = ITEMS * sizeof(uint32_t) };

static aw_status open_discrete(aw_context **aw)
{
    pretend_to_be(&find_record("sm_90")->answers);
    return aw_open(aw, AW_OPEN(.cache_dir = "off", .timed = true, .backend = AW_BACKEND_PLAIN,
                               .path = AW_PATH_SERIAL));
}

static size_t writes, reads;

static cl_int count_transfers(const char *function)
{
    writes += strcmp(function, "clEnqueueWriteBuffer") == 0;
    reads += strcmp(function, "clEnqueueReadBuffer") == 0;
    return CL_SUCCESS;
}

static bool copies(aw_context *aw, const uint32_t *in, uint32_t *out, uint64_t count, uint64_t step)
{
    writes = reads = 0;
    intercept = count_transfers;
    const aw_status status = aw_copy(aw, aw_host_const(AW_U32, in, count),
                                     aw_stride(aw_host(AW_U32, out, count * step), step));
    intercept = NULL;
    bool is_right = status == AW_OK;
    for (uint64_t i = 0; i < count * step; i++)
        is_right &= out[i] == (i % step ? 0 : in[i / step]);
    memset(out, 0, count * step * sizeof *out);
    return is_right;
}

static void only_pageable_views_are_piped(trial *t)
{
    const uint32_t *const in = random_items(t, AW_U32, ITEMS, ANY_BITS);
    uint32_t *const out = host_items(t, AW_U32, ITEMS);
    aw_context *aw;
    expect_ok(t, open_discrete(&aw));
    expect(t, copies(aw, in, out, 101, 1) && writes == 1 && reads == 1);
    expect(t, copies(aw, in, out, ITEMS, 1) && writes > 1 && reads > 1);
    expect(t, copies(aw, in, out, ITEMS / 3, 3));
    double seconds = 0;
    expect(t, aw_device_time(aw, &seconds) == AW_OK && seconds > 0);

    void *pinned;
    expect_ok(t, aw_alloc_host(aw, BYTES, &pinned));
    expect(t, copies(aw, memcpy(pinned, in, BYTES), out, ITEMS, 1) && writes == 1 && reads > 1);
    expect(t, copies(aw, in, pinned, ITEMS, 1) && writes > 1 && reads == 1);
    aw_close(aw);
}

static int calls_to_let_pass;
static const char *failed_function;

static cl_int fail_one(const char *function)
{
    if (calls_to_let_pass--)
        return CL_SUCCESS;
    failed_function = function;
    return CL_INVALID_VALUE;
}

static void the_pipe_survives_failures(trial *t)
{
    const uint32_t *const in = random_items(t, AW_U32, ITEMS, ANY_BITS);
    uint32_t *const out = host_items(t, AW_U32, ITEMS);
    const size_t before = held_references();
    aw_context *aw;
    expect_ok(t, open_discrete(&aw));
    expect(t, copies(aw, in, out, ITEMS, 1));
    for (int k = 0; k == 0 || failed_function; k++) {
        aw_trim_scratch(aw);
        calls_to_let_pass = k;
        failed_function = NULL;
        intercept = fail_one;
        const aw_status status =
            aw_copy(aw, aw_host_const(AW_U32, in, ITEMS), aw_host(AW_U32, out, ITEMS));
        intercept = NULL;
        expect(t, failed_function ? status && strstr(aw_last_error(), failed_function) : !status);
        expect(t, aw_wait(aw) == status && copies(aw, in, out, ITEMS, 1));
    }
    aw_close(aw);
    expect(t, held_references() == before);
}

static const conformance_case cases[] = {
    {"piped", only_pageable_views_are_piped},
    {"failures", the_pipe_survives_failures},
};
SUITE(runtime, cases);
