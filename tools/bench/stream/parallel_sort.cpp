#include "parallel_sort.h"

#include <parallel/algorithm>

void parallel_sort(uint64_t *keys, uint64_t count)
{
    __gnu_parallel::sort(keys, keys + count);
}
