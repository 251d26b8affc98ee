/* A draw: one workload of one primitive, such as "scan f64 n=100M exclusive". */
#ifndef BENCH_DRAW_H
#define BENCH_DRAW_H

#include <stdint.h>

enum { LARGEST_ITEM = 128, MOST_BINS = 1 << 26 };

/* A scalar such as "f32", or a struct such as "f32x3", whose one member `v` is an array. */
typedef struct item_type {
    char name[16];    /* "none" for values that are not there. */
    uint64_t scalar;  /* An aw_type. */
    uint32_t members; /* 1 for a scalar. */
    uint32_t size;
} item_type;

/* What a draw may set. draw_text.c says what each means. Zero is "not set". */
typedef enum setting {
    SET_N,
    SET_VALUES,
    SET_DATA,
    SET_KEEP,
    SET_AT,
    SET_RUN,
    SET_ROW,
    SET_GAP,
    SET_BY_COLUMNS,
    SET_K,
    SET_BINS,
    SET_NEEDLES,
    SET_FIRST,
    SET_CAPACITY,
    SET_RAGGED,
    SET_POWER_LAW,
    SET_MAX,
    SET_OWN_OPERATOR,
    SET_REPRODUCIBLE,
    SET_EXCLUSIVE,
    SET_STENCIL,
    SET_THREE_WAYS,
    SET_DESCENDING,
    SET_COMPARATOR,
    SET_INDICES,
    SET_SMALLEST,
    SET_UNORDERED,
    SET_OFFSET,
    SET_ENDS,
    SET_ROOMY,
    SETTING_COUNT
} setting;

typedef struct draw {
    const struct primitive *primitive;
    item_type item, value;
    const struct distribution *data;
    uint64_t data_parameter;
    uint64_t of[SETTING_COUNT];
} draw;

#endif
