/* Removes items in place, by a separate array of flags. */
#include <anywarp/anywarp.h>

#include <stdio.h>
#include <string.h>

int main(void)
{
    enum { n = 8 };
    int32_t items[n] = {10, 11, 12, 13, 14, 15, 16, 17};
    const bool flagged[n] = {true, false, false, true, true, false, true, false};
    uint32_t left = 0;

    aw_context *aw = NULL;
    aw_status status = aw_open(&aw, NULL);
    const aw_view x = aw_host(AW_I32, items, n);
    if (status == AW_OK)
        status =
            aw_select(aw, x, x, aw_host(AW_U32, &left, 1), AW_NONZERO,
                      AW_SELECT(.stencil = aw_host_const(AW_BOOL, flagged, n), .invert = true));
    aw_close(aw);
    if (status != AW_OK) {
        fprintf(stderr, "remove-flagged: %s\n", aw_last_error());
        return 1;
    }

    for (uint32_t i = 0; i < left; i++)
        printf("%d\n", items[i]);
    const int32_t expected[] = {11, 12, 15, 17};
    return left == 4 && memcmp(items, expected, sizeof expected) == 0 ? 0 : 1;
}
