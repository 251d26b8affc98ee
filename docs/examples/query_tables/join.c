/* Multiplies two sparse vectors: an inner join of their keys that combines the values. */
#include <anywarp/anywarp.h>

#include <stdio.h>
#include <string.h>

int main(void)
{
    enum { A = 5, B = 6 };
    const int32_t a_keys[A] = {1, 2, 4, 5, 6}, a_values[A] = {3, 4, 1, 2, 1};
    const int32_t b_keys[B] = {1, 3, 4, 5, 6, 7}, b_values[B] = {2, 1, 1, 4, 1, 2};
    int32_t keys[A] = {0}, values[A] = {0};
    uint32_t count = 0;

    aw_context *aw = NULL;
    aw_status status = aw_open(&aw, NULL);
    if (status == AW_OK)
        status = aw_join(aw, aw_host_const(AW_I32, a_keys, A), aw_host_const(AW_I32, b_keys, B),
                         aw_host(AW_I32, keys, A), aw_host(AW_U32, &count, 1),
                         AW_JOIN(.a_values = aw_host_const(AW_I32, a_values, A),
                                 .b_values = aw_host_const(AW_I32, b_values, B),
                                 .values_out = aw_host(AW_I32, values, A), .combine = AW_TIMES));
    aw_close(aw);
    if (status != AW_OK) {
        fprintf(stderr, "join: %s\n", aw_last_error());
        return 1;
    }

    for (uint32_t i = 0; i < count; i++)
        printf("%d: %d\n", keys[i], values[i]);
    return count != 4 || memcmp(keys, (int32_t[A]){1, 4, 5, 6}, sizeof keys) != 0 ||
           memcmp(values, (int32_t[A]){6, 1, 8, 1}, sizeof values) != 0;
}
