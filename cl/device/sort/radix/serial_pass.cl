/* pass.cl for a work-group of one, which keeps the order just by going through its keys.
 *
 * A CPU stalls on stores that are scattered over hundreds of pages. So each digit's entries queue
 * in local memory, and leave RADIX_BURST at a time (Satish and others, 2010). Many CPUs also let no
 * load pass a store whose address is unknown, so a tile takes each step for all its rows at once.
 */
#include "entry.cl"

typedef struct radix_queues {
    /* Rings of two bursts, so that a tile can fill one and go on. */
    radix_entry entries[RADIX_DIGITS][2 * RADIX_BURST];
    radix_count arrivals[RADIX_DIGITS];
    radix_count firsts[RADIX_DIGITS]; /* Where each digit's first entry goes. */
} radix_queues;

#define RADIX_EACH_ROW(row, strip) \
    _Pragma("unroll") for (uint row = 0; row < AW_ROWS; row++) if (aw_holds(strip, row, 0))

AW_INLINE void radix_count_strip(const aw_env *env, local radix_count *counts, aw_strip strip,
                                 radix_field field)
{
    uint digits[AW_ROWS];
    RADIX_EACH_ROW(row, strip)
        digits[row] = radix_digit(keys_load(env, strip.first + row), field);
    RADIX_EACH_ROW(row, strip)
        counts[digits[row]]++;
}

AW_KERNEL void radix_upsweep(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint pass,
                             global radix_count *table)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_count counts[RADIX_DIGITS];
    for (uint digit = 0; digit < RADIX_DIGITS; digit++)
        counts[digit] = 0;
    const radix_field field = radix_field_of(pass, begin_bit, end_bit);
    const ulong length = length_load(env, 0);
    const aw_chunk chunk = aw_own_chunk(length);
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        aw_strip strip = aw_strip_of(tile, length);
        AW_SPECIALISE(strip, radix_count_strip(env, counts, strip, field));
    }
    for (uint digit = 0; digit < RADIX_DIGITS; digit++)
        table[radix_cell(digit)] = counts[digit];
}

/* Writes out the start of the burst that holds a digit's arrival number `number`. */
AW_INLINE void radix_send(const aw_env *env, local const radix_queues *queues, uint digit,
                          radix_count number, uint count)
{
    const radix_count begin = number - number % RADIX_BURST;
    local const radix_entry *const burst = &queues->entries[digit][begin % (2 * RADIX_BURST)];
    const ulong first = queues->firsts[digit] + begin;
    for (uint k = 0; k < count; k++)
        radix_store(env, first + k, burst[k]);
}

AW_INLINE void radix_queue_strip(const aw_env *env, local radix_queues *queues, aw_strip strip,
                                 radix_field field)
{
    radix_entry entries[AW_ROWS];
    uint digits[AW_ROWS];
    radix_count numbers[AW_ROWS];
    RADIX_EACH_ROW(row, strip) {
        entries[row] = radix_entry_at(env, strip.first + row);
        digits[row] = radix_digit(entries[row].key, field);
    }
    RADIX_EACH_ROW(row, strip)
        numbers[row] = queues->arrivals[digits[row]]++;
    RADIX_EACH_ROW(row, strip)
        queues->entries[digits[row]][numbers[row] % (2 * RADIX_BURST)] = entries[row];
    RADIX_EACH_ROW(row, strip)
        if ((numbers[row] + 1) % RADIX_BURST == 0)
            radix_send(env, queues, digits[row], numbers[row], RADIX_BURST);
}

AW_KERNEL void radix_downsweep(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint pass,
                               global const radix_count *table)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_queues queues;
    for (uint digit = 0; digit < RADIX_DIGITS; digit++) {
        queues.firsts[digit] = table[radix_cell(digit)];
        queues.arrivals[digit] = 0;
    }
    const radix_field field = radix_field_of(pass, begin_bit, end_bit);
    const ulong length = length_load(env, 0);
    const aw_chunk chunk = aw_own_chunk(length);
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        aw_strip strip = aw_strip_of(tile, length);
        AW_SPECIALISE(strip, radix_queue_strip(env, &queues, strip, field));
    }
    for (uint digit = 0; digit < RADIX_DIGITS; digit++)
        radix_send(env, &queues, digit, queues.arrivals[digit],
                   queues.arrivals[digit] % RADIX_BURST);
}
