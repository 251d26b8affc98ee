/* Every row that a meson.build names. */
#include "row.h"
#include "row_sets.h"

#include <string.h>

#define DECLARE(name) extern const row_set name##_rows;
#define ADDRESS(name) &name##_rows,
BENCH_ROW_SETS(DECLARE)
static const row_set *const row_sets[] = {BENCH_ROW_SETS(ADDRESS)};

const row *row_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(row_sets); index -= row_sets[i++]->count)
        if (index < row_sets[i]->count)
            return &row_sets[i]->rows[index];
    return NULL;
}

const row *row_named(const char *name)
{
    size_t index = 0;
    while (row_at(index) && strcmp(row_at(index)->name, name) != 0)
        index++;
    return row_at(index);
}
