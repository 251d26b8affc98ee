/* The sum of each row of a matrix of items of up to 4 bytes, by patches of whole rows. That spares
 * each row its own edges and shuffles, which cost more than its loads. Slots: those of rows.cl and
 * result.cl.
 *
 * A team of work-items takes a row, each a piece of it. A patch has more rows than teams only if a
 * team is one work-item.
 */
#include "rows.cl"
#include "result.cl"

/* The host's side of this is in row_reduce.c. */
typedef struct rows_layout {
    uint length, height, team;
} rows_layout;

/* A piece is read in the widest words at which all pieces start, or else shifted out of `uint`s. */
#if ROWS_ARE_ALIGNED
typedef uint4 __attribute__((may_alias)) rows_word;
#define ROWS_WORD(words, w, shift) words[w]
#else
typedef uint __attribute__((may_alias)) rows_word;
#define ROWS_WORD(words, w, shift) (uint)(upsample(words[w + 1], words[w]) >> shift)
#endif

enum {
    ROWS_PART_ITEMS = sizeof(uint) / sizeof(in_t),
    ROWS_WORD_ITEMS = sizeof(rows_word) / sizeof(in_t)
};

/* Adds the first `count` items of `word`. */
AW_INLINE void rows_add_word(const aw_env *env, rows_word word, uint count, carry_sum *sum)
{
    const union {
        rows_word whole;
        uint parts[sizeof word / sizeof(uint)];
    } split = {word};
    AW_EACH(k, ROWS_WORD_ITEMS) {
        const union {
            uint part;
            in_t item;
        } low = {split.parts[k / ROWS_PART_ITEMS] >> k % ROWS_PART_ITEMS * 8 * sizeof(in_t)};
        if (k < count)
            carry_append(env, sum, widen_apply(env, low.item));
    }
}

/* The sum of `count` cells from `first` on. It may read up to 16 bytes beyond them. */
AW_INLINE carry_t rows_sum_piece(const aw_env *env, const patch *p, uint first, uint count)
{
    local const rows_word *const words =
        (local const rows_word *)p->storage->cells + first / ROWS_WORD_ITEMS;
    const uint shift = first % ROWS_WORD_ITEMS * 8 * sizeof(in_t), whole = count / ROWS_WORD_ITEMS;
    carry_sum sum = carry_none();
#pragma unroll 4
    for (uint w = 0; w < whole; w++)
        rows_add_word(env, ROWS_WORD(words, w, shift), ROWS_WORD_ITEMS, &sum);
    rows_add_word(env, ROWS_WORD(words, whole, shift), count % ROWS_WORD_ITEMS, &sum);
    return sum.value;
}

AW_KERNEL void row_reduce(AW_BINDINGS, rows_layout rows, patch_layout cells)
{
    AW_OPEN_ENVIRONMENT(env);
    local patch_storage held;
    rows_patch own;
    rows_load(env, &held, cells, rows.height, rows.length, &own);
#if ROWS_HAVE_TEAMS
    local bands_storage storage;
    const uint row = aw_local_id() / rows.team, member = aw_local_id() % rows.team;
    const bool holds = row < own.height;
    const uint skipped = member * cells.each;
    bands_scan(env, &storage, 1, rows.team, holds, member,
               rows_sum_piece(env, &own.cells,
                              holds ? own.cells.origin + row * cells.stride + skipped : 0,
                              holds ? min(rows.length - skipped, cells.each) : 0));
    if (holds && member == rows.team - 1)
        result_store(env, own.top + row, storage.sums[aw_local_id()], false);
#else
    AW_ROLLED
    for (uint row = aw_local_id(); row < own.height; row += AW_GROUP_SIZE)
        result_store(
            env, own.top + row,
            rows_sum_piece(env, &own.cells, own.cells.origin + row * cells.stride, rows.length),
            false);
#endif
}
