/* Sorts segments that all have one length, which fits a tile. Slots: segment_count, and those of
 * sort_batch.cl. Values that are too large for registers are the slots `cargo` and `sorted_cargo`
 * instead, if SORT_HAS_CARGO; those do not overlap. */
#include "sort_batch.cl"

#if SORT_HAS_CARGO
/* Plain memory moves in the widest words that suit it, and other views by whole values. */
#if cargo_word_bytes >= 16 && sorted_cargo_word_bytes >= 16
#define SORT_CARGO_WORD uint4
#elif cargo_word_bytes >= 4 && sorted_cargo_word_bytes >= 4
#define SORT_CARGO_WORD uint
#elif cargo_word_bytes && sorted_cargo_word_bytes
#define SORT_CARGO_WORD uchar
#endif

AW_INLINE void sort_move_cargo(const aw_env *env, local const runs_tile_storage *runs,
                               sort_batch batch)
{
#ifdef SORT_CARGO_WORD
    typedef SORT_CARGO_WORD __attribute__((may_alias)) word;
    enum { WORDS = sizeof(cargo_t) / sizeof(word), AT_ONCE = sizeof(word) > 4 ? 4 : 8 };
    const ulong first = (ulong)batch.first_item * WORDS;
    global const word *const from = (global word *)cargo_bytes(env, 0) + first;
    global word *const to = (global word *)sorted_cargo_bytes(env, 0) + first;
    const uint count = batch.items * WORDS;
    for (uint own = aw_local_id(); own < count; own += AT_ONCE * AW_GROUP_SIZE) {
        word words[AT_ONCE];
        AW_EACH(k, AT_ONCE) {
            const uint i = min(own + k * AW_GROUP_SIZE, count - 1);
            words[k] = from[runs_place_in(runs, RUNS_PADDED(i / WORDS)) * WORDS + i % WORDS];
        }
        AW_EACH(k, AT_ONCE)
            if (own + k * AW_GROUP_SIZE < count)
                to[own + k * AW_GROUP_SIZE] = words[k];
    }
#else
    for (uint place = aw_local_id(); place < batch.items; place += AW_GROUP_SIZE)
        sorted_cargo_store(
            env, batch.first_item + place,
            cargo_load(env, batch.first_item + runs_place_in(runs, RUNS_PADDED(place))));
#endif
}
#endif

AW_KERNEL void even_sort(AW_BINDINGS, uint length)
{
    AW_OPEN_ENVIRONMENT(env);
    local runs_tile_storage runs;
    const uint workers_each = AW_DIVIDE_UP(length, AW_PACKET), most = SORT_WORKERS / workers_each;
    const ulong first = (ulong)get_group_id(0) * most;
    const uint segments = aw_items_from(first, segment_count_load(env, 0), most);
    const sort_batch batch = {first * length, segments, segments * length, length};
    keys_t keys[SORT_STRIPED_ROWS] = {0};
    sort_read_batch(env, batch, keys);

    runs_worker workers[AW_ROWS];
    AW_EACH(row, AW_ROWS) {
        const uint number = aw_striped_place(row), segment = number / workers_each;
        const uint begin = segment * length;
        workers[row] = (runs_worker){0};
        if (segment < segments)
            workers[row] =
                (runs_worker){begin, begin + length, begin + number % workers_each * AW_PACKET};
    }
    sort_stage_batch(env, &runs, keys);
    runs_sort(&runs, workers, length);
    sort_write_batch(env, &runs, batch);
#if SORT_HAS_CARGO
    sort_move_cargo(env, &runs, batch);
#endif
}
