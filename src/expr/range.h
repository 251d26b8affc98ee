/* Ranges and functions: the views and functions of one call, as trees that planners compose.
 *
 * They are immutable and last until the call closes. No constructor returns NULL: after an error
 * each gives a harmless placeholder.
 */
#ifndef AWI_EXPR_RANGE_H
#define AWI_EXPR_RANGE_H

#include "expr/parts.h"
#include "expr/type.h"
#include "runtime/call.h"

/* Where a range's bytes are. Byte b of it is at `buffer` + `shift` + b for a kernel, and at
 * `origin` + b in `space` as far as overlap goes. Host memory gets its buffer in awi_accept(). */
typedef struct awi_memory {
    cl_mem buffer;
    int64_t shift;
    cl_mem space; /* The outermost buffer; NULL for the host and SVM, which share addresses. */
    uint64_t origin;
    char *host;
    uint32_t misalignment; /* Of the buffer itself, where it wraps host memory or is SVM. */
} awi_memory;

typedef enum awi_range_kind {
    AWI_MEMORY,   /* Item i is at byte `start` + i * `step`. */
    AWI_VALUE,    /* One item, passed as a kernel argument. */
    AWI_IDENTITY, /* One item: that of the built-in `function`. */
    AWI_COUNTING,
    AWI_DISCARD,
    AWI_WINDOW, /* Item i is the child's item `start` + i * `step`. */
    AWI_GRID,   /* See grid.h. */
    AWI_REVERSE,
    AWI_SHUFFLE, /* `start` is the seed. */
    AWI_TAKE,
    AWI_DROP,
    AWI_FIT,    /* The first child, cut to the second's length. */
    AWI_LENGTH, /* One u64: the child's length. */
    AWI_GATHER,
    AWI_FIELD, /* This and the rest go item for item. */
    AWI_MAP,
    AWI_ZIP,
    AWI_CONVERT,
    AWI_REINTERPRET, /* The bytes of each of the child's items, as another type. */
    AWI_MAP_OUTPUT,
    AWI_SINK
} awi_range_kind;

typedef struct awi_range awi_range;

typedef struct awi_binding {
    const char *name;
    awi_part_kind kind; /* AWI_PART_BOUND_... */
    const awi_range *range;
} awi_binding;

typedef struct awi_function {
    const char *label;   /* The argument it came in by, for messages. */
    aw_operator builtin; /* 0 if it is text. */
    const char *text, *helpers;
    /* Of a planner's own text: a kernel file that it needs, or NULL. The text is then part of the
     * library's code, and sees items in their whole form. */
    const char *file;
    bool is_body;
    bool searches;      /* Of a planner's own: it makes loads that each wait for the last. */
    bool is_order_free; /* Of a planner's own operator: it commutes, and does not round. */
    uint8_t ordinal,
        texts; /* Of a caller's text: its place, from 1, among those of its argument. */
    uint32_t binding_count;
    const awi_binding *bindings;
} awi_function;

struct awi_range {
    awi_range_kind kind;
    const char *label; /* The argument it came in by, for messages. */
    aw_type type;
    uint64_t capacity;
    bool readable, writable;
    bool dynamic;        /* Its length is on the device, and at most `capacity`. */
    bool has_one_length; /* Children of different lengths are bad data. */
    bool is_trusted;     /* Of a take whose count needs no check. */

    uint64_t start;
    int64_t step;
    uint64_t width, pitch; /* Of a grid; or of one that gives a map's function its `i`. */
    awi_memory *memory;
    const void *bytes;  /* Of a value. */
    const char *member; /* Of a field. */
    const char *cause;  /* Makes a gather a check, whose indices are offences; see narrow.c. */
    const awi_function *function;
    uint32_t child_count;
    const awi_range *children[AW_MAX_INPUTS];
};

#define AWI_RANGES(...)                      \
    (const awi_range *const[]){__VA_ARGS__}, \
        (uint32_t)(sizeof((const awi_range *const[]){__VA_ARGS__}) / sizeof(const awi_range *))

/* The placeholder, for a call that has an error. */
const awi_range *awi_no_range(void);

/* Keeps a copy of `range`. */
const awi_range *awi_keep_range(awi_call *call, awi_range range);

/* Uninitialised device memory; see awi_device_memory(). */
const awi_range *awi_scratch(awi_call *call, aw_type type, uint64_t count);

/* Scratch with the type, capacity and length of `model`. */
const awi_range *awi_scratch_like(awi_call *call, const awi_range *model);

/* Plans to zero what awi_scratch() returned. */
void awi_plan_zero(awi_call *call, const awi_range *scratch);

/* One item, copied now. */
const awi_range *awi_value(awi_call *call, aw_type type, const void *bytes);
const awi_range *awi_number(awi_call *call, uint64_t value);

/* The identity of a built-in operator, or NULL if it has none. */
const awi_range *awi_identity(awi_call *call, const awi_function *op, aw_type type);

/* These are as their public namesakes, but trust their arguments. */
const awi_range *awi_counting(awi_call *call, aw_type type, int64_t first, uint64_t count);
const awi_range *awi_discard(awi_call *call, aw_type type, uint64_t count);
const awi_range *awi_constant(awi_call *call, const awi_range *item, uint64_t count);
const awi_range *awi_slice(awi_call *call, const awi_range *range, uint64_t start, uint64_t count);
const awi_range *awi_window(awi_call *call, const awi_range *range, uint64_t start, int64_t step,
                            uint64_t count);
const awi_range *awi_reverse(awi_call *call, const awi_range *range);
const awi_range *awi_shuffled(awi_call *call, const awi_range *range, uint64_t seed);
const awi_range *awi_take(awi_call *call, const awi_range *range, const awi_range *count);
const awi_range *awi_drop(awi_call *call, const awi_range *range, const awi_range *count);
const awi_range *awi_gather(awi_call *call, const awi_range *source, const awi_range *indices);
const awi_range *awi_field(awi_call *call, const awi_range *range, const char *member);
const awi_range *awi_map_output(awi_call *call, aw_type type, const awi_function *function,
                                const awi_range *out);
const awi_range *awi_sink(awi_call *call, aw_type type, const awi_function *function,
                          uint64_t count);

/* These two are as long as their shortest input. */
const awi_range *awi_map(awi_call *call, aw_type type, const awi_function *function,
                         const awi_range *const *inputs, uint32_t count);
const awi_range *awi_zip(awi_call *call, const awi_range *const *ranges, uint32_t count);

/* `range`, for which AW_ERROR_DATA surfaces if its children turn out to differ in length. */
const awi_range *awi_of_one_length(awi_call *call, const awi_range *range);

/* The struct of `count` members s0, s1, ... that a zip's items have. */
aw_type awi_zip_type(awi_call *call, const aw_type *members, uint32_t count);

/* awi_take() of a `count` that cannot exceed the length. Kernels do not check it, which shortens a
 * launch whose many work-groups all find that they are idle. */
const awi_range *awi_take_trusted(awi_call *call, const awi_range *range, const awi_range *count);

/* One u64: the length of `range`. */
const awi_range *awi_length(awi_call *call, const awi_range *range);

/* The first items of `range`, as many as `model` has. It has room for them. */
const awi_range *awi_as_long_as(awi_call *call, const awi_range *range, const awi_range *model);

/* `range`, read and written as `type`. Refuses types that do not convert. */
const awi_range *awi_convert(awi_call *call, const awi_range *range, aw_type type);

/* The same without conversion, for a `type` of the same size. */
const awi_range *awi_reinterpret(awi_call *call, const awi_range *range, aw_type type);

/* Whether item i of `range` is made of item i of each child, or is stored there. */
static inline bool awi_goes_item_for_item(const awi_range *range)
{
    return range->kind >= AWI_FIELD;
}

/* Whether a grid shows some item of its child more than once. */
static inline bool awi_repeats(const awi_range *grid)
{
    return !grid->pitch || !grid->step;
}

/* What awi_convert() was given, if that made `item`. */
static inline const awi_range *awi_unconverted(const awi_range *item)
{
    return item->kind == AWI_CONVERT ? item->children[0] : item;
}

/* `out` as a range of the type of `in`. Refuses any conversion that could change a value. */
const awi_range *awi_same_items(awi_call *call, const awi_range *in, const awi_range *out);

/* `in`, for a primitive that writes one item of `out` for each. If `out` is too short the call is
 * refused, or where only the device can tell, `in` is cut and AW_ERROR_TRUNCATED surfaces. */
const awi_range *awi_fit(awi_call *call, const awi_range *in, const awi_range *out);

/* The same for `companion`, an input with one item for each of `in`. It may be longer only if the
 * host knows its length and not that of `in`; otherwise that is refused, or is AW_ERROR_DATA. */
const awi_range *awi_pair_with(awi_call *call, const awi_range *in, const awi_range *companion);

/* Whether `range` is memory with no gaps, in rising order, and so has a pointer. */
bool awi_is_contiguous(const awi_range *range);

/* The size of the largest item that reading or writing `range` goes through, for choosing a tile.
 */
uint32_t awi_widest_item(const awi_range *range);

/* Whether any function within `range`, which may be NULL, searches. A work-item's searches wait for
 * each other, so a kernel does best with many work-items of few items. */
bool awi_searches(const awi_range *range);

/* Frees `text`, and returns a copy that lasts until the call closes. */
const char *awi_keep_text(awi_call *call, awi_text *text);

/* A planner's own functions. The texts must last as long, as string literals do. */
const awi_function *awi_keep_function(awi_call *call, awi_function function);
const awi_function *awi_builtin(awi_call *call, aw_operator which);
const awi_function *awi_expr(awi_call *call, const char *expression);
const awi_function *awi_bind(awi_call *call, const awi_function *function, awi_binding binding);
const awi_function *awi_bind_number(awi_call *call, const awi_function *function, const char *name,
                                    uint64_t value);

/* Whether `op` gives the same bits however its operands are grouped, or also ordered. */
bool awi_is_exact(const awi_function *op, aw_type type);
bool awi_commutes(const awi_function *op, aw_type type);

#endif
