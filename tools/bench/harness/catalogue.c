/* Every row and primitive that a meson.build names. */
#include "draw_text.h"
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

const primitive *primitive_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(row_sets); index -= row_sets[i++]->primitive_count)
        if (index < row_sets[i]->primitive_count)
            return &row_sets[i]->primitives[index];
    return NULL;
}

const primitive *primitive_named(const char *name)
{
    size_t index = 0;
    while (primitive_at(index) && strcmp(primitive_at(index)->name, name) != 0)
        index++;
    return primitive_at(index);
}

row complete_row(const row *r)
{
    row whole = *r;
    if (!r->draw)
        return whole;
    const draw d = read_draw(r->draw);
    const primitive *const p = d.primitive;
    whole.prepare = r->prepare ? r->prepare : p->prepare;
    whole.run = r->run ? r->run : p->run;
    whole.check = r->check ? r->check : p->check;
    whole.finish = r->finish ? r->finish : p->finish;
    whole.items = r->items ? r->items : d.of[SET_N];
    if (!r->run && !r->peer_name && p->find_peer) {
        whole.peer_name = p->peer_name;
        whole.peer = p->find_peer(&d);
    }
    return whole;
}
