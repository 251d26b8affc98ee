/* chunk.cl's steps for a work-group of one, which keeps the order just by going through its keys.
 *
 * A CPU stalls on stores that are scattered over hundreds of pages. So if RADIX_BURST is defined,
 * each digit's entries queue in local memory, and leave that many at a time (Satish and others,
 * 2010). Many CPUs also let no load pass a store whose address is unknown, so a tile takes each
 * step for all its rows at once.
 */

#define RADIX_EACH_HELD(row, strip) \
    _Pragma("unroll") for (uint row = 0; row < AW_ROWS; row++) if (aw_holds(strip, row, 0))

typedef radix_count radix_counter; /* One chunk can be the whole range. */

AW_INLINE void radix_count_strip(const aw_env *env, local radix_counter *counts, aw_strip strip,
                                 radix_field field)
{
    uint digits[AW_ROWS];
    RADIX_EACH_HELD(row, strip)
        digits[row] = radix_digit_at(field, keys_load(env, strip.first + row), strip.first + row);
    RADIX_EACH_HELD(row, strip)
        counts[digits[row]]++;
}

#ifdef RADIX_BURST
typedef struct radix_downsweep_storage {
    /* Rings of two bursts, so that a tile can fill one and go on. */
    radix_entry queues[radix_digits][2 * RADIX_BURST];
    radix_count arrivals[radix_digits];
} radix_downsweep_storage;

/* Writes the first `count` entries of the burst that holds a digit's arrival number `number`. */
AW_INLINE void radix_send(const aw_env *env, local const radix_downsweep_storage *storage,
                          const radix_count *places, uint digit, radix_count number, uint count)
{
    const radix_count begin = number - number % RADIX_BURST;
    local const radix_entry *const burst = &storage->queues[digit][begin % (2 * RADIX_BURST)];
    const ulong first = places[digit] + begin;
    for (uint k = 0; k < count; k++)
        radix_store(env, first + k, burst[k]);
}

AW_INLINE void radix_flush_queues(const aw_env *env, local const radix_downsweep_storage *storage,
                                  const radix_count *places)
{
    for (uint digit = 0; digit < radix_digits; digit++)
        radix_send(env, storage, places, digit, storage->arrivals[digit],
                   storage->arrivals[digit] % RADIX_BURST);
}
#else
typedef uint radix_downsweep_storage; /* Unused. */
#endif

/* `places` has where each digit's next entry goes; or with queues, where its first does. */
AW_INLINE void radix_move_strip(const aw_env *env, local radix_downsweep_storage *storage,
                                aw_strip strip, radix_field field, radix_count *places)
{
    radix_entry entries[AW_ROWS];
    uint digits[AW_ROWS];
    RADIX_EACH_HELD(row, strip) {
        entries[row] = radix_entry_at(env, strip.first + row);
        digits[row] = radix_digit_at(field, entries[row].key, strip.first + row);
    }
#ifdef RADIX_BURST
    radix_count numbers[AW_ROWS];
    RADIX_EACH_HELD(row, strip)
        numbers[row] = storage->arrivals[digits[row]]++;
    RADIX_EACH_HELD(row, strip)
        storage->queues[digits[row]][numbers[row] % (2 * RADIX_BURST)] = entries[row];
    /* One loop sends the bursts that are full: a copy for each row takes a second to compile. */
    uint filled[AW_ROWS], fills = 0;
    RADIX_EACH_HELD(row, strip) {
        filled[fills] = digits[row];
        fills += (numbers[row] + 1) % RADIX_BURST == 0;
    }
    AW_ROLLED
    for (uint k = 0; k < fills; k++)
        radix_send(env, storage, places, filled[k], storage->arrivals[filled[k]] - RADIX_BURST,
                   RADIX_BURST);
#else
    RADIX_EACH_HELD(row, strip)
        radix_store(env, radix_confine(field, places[digits[row]]++), entries[row]);
#endif
}

AW_INLINE void radix_move_tile(const aw_env *env, local radix_downsweep_storage *storage,
                               radix_tile tile, radix_field field, radix_count *places)
{
    aw_strip strip = {tile.first, tile.count, tile.count == AW_TILE_ITEMS};
    AW_SPECIALISE(strip, radix_move_strip(env, storage, strip, field, places));
}
