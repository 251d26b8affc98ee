/* Sums each row of a matrix under a mask of columns, in one pass and with no temporary. */
#include <anywarp/anywarp.h>

#include <stdio.h>
#include <string.h>

enum { ROWS = 3, COLUMNS = 5, CELLS = ROWS * COLUMNS };

int main(void)
{
    static const int32_t matrix[CELLS] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5, 4, 3};
    static const uint8_t mask[COLUMNS] = {1, 0, 0, 1, 1};
    int32_t sums[ROWS] = {0};

    aw_function keep = aw_expr("mask[i % columns] ? a : 0");
    keep = aw_bind_table(keep, "mask", aw_host_const(AW_U8, mask, COLUMNS));
    keep = aw_bind(keep, "columns", aw_u32(COLUMNS));
    const aw_view masked = aw_map(AW_I32, keep, aw_host_const(AW_I32, matrix, CELLS));

    aw_context *aw;
    aw_status status = aw_open(&aw, NULL);
    if (status == AW_OK) {
        status = aw_segmented_reduce(aw, masked, aw_even_offsets(ROWS, COLUMNS),
                                     aw_host(AW_I32, sums, ROWS), NULL);
        aw_close(aw);
    }
    if (status != AW_OK) {
        fprintf(stderr, "masked-row-sums: %s\n", aw_last_error());
        return 1;
    }
    printf("row sums: %d %d %d\n", sums[0], sums[1], sums[2]);
    return memcmp(sums, (int32_t[]){10, 23, 14}, sizeof sums) != 0;
}
