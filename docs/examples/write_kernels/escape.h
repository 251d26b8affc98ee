/* Shared by subdivision.c and subdivision.cl. Fixed point gives both exactly the same answers. */
#ifndef EXAMPLES_KERNELS_ESCAPE_H
#define EXAMPLES_KERNELS_ESCAPE_H

enum { SIDE = 512, MAX_TURNS = 64, ONE = 1 << 12 };

/* How many turns the pixel's point takes to leave the Mandelbrot set's disc: 1 to MAX_TURNS. */
static inline int escape_time(int column, int row)
{
    const int real = column * (3 * ONE / SIDE) - 9 * ONE / 4;
    const int imaginary = row * (3 * ONE / SIDE) - 3 * ONE / 2;
    int x = 0, y = 0, turns = 0;
    for (; turns < MAX_TURNS && x * x + y * y <= 4 * ONE * ONE; turns++) {
        const int next_x = (x * x - y * y) / ONE + real;
        y = 2 * x * y / ONE + imaginary;
        x = next_x;
    }
    return turns;
}

#endif
