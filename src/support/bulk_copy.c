#include "support/bulk_copy.h"

#include "support/numbers.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

/* Prefetchers work within a page, so reading several side by side keeps more loads in flight. */
enum { LINE = 64, PAGE = 4096, PAGES = 4, BLOCK = PAGES * PAGE };

static void stream_line(char *to, const char *from)
{
    for (size_t i = 0; i < LINE; i += sizeof(__m128i))
        _mm_stream_si128((__m128i *)(to + i), _mm_loadu_si128((const __m128i *)(from + i)));
}

void awi_copy_past_cache(char *to, const char *from, size_t bytes)
{
    size_t done = awi_min(bytes, -(uintptr_t)to % LINE);
    memcpy(to, from, done);
    for (; bytes - done >= BLOCK; done += BLOCK)
        for (size_t line = done; line < done + PAGE; line += LINE)
            for (size_t at = line; at < line + BLOCK; at += PAGE)
                stream_line(to + at, from + at);
    _mm_sfence();
    memcpy(to + done, from + done, bytes - done);
}

#else

void awi_copy_past_cache(char *to, const char *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

#endif
