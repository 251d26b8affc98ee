/* Counts samples, or sums their weights, by bin. Slots: in, weights, and those of bins.cl.
 *
 * A work-group sums into a table in local memory, and at last adds that to the totals. Lanes spread
 * over TABLE_COPIES copies of each cell, so that they seldom meet in a bank. If TABLE_SPILLS, the
 * bins past the table go straight to the totals. If HISTOGRAM_BY_VALUE, samples are bytes and the
 * table has a cell for each value.
 */
#include <anywarp/device/engine/scramble.cl>
#include <anywarp/device/engine/tile.cl>
#include <anywarp/port/loads.cl>
#include "bins.cl"
#include "cells.cl"
#include "clear.cl"

#if HISTOGRAM_BY_VALUE
typedef uchar sample_t;
#else
typedef level_t sample_t;
#endif
typedef BIN_NUMBERS(in_t, sample_t) histogram_item;

/* A bit for each item that a lane holds. */
#if AW_ROWS * AW_PACKET > 32
typedef ulong histogram_marks;
#else
typedef uint histogram_marks;
#endif

/* Atomics on one cell are serialised. Where that is costly, a lane first sums a run: the samples
 * that it meets one after another in the same bin. */
#define HISTOGRAM_JOINS_RUNS (TABLE_SPILLS || (CELLS_KIND != CELLS_COUNT && AW_GROUP_SIZE > 1))
#define HISTOGRAM_BYTE_VALUES 256

typedef struct histogram_channel {
    bin_rule rule;
    uint first_bin;
    local cell_t (*table)[TABLE_COPIES];
    global total_t *totals;
    uint run_bin;
    cell_t run;
} histogram_channel;

/* A sample that wrapped as it became a `level_t` has its top bit set. It becomes the highest level,
 * which no bin includes. */
AW_INLINE sample_t histogram_sample(in_t item, uint channel)
{
    const sample_t sample = ((histogram_item){item}).numbers[channel];
#if LEVELS_WRAP_CHANNELS
    if (LEVELS_WRAP_CHANNELS >> channel & 1 && (ulong)sample >> 63)
        return (level_t)-1 < 0 ? LONG_MAX : ULONG_MAX;
#endif
    return sample;
}

AW_INLINE void histogram_deposit(const aw_env *env, const histogram_channel *channel, uint bin,
                                 cell_t cell)
{
    if (!TABLE_SPILLS || bin < TABLE_CELLS)
        cell_add(&channel->table[bin][aw_lane() % TABLE_COPIES], cell);
    else
        total_add(env, channel->totals, bin, total_of(cell));
}

AW_INLINE void histogram_end_run(const aw_env *env, histogram_channel *channel)
{
    if (!cell_is_empty(channel->run))
        histogram_deposit(env, channel, channel->run_bin, channel->run);
    channel->run = 0;
}

AW_INLINE void histogram_add(const aw_env *env, histogram_channel *channel, uint bin,
                             weights_t weight)
{
    bin += channel->first_bin;
    const cell_t cell = cell_of(env, weight, bin);
    if (HISTOGRAM_JOINS_RUNS) {
        if (bin != channel->run_bin)
            histogram_end_run(env, channel);
        channel->run_bin = bin;
        channel->run = cell_join(channel->run, cell);
    } else {
        histogram_deposit(env, channel, bin, cell);
    }
}

/* If the slow way is inlined early, PoCL 3 may take it for all work-items whenever the first does.
 */
#if AW_IS_CPU && AW_GROUP_SIZE > 1
#define HISTOGRAM_SLOW_WAY static __attribute__((noinline))
#else
#define HISTOGRAM_SLOW_WAY AW_INLINE
#endif

/* The slow way, which finds a sample's bin exactly. */
HISTOGRAM_SLOW_WAY void histogram_add_at(const aw_env *env, histogram_channel *channel, uint number,
                                         ulong index)
{
    const sample_t sample = histogram_sample(in_load(env, index), number);
#if HISTOGRAM_BY_VALUE
    histogram_deposit(env, channel, number * HISTOGRAM_BYTE_VALUES + sample, 1);
#else
    const uint bin = bin_find(env, &channel->rule, sample);
    if (bin != BIN_OUTSIDE)
        histogram_add(env, channel, bin, weights_load(env, index));
#endif
}

/* The fast way, for a whole strip. The few samples too near a bin's edge to guess are marked, and
 * then take the slow way. All lanes take their next mark together, wherever it is, so that loop
 * runs as often as any lane has marks. */
AW_INLINE void histogram_add_strip(const aw_env *env, histogram_channel *channels, aw_strip strip)
{
    in_t items[AW_ROWS][AW_PACKET];
    weights_t weights[AW_ROWS][AW_PACKET];
    histogram_marks marks[HISTOGRAM_CHANNELS] = {0};
    AW_LOAD_STRIP(in, env, strip, items);
    AW_LOAD_STRIP(weights, env, strip, weights);
    if (!HISTOGRAM_BY_VALUE) /* Bytes would be unpacked early too, and spill. */
        aw_issue_loads();
    AW_EACH_HELD(strip, row, k)
        AW_EACH(c, HISTOGRAM_CHANNELS) {
            const sample_t sample = histogram_sample(items[row][k], c);
#if HISTOGRAM_BY_VALUE
            histogram_deposit(env, &channels[c], c * HISTOGRAM_BYTE_VALUES + sample, 1);
#else
            const bin_span span = bin_guess(env, &channels[c].rule, sample);
            if (span.is_inside && span.first != span.last)
                marks[c] |= (histogram_marks)1 << (row * AW_PACKET + k);
            if (span.is_inside && span.first == span.last)
                histogram_add(env, &channels[c], span.first, weights[row][k]);
#endif
        }
    AW_EACH(c, HISTOGRAM_CHANNELS)
        for (; marks[c]; marks[c] &= marks[c] - 1) {
            const uint held = popcount(~marks[c] & (marks[c] - 1));
            histogram_add_at(env, &channels[c], c,
                             aw_index(strip, held / AW_PACKET, held % AW_PACKET));
        }
}

/* An f32 cell would drift, and at last stop growing, if it took all of a work-group's weights. So
 * after each strip, one sample in HISTOGRAM_FLUSH_PERIOD is drawn, and its cell and its run move
 * into the f64 total. Drawing by a hash needs no counter for each cell and no register in the main
 * loop, and does not fall in step with a pattern in the samples. Lanes that share no cell draw
 * alike, so that a warp seldom diverges. */
enum { HISTOGRAM_FLUSH_PERIOD = 1024 };

AW_INLINE void histogram_flush_drawn(const aw_env *env, histogram_channel *channel, uint number,
                                     aw_strip strip)
{
#if CELLS_ARE_F32
    const uint seed = (uint)strip.first + aw_lane() / TABLE_COPIES;
    const uint drawn = aw_scramble32(seed) % HISTOGRAM_FLUSH_PERIOD;
    const uint row = drawn / AW_PACKET, k = drawn % AW_PACKET;
    if (row >= AW_ROWS)
        return;
    const sample_t sample = histogram_sample(in_load(env, aw_index(strip, row, k)), number);
    const uint found = bin_find(env, &channel->rule, sample), bin = channel->first_bin + found;
    if (found == BIN_OUTSIDE)
        return;
    total_t sum = 0;
    if (!TABLE_SPILLS || bin < TABLE_CELLS)
        sum = atomic_xchg(&channel->table[bin][aw_lane() % TABLE_COPIES], 0.0f);
    if (bin == channel->run_bin) {
        sum += channel->run;
        channel->run = 0;
    }
    total_add(env, channel->totals, bin, sum);
#endif
}

AW_INLINE total_t histogram_join_copies(local cell_t *copies)
{
    total_t sum = 0;
    AW_EACH(copy, TABLE_COPIES)
        sum = total_join(sum, total_of(copies[(copy + aw_lane()) % TABLE_COPIES]));
    return sum;
}

AW_INLINE void histogram_flush_table(const aw_env *env, const histogram_channel *channel,
                                     uint number)
{
    const uint first = HISTOGRAM_BY_VALUE ? number * HISTOGRAM_BYTE_VALUES : channel->first_bin;
    const uint count = HISTOGRAM_BY_VALUE ? HISTOGRAM_BYTE_VALUES : channel->rule.count;
    for (uint i = aw_local_id(); i < count && first + i < TABLE_CELLS; i += AW_GROUP_SIZE) {
        const total_t sum = histogram_join_copies(channel->table[first + i]);
        const uint bin = HISTOGRAM_BY_VALUE ? bin_find(env, &channel->rule, i) : i;
        if (!total_is_empty(sum) && bin != BIN_OUTSIDE)
            total_add(env, channel->totals, channel->first_bin + bin, sum);
    }
}

AW_KERNEL void histogram(AW_BINDINGS, global char *totals_buffer, long totals_offset,
                         uint bin_count, uint bad_bins_site, global ulong *state_words,
                         uint state_epoch)
{
    AW_OPEN_ENVIRONMENT(env);
    local cell_t table[TABLE_CELLS][TABLE_COPIES];
    local bool is_first;
    global total_t *const totals = (global total_t *)(totals_buffer + totals_offset);
    for (uint i = aw_local_id(); i < TABLE_CELLS * TABLE_COPIES; i += AW_GROUP_SIZE)
        table[i / TABLE_COPIES][i % TABLE_COPIES] = 0;
    histogram_channel channels[HISTOGRAM_CHANNELS];
    AW_EACH(c, HISTOGRAM_CHANNELS)
        channels[c] = (histogram_channel){bin_rule_of(env, bin_count, c, bad_bins_site),
                                          c * bin_count, table, totals};
    clear_if_first(state_words, state_epoch, &is_first, totals, bin_count * HISTOGRAM_CHANNELS);
    aw_group_sync(); /* The table is cleared before any warp adds to it. */

    const ulong head = AW_HEAD_OF(in, env), length = in_length(env);
    const ulong whole = (length - head) / AW_STRIP_ITEMS * AW_STRIP_ITEMS;
    for (ulong first = get_group_id(0) * (ulong)AW_TILE_ITEMS + aw_warp() * AW_STRIP_ITEMS;
         first < whole; first += get_num_groups(0) * (ulong)AW_TILE_ITEMS) {
        const aw_strip strip = {head + first, AW_STRIP_ITEMS, true};
        histogram_add_strip(env, channels, strip);
        AW_EACH(c, HISTOGRAM_CHANNELS)
            histogram_flush_drawn(env, &channels[c], c, strip);
    }
    AW_EACH(c, HISTOGRAM_CHANNELS) {
        /* All work-items share the rest, as one warp would take a load's latency for each item. */
        for (ulong i = get_global_id(0); i < length - whole; i += get_global_size(0))
            histogram_add_at(env, &channels[c], c, i < head ? i : whole + i);
        histogram_end_run(env, &channels[c]);
    }
    clear_await(state_words, state_epoch);
    aw_group_sync(); /* Every warp's additions come before the table is read. */
    AW_EACH(c, HISTOGRAM_CHANNELS)
        histogram_flush_table(env, &channels[c], c);
}
