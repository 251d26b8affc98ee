#include "draw_types.h"
#include "peers.h"
#include "primitive.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DRAWN_BINS = 1 << 16, ATOMIC = 1 };

/* An integer is its bin's number. A float is in [0, 1), and away from the edges of its bin, since
 * CUB rounds some samples at an edge into the next. `state` is the bin of each sample. */
static void add_samples(job *j)
{
    const draw *const d = &j->drawn;
    const items samples = add_drawn_items(j, j->n);
    const double bin_width = 1 / (double)d->of[SET_BINS];
    uint32_t *const bins = j->state = must_allocate(j->n, sizeof *bins);
    for (uint64_t i = 0; i < j->n; i++) {
        const uint32_t bin = bins[i] = (uint32_t)bin_of(d, &samples, i);
        const double within = 0.25 + (double)(int32_t)(scramble(i) >> 40) * 0x1p-25;
        set_member(&samples, i,
                   samples.is_float ? float_bits(&samples, (bin + within) * bin_width) : bin);
    }
}

static void prepare(job *j)
{
    add_samples(j);
    add_output(j, AW_U32, j->drawn.of[SET_BINS]);
}

static aw_status run(job *j)
{
    if (is_float(j->drawn.item.scalar))
        return aw_histogram(j->aw, j->in[0], j->out[0],
                            AW_HISTOGRAM(.lower = aw_f32(0), .upper = aw_f32(1),
                                         .weights = j->in[1], .atomic = j->parameter == ATOMIC));
    const int64_t bins = (int64_t)j->drawn.of[SET_BINS];
    return aw_histogram(j->aw, j->in[0], j->out[0],
                        AW_HISTOGRAM(.lower = aw_i32(0), .upper = aw_i64(bins)));
}

static bool check(const job *j)
{
    const uint32_t *const bin_of_sample = j->state;
    const float *const weights = j->host_in[1];
    const uint64_t bins = j->drawn.of[SET_BINS];
    double *const sums = must_allocate(bins, sizeof *sums);
    for (uint64_t i = 0; i < j->n; i++)
        sums[bin_of_sample[i]] += weights ? weights[i] : 1;
    const double tolerance = weights ? 1e-5 : 0;
    bool is_right = true;
    for (uint64_t bin = 0; bin < bins; bin++)
        is_right &= fabsl(number_at(aw_view_type(j->out[0]), j->host_out[0], bin) - sums[bin]) <=
                    tolerance * sums[bin];
    free(sums);
    return is_right;
}

static void vary(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, HISTOGRAM_TYPES);
    const uint64_t most = d->item.size == 1 ? 256 : MOST_DRAWN_BINS;
    d->of[SET_BINS] = roll_chance(roll, 30) ? 256 : roll_size(roll, 2, most);
    roll_data(d, roll);
}

static const char *objection(const draw *d)
{
    if (is_float(d->item.scalar) && d->item.size == 2)
        return "histogram: takes integers, f32 or f64";
    return too_many_bins(d);
}

static const primitive primitives[] = {
    {"histogram", prepare, run, check, "CUB", PEER(cub_histogram), vary, 3, WITH(DATA), WITH(BINS),
     .needs_scalars = true, .objection = objection},
};

static void prepare_weighted(job *j)
{
    add_samples(j);
    add_items_like(j, "uniform", j->n);
    add_output(j, AW_F32, j->drawn.of[SET_BINS]);
}

#define WEIGHTED prepare_weighted, run, .draw = "histogram f32 bins=15000"

static const row rows[] = {
    {"histogram/u8-256", .draw = "histogram u8 bins=256"},
    {"histogram/smooth-image", .draw = "histogram u8 n=8294400 bins=256 data=smooth"},
    {"histogram/f32-256", .draw = "histogram f32 bins=256"},
    {"histogram/f32-15000", .draw = "histogram f32 bins=15000"},
    {"histogram/f32-million", .draw = "histogram f32 bins=1M"},
    {"histogram/weighted-atomic", WEIGHTED, .parameter = ATOMIC},
    {"histogram/weighted", WEIGHTED},
};
ROWS_AND_PRIMITIVES(histogram, rows, primitives);
