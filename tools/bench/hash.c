/* CUB 3.2 has no hash table, so fused probes are set beside aw_hash_find(). */
#include "primitive.h"

enum { SOUGHT, KEYS };
enum { FOUND, TOTAL };

static uint64_t key_count(const job *j)
{
    const uint64_t asked = setting_or(j, SET_BINS, j->n);
    return asked < j->n ? asked : j->n;
}

/* Each key is somewhere in its own share of the type's range, so none repeats. */
static uint64_t key_at(const job *j, uint64_t index)
{
    const uint64_t share = (j->drawn.item.size == 4 ? UINT32_MAX : UINT64_MAX) / key_count(j);
    uint64_t seed = index;
    return index * share + random_below(&seed, share);
}

static uint64_t index_sought(const job *j, uint64_t i)
{
    uint64_t seed = ~i;
    return random_below(&seed, key_count(j));
}

static aw_hash_table *table_of(const job *j)
{
    return j->state;
}

static void prepare_build(job *j)
{
    const aw_type type = j->drawn.item.scalar;
    void *const sought = add_input(j, type, j->n), *const keys = add_input(j, type, key_count(j));
    for (uint64_t i = 0; i < j->n; i++)
        set_bits(type, sought, i, key_at(j, index_sought(j, i)));
    for (uint64_t i = 0; i < key_count(j); i++)
        set_bits(type, keys, i, key_at(j, i));
    add_output(j, AW_U32, j->n);
    j->state = must_allocate(1, sizeof(aw_hash_table));
    aw_hash_alloc(j->aw, type, key_count(j), table_of(j), NULL);
}

static void prepare_find(job *j)
{
    prepare_build(j);
    aw_hash_build(j->aw, aw_host(j->drawn.item.scalar, j->host_in[KEYS], key_count(j)),
                  *table_of(j), NULL);
}

static void prepare_fused(job *j)
{
    prepare_find(j);
    add_output(j, AW_U32, 1);
}

static aw_status run_build(job *j)
{
    return aw_hash_build(j->aw, j->in[KEYS], *table_of(j), NULL);
}

static aw_status run_find(job *j)
{
    return aw_hash_find(j->aw, *table_of(j), j->in[SOUGHT], j->out[0], NULL);
}

static aw_view looked_up(const job *j)
{
    return aw_hash_lookup(*table_of(j), j->in[SOUGHT], aw_u32(0));
}

static aw_status run_sum(job *j)
{
    return aw_reduce(j->aw, looked_up(j), j->out[TOTAL], NULL);
}

static aw_status run_select(job *j)
{
    return aw_select(j->aw, looked_up(j), j->out[FOUND], j->out[TOTAL], aw_expr("a & 1"), NULL);
}

static bool check_sum(const job *j)
{
    uint32_t sum = 0;
    for (uint64_t i = 0; i < j->n; i++)
        sum += (uint32_t)index_sought(j, i);
    return sum == *(const uint32_t *)j->host_out[TOTAL];
}

static bool check_select(const job *j)
{
    const uint32_t *const out = j->host_out[FOUND];
    uint32_t count = 0;
    for (uint64_t i = 0; i < j->n; i++)
        if (index_sought(j, i) % 2 && out[count++] != index_sought(j, i))
            return false;
    return count == *(const uint32_t *)j->host_out[TOTAL];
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
    {"hash-find", prepare_find, run_find, check_find, .takes = WITH(BINS), TABLE},
    {"hash-sum", prepare_fused, run_sum, check_sum, .takes = WITH(BINS), TABLE},
    {"hash-select", prepare_fused, run_select, check_select, .takes = WITH(BINS), TABLE},
};

#define BESIDE_FIND .peer_name = "aw_hash_find", .peer_differs = true, .queue_peer = run_find

static const row rows[] = {
    {"hash/find-u32", .draw = "hash-find u32 n=2^26"},
    {"hash/find-u64", .draw = "hash-find u64 n=2^26"},
    {"hash/build-u32", .draw = "hash-build u32 n=2^26"},
    {"hash/build-million", .draw = "hash-build u32 n=1M"},
    {"hash/fused-sum", .draw = "hash-sum u32 n=2^26 bins=1M", BESIDE_FIND},
    {"hash/fused-select", .draw = "hash-select u32 n=2^26 bins=1M", BESIDE_FIND},
};
ROWS_AND_PRIMITIVES(hash, rows, primitives);
