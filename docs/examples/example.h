/* What the examples that draw a picture or run a kernel share. */
#ifndef EXAMPLES_EXAMPLE_H
#define EXAMPLES_EXAMPLE_H

#include "require.h"

enum { GREY = 1, RGB = 3 };

/* Writes a PGM or PPM file in the working directory. */
static inline void write_picture(const char *name, const void *pixels, size_t width, size_t height,
                                 size_t channels)
{
    FILE *const file = fopen(name, "wb");
    require(file != NULL);
    fprintf(file, "%s\n%zu %zu\n255\n", channels == GREY ? "P5" : "P6", width, height);
    require(fwrite(pixels, channels * width, height, file) == height && fclose(file) == 0);
    printf("wrote %s\n", name);
}

/* Device memory, which aw_close() frees. */
static inline aw_view allocate(aw_context *aw, aw_type type, uint64_t count)
{
    aw_view view;
    require(aw_alloc(aw, type, count, &view) == AW_OK);
    return view;
}

#endif
