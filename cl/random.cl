/* Random numbers in kernels and functions. A generator gives the numbers that aw_random() does for
 * the same seed and stream. Give each work-item its own stream, or its own stretch of one. */
#pragma once

#include "random/draw.cl"

typedef struct aw_generator {
    ulong seed, stream;
    ulong position; /* In 32-bit words. */
    ulong block_index;
    uint4 block;
} aw_generator;

/* Skips `words`: one for each number of up to 32 bits, and two for each of 64. */
AW_INLINE aw_generator aw_generator_at(ulong seed, ulong stream, ulong words)
{
    return (aw_generator){seed, stream, words, words / 4, aw_random_block(seed, stream, words / 4)};
}

/* Consumes the next `words` words of the stream, aligned to a multiple of `words`. Returns which
 * number of that size they make up in `generator->block`. */
AW_INLINE uint aw_generator_take(aw_generator *generator, uint words)
{
    const ulong first = AW_DIVIDE_UP(generator->position, words) * words;
    if (first / 4 != generator->block_index) {
        generator->block_index = first / 4;
        generator->block = aw_random_block(generator->seed, generator->stream, first / 4);
    }
    generator->position = first + words;
    return (uint)first % 4 / words;
}

#define AW_DEFINE_NEXT(type, kind)                                                \
    AW_INLINE type aw_next_##kind(aw_generator *generator)                        \
    {                                                                             \
        const uint k = aw_generator_take(generator, sizeof(type) / sizeof(uint)); \
        return aw_draw_##kind(generator->block, k);                               \
    }

/* aw_next_u32(), aw_next_u64()                 any bits
 * aw_next_f32(), aw_next_f64()                 uniform in [0, 1)
 * aw_next_normal_f32(), aw_next_normal_f64()   standard normal */
AW_DEFINE_NEXT(uint, u32)
AW_DEFINE_NEXT(ulong, u64)
AW_DEFINE_NEXT(float, f32)
AW_DEFINE_NEXT(float, normal_f32)
#if AW_HAS_F64
AW_DEFINE_NEXT(double, f64)
AW_DEFINE_NEXT(double, normal_f64)
#endif
#undef AW_DEFINE_NEXT

/* Each number below `limit` is exactly as likely. A limit of 0 gives 0. */
AW_INLINE uint aw_next_below_u32(aw_generator *generator, uint limit)
{
    const uint k = aw_generator_take(generator, 1);
    return aw_draw_below_u32(generator->block, k, generator->seed, limit);
}

AW_INLINE ulong aw_next_below_u64(aw_generator *generator, ulong limit)
{
    const uint k = aw_generator_take(generator, 2);
    return aw_draw_below_u64(generator->block, k, generator->seed, limit);
}
