/* A first look at anywarp: sort, scan, reduce and select, on host memory and on a cl_mem. */
#include <anywarp/anywarp.h>

#include <stdio.h>
#include <string.h>

static int report(const char *message)
{
    fprintf(stderr, "first: %s\n", message);
    return 1;
}

static bool equal(const float *a, const float *b, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

int main(void)
{
    enum { n = 6 };
    float floats[n] = {3, -1, 4, -5, 9, 2};
    uint32_t numbers[n] = {0, 1, 2, 3, 4, 5};
    float least = 0, dot = 0, positives[n] = {0};
    uint64_t kept = 0;

    aw_context *aw;
    if (aw_open(&aw, NULL) != AW_OK)
        return report(aw_last_error());

    cl_mem mem = clCreateBuffer(aw_cl_context(aw), CL_MEM_READ_WRITE, sizeof floats, NULL, NULL);
    aw_view ids = aw_host(AW_U32, numbers, n);

    aw_view x = aw_host(AW_F32, floats, n); /* host memory: copied for you, and the call waits */
    aw_view y = aw_buffer(AW_F32, mem, n);  /* your own cl_mem: nothing is copied, nothing waits */

    aw_sort(aw, x, x, AW_SORT(.descending = true));
    aw_sort(aw, x, x, AW_SORT(.values_in = ids, .values_out = ids));
    aw_scan(aw, x, y, AW_SCAN(.exclusive = true));
    aw_reduce(aw, x, aw_host(AW_F32, &least, 1), AW_REDUCE(.op = AW_MIN));
    aw_reduce(aw, aw_map(AW_F32, aw_expr("a * b"), x, y), aw_host(AW_F32, &dot, 1), NULL);
    aw_select(aw, x, y, aw_host(AW_U64, &kept, 1), aw_expr("a > 0"), NULL);

    aw_copy(aw, aw_slice(y, 0, kept), aw_host(AW_F32, positives, kept));
    const aw_status status = aw_wait(aw); /* the first error of all the calls above */
    aw_close(aw);
    clReleaseMemObject(mem);
    if (status != AW_OK)
        return report(aw_last_error());

    printf("least %g, dot product %g, %d positive\n", least, dot, (int)kept);
    const bool right = equal(floats, (float[]){-5, -1, 2, 3, 4, 9}, n) &&
                       memcmp(numbers, (uint32_t[]){5, 4, 3, 2, 1, 0}, sizeof numbers) == 0 &&
                       least == -5 && dot == 4 && kept == 4 &&
                       equal(positives, (float[]){2, 3, 4, 9}, kept);
    return right ? 0 : report("a result is wrong");
}
