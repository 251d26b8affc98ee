/* The caller's own buffers, with flags that keep the host from reading or writing them. */
#include "fixtures.h"

/* The calls here all need a number from the device, to know how much of a host output to fetch. */
static void use_closed_buffers(trial *t, cl_mem count_buffer, cl_mem text_buffer, uint64_t bytes)
{
    const aw_view count = aw_slice(aw_buffer(AW_U64, count_buffer, 2), 1, 1);
    const aw_view numbers = aw_host_const(AW_U32, (uint32_t[]){3, 3, 0, 5}, 4);
    uint32_t kept[] = {9, 9, 9, 9};
    expect_ok(t, aw_unique(t->aw, numbers, aw_host(AW_U32, kept, 4), count, NULL));
    expect_same(t, "the runs", AW_U32, kept, (uint32_t[]){3, 0, 5, 9}, 4);
    expect_ok(t, aw_select(t->aw, numbers, aw_host(AW_U32, kept, 4), count, AW_NONZERO, NULL));
    expect_same(t, "the selection", AW_U32, kept, (uint32_t[]){3, 3, 5, 9}, 4);

    const aw_view stream = aw_buffer(AW_U8, text_buffer, bytes);
    char text[] = "......!";
    expect_ok(t, aw_compress(t->aw, aw_host_const(AW_U8, "banana", 6), stream, count,
                             AW_COMPRESS(.huffman_only = true)));
    if (t->rehearses)
        return;
    expect_ok(t,
              aw_decompress(t->aw, aw_take(stream, count), aw_host(AW_U8, text, 7), count, NULL));
    expect_same(t, "the text", AW_U8, text, "banana!", 7);
}

static void reads_counts_that_the_host_may_not(trial *t)
{
    enum { BYTES = 512 };
    static const cl_mem_flags flags[] = {CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY,
                                         CL_MEM_HOST_READ_ONLY};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        use_closed_buffers(t, plain_buffer(t, flags[i], BYTES), plain_buffer(t, flags[i], BYTES),
                           BYTES);
}

static const conformance_case cases[] = {
    {"host-access/counts", reads_counts_that_the_host_may_not, FIRST_SETTING},
};
SUITE(host_access, cases);
