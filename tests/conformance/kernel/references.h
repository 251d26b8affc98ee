/* What each kernel of collectives.cl must write, worked out serially. */
#ifndef CONFORMANCE_KERNELS_REFERENCES_H
#define CONFORMANCE_KERNELS_REFERENCES_H

#include "fixtures.h"

/* The kernels see these too. The bit range is no whole number of digits, and keys pass the bins. */
enum { CLASSES = 37, KEYS = 1500, BINS = 1000, DIGIT_BITS = 4, BEGIN_BIT = 1, END_BIT = 10 };

/* The tile of one warp or work-group. */
typedef struct team {
    trial *t;
    const affine *in;
    uint32_t count;
    uint32_t size;  /* Work-items, */
    uint32_t items; /* and the items of each. */
    affine outside;
} team;

typedef enum scope { WARP, BLOCK } scope;

typedef struct collective {
    const char *name;
    scope scope;
    void (*reference)(const team *tile, affine *out);
} collective;

/* A kernel's results, in order. The list ends with zeros. */
const collective *collectives_of(const char *kernel);

#endif
