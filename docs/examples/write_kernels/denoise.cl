/* A 3 by 3 median filter. Each work-group first copies its patch and a border to local memory. */

#define PATCH_X (AW_GROUP_X + 2)
#define PATCH_Y (AW_GROUP_Y + 2)

uchar middle_of(uchar a, uchar b, uchar c)
{
    return max(min(a, b), min(max(a, b), c));
}

AW_KERNEL void median(AW_VIEW(const uchar, in), AW_VIEW(uchar, out), int width, int height)
{
    local uchar patch[PATCH_Y][PATCH_X];
    const int left = (int)get_group_id(0) * AW_GROUP_X, top = (int)get_group_id(1) * AW_GROUP_Y;
    for (int k = aw_local_id(); k < PATCH_X * PATCH_Y; k += AW_GROUP_SIZE) {
        const int x = clamp(left - 1 + k % PATCH_X, 0, width - 1);
        const int y = clamp(top - 1 + k / PATCH_X, 0, height - 1);
        patch[k / PATCH_X][k % PATCH_X] = aw_items(in)[y * width + x];
    }
    aw_group_sync(); /* The whole patch is there. */

    /* With each row sorted, the median is among the greatest low, the middle middle and the least
     * high. */
    const int x = (int)get_local_id(0), y = (int)get_local_id(1);
    uchar low = 0, middles[3], high = UCHAR_MAX;
    AW_EACH(row, 3) {
        local const uchar *const cells = &patch[y + row][x];
        low = max(low, min(min(cells[0], cells[1]), cells[2]));
        middles[row] = middle_of(cells[0], cells[1], cells[2]);
        high = min(high, max(max(cells[0], cells[1]), cells[2]));
    }
    if (left + x < width && top + y < height)
        aw_items(out)[(top + y) * width + left + x] =
            middle_of(low, middle_of(middles[0], middles[1], middles[2]), high);
}
