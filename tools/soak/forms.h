/* The calls that the soak makes: each is one primitive, used in one way. */
#ifndef SOAK_FORMS_H
#define SOAK_FORMS_H

#include <anywarp/anywarp.h>

#include <stdbool.h>

/* The outputs. SPARE has the values' type, PLACES has u32, and COUNTS has two u64. */
typedef enum column { KEYS, VALUES, SPARE, PLACES, COUNTS, COLUMN_COUNT } column;

typedef struct operands {
    aw_context *aw;
    aw_view keys, values; /* In place, these are the outputs of the same names. */
    aw_view all_values;   /* With no length on the device. */
    aw_view out[COLUMN_COUNT];
    uint64_t length;       /* Of the views, or their capacity if that is on the device. */
    uint64_t least_length; /* No more than any length on the device. */
    uint64_t scale; /* From 1 on: a segment's length, a number of bins, or the items to drop. */
    bool flips;     /* Descending, exclusive or inverted. */
} operands;

typedef struct form {
    const char *name;
    aw_status (*call)(const operands *o);
    unsigned writes; /* A bit for each column. */
    enum {
        ONLY_APART = 1,  /* It has no in-place form. */
        ROUNDS = 2,      /* With float values, the result's bits depend on the path. */
        NEEDS_ORDER = 4, /* The keys must be sorted. */
    } traits;
} form;

extern const form forms[];
extern const size_t form_count;

#endif
