/* A draw as text: a primitive, an item type, and settings, as in "top f32 n=2M k=2048 indices". */
#ifndef BENCH_DRAW_TEXT_H
#define BENCH_DRAW_TEXT_H

#include "primitive.h"

enum { DRAW_TEXT = 256 };

/* These two end the program, with the cause, if the text is wrong. `n` need not be given. */
const primitive *read_primitive(const char *name);
draw read_draw(const char *text);

void write_draw(const draw *d, char text[DRAW_TEXT]);

/* Prints each primitive's settings, what they mean, and the distributions. */
void print_draw_help(void);

#endif
