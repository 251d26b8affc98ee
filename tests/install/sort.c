/* A user's program, built against an installed anywarp. */
#include <anywarp/anywarp.h>

#include <stdio.h>

int main(void)
{
    int32_t keys[] = {5, 1, 9, 5};
    uint32_t places[4];
    const aw_view x = aw_host(AW_I32, keys, 4);
    aw_context *aw;
    if (aw_open(&aw, NULL) != AW_OK ||
        aw_sort(aw, x, x,
                AW_SORT(.descending = true, .values_in = aw_counting(AW_U32, 0, 4),
                        .values_out = aw_host(AW_U32, places, 4))) != AW_OK) {
        fprintf(stderr, "%s\n", aw_last_error());
        return 1;
    }
    for (int i = 0; i < 4; i++)
        printf("%d:%u%c", keys[i], places[i], i < 3 ? ' ' : '\n');
    printf("kernels: %s\n", aw_kernel_dir(aw) ? aw_kernel_dir(aw) : "built in");
    aw_close(aw);
    return 0;
}
