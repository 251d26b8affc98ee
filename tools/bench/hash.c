/* CUB 3.2 has no hash table, so these have no peer. */
#include "primitive.h"

#include <stdlib.h>

enum { SOUGHT, KEYS };

/* Each key is somewhere in its own share of the type's range, so none repeats. */
static uint64_t key_at(const job *j, uint64_t index)
{
    const uint64_t share = (j->drawn.item.size == 4 ? UINT32_MAX : UINT64_MAX) / j->n;
    uint64_t seed = index;
    return index * share + random_below(&seed, share);
}

static uint64_t index_sought(const job *j, uint64_t i)
{
    uint64_t seed = ~i;
    return random_below(&seed, j->n);
}

static aw_hash_table *table_of(const job *j)
{
    return j->state;
}

static void prepare_build(job *j)
{
    const aw_type type = j->drawn.item.scalar;
    void *const sought = add_input(j, type, j->n), *const keys = add_input(j, type, j->n);
    for (uint64_t i = 0; i < j->n; i++) {
        set_bits(type, sought, i, key_at(j, index_sought(j, i)));
        set_bits(type, keys, i, key_at(j, i));
    }
    add_output(j, AW_U32, j->n);
    j->state = must_allocate(1, sizeof(aw_hash_table));
    aw_hash_alloc(j->aw, type, j->n, table_of(j), NULL);
}

static void prepare_find(job *j)
{
    prepare_build(j);
    aw_hash_build(j->aw, aw_host(j->drawn.item.scalar, j->host_in[KEYS], j->n), *table_of(j), NULL);
}

static aw_status run_build(job *j)
{
    return aw_hash_build(j->aw, j->in[KEYS], *table_of(j), NULL);
}

static aw_status run_find(job *j)
{
    return aw_hash_find(j->aw, *table_of(j), j->in[SOUGHT], j->out[0], NULL);
}

static bool check_find(const job *j)
{
    const uint32_t *const out = j->host_out[0];
    for (uint64_t i = 0; i < j->n; i++)
        if (out[i] != index_sought(j, i))
            return false;
    return true;
}

static bool check_build(const job *j)
{
    const aw_view out = aw_host(AW_U32, j->host_out[0], j->n);
    return aw_hash_find(j->aw, *table_of(j), j->in[SOUGHT], out, NULL) == AW_OK && check_find(j);
}

static void free_table(job *j)
{
    aw_free(j->aw, table_of(j)->memory);
    free(j->state);
}

#define KEY_TYPES(T) T(u32, none) T(u64, none)

static void vary(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, KEY_TYPES);
}

static const char *objection(const draw *d)
{
    const bool is_key = d->item.size >= 4 && !is_float(d->item.scalar);
    return is_key ? NULL : "type: a hash table's keys are integers of 32 or 64 bits";
}

#define TABLE .vary = vary, .needs_scalars = true, .objection = objection, .finish = free_table

static const primitive primitives[] = {
    {"hash-build", prepare_build, run_build, check_build, TABLE},
    {"hash-find", prepare_find, run_find, check_find, TABLE},
};

static const row rows[] = {
    {"hash/find-u32", .draw = "hash-find u32 n=2^26"},
    {"hash/find-u64", .draw = "hash-find u64 n=2^26"},
    {"hash/build-u32", .draw = "hash-build u32 n=2^26"},
};
ROWS_AND_PRIMITIVES(hash, rows, primitives);
