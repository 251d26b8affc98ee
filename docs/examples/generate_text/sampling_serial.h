/* Logits for sampling.h, and the tokens that the host draws from them. */
#ifndef EXAMPLES_SAMPLING_SERIAL_H
#define EXAMPLES_SAMPLING_SERIAL_H

#include "../made_up.h"
#include "sampling.h"

#include <math.h>

enum { VOCABULARY = 128256, PITCH = 128512 };

/* These two are for f16 that are neither denormal nor infinite. */
static inline uint16_t to_half(double number)
{
    int exponent;
    const double fraction = frexp(fmax(fabs(number), 0x1p-14), &exponent);
    return (uint16_t)((number < 0) << 15 | (((exponent + 13) << 10) + (int)(2048 * fraction)));
}

static inline double from_half(uint16_t bits)
{
    return ldexp(bits >> 15 ? -1 : 1, (bits >> 10 & 31) - 25) * (1024 + (bits & 1023));
}

/* Logits have a long upper tail. The gaps between rows hold greater ones, which must not be drawn.
 */
static inline void make_logits(uint16_t *logits, float *uniform, size_t rows, size_t columns,
                               size_t pitch)
{
    uint64_t state = 1;
    for (size_t r = 0; r < rows; r++) {
        uniform[r] = (float)(0.999 * next_uniform(&state));
        for (size_t k = 0; k < pitch; k++) {
            const double tail = -log(1 - next_uniform(&state));
            logits[r * pitch + k] = to_half(k < columns ? next_normal(&state) + tail - 4 : 100);
        }
    }
}

/* The first place at which the rising `sums` reach `goal`. */
static inline size_t place_of(const double *sums, size_t count, double goal)
{
    size_t place = 0;
    while (place + 1 < count && sums[place] < goal)
        place++;
    return place;
}

/* Tokens with equal logits count as one, and a sum within rounding of its goal as either side. */
static inline bool is_right_token(const uint16_t *logits, size_t columns, float uniform,
                                  uint32_t token)
{
    double best[TOP_K + 1], sums[TOP_K], sum = 0;
    size_t count = 0;
    for (size_t k = 0; k < columns; k++) {
        const double logit = from_half(logits[k]);
        size_t place = count;
        for (; place > 0 && best[place - 1] < logit; place--)
            best[place] = best[place - 1];
        best[place] = logit;
        count += count < TOP_K;
    }
    for (size_t k = 0; k < count; k++)
        sums[k] = sum += exp((best[k] - best[0]) / temperature);

    bool is_right = false;
    for (int side = -1; side <= 1 && count > 0 && token < columns; side += 2) {
        const double slack = 1 + side * 1e-5;
        const double kept = sums[place_of(sums, count, slack * top_p * sum)];
        is_right |= from_half(logits[token]) == best[place_of(sums, count, slack * uniform * kept)];
    }
    return is_right;
}

#endif
