/* A primitive's arguments. Every public call has this shape:
 *
 *     awi_call call = awi_call_open(context, __func__);
 *     ... take options, inputs and outputs; say what may overlap and what gets filled ...
 *     if (awi_accept(&call))
 *         ... plan ...
 *     return awi_finish(&call);
 *
 * Labels must be string literals.
 */
#ifndef AWI_EXPR_OPERAND_H
#define AWI_EXPR_OPERAND_H

#include "expr/footprint.h"

typedef struct awi_operand {
    struct awi_operand *next;
    const char *label;
    const awi_range *range; /* NULL for a function. */
    awi_footprint *footprints;
    struct awi_permit *permits;

    /* For an output: the call writes its first `filled` items and no others, or as many as it
     * writes to `filled_count`. */
    bool is_filled;
    uint64_t filled;
    const awi_range *filled_count;

    /* For a stand-in: `range` is scratch that awi_accept() fills from this; see effects.h. */
    const awi_range *stands_for;
} awi_operand;

/* NULL once the call has an error. */
awi_operand *awi_add_operand(awi_call *call, const char *label, const awi_range *range,
                             awi_footprint *footprints);

/* The planner may read an input's items and apply a function as often as it likes: an input whose
 * functions write is evaluated ahead of it, and a function that writes is refused. It must store
 * each item of an output that is not readable at most once, as a store may run a function. */
const awi_range *awi_input(awi_call *call, const char *label, const aw_view *view);
const awi_range *awi_output(awi_call *call, const char *label, const aw_view *view);
const awi_function *awi_function_input(awi_call *call, const char *label,
                                       const aw_function *function);

/* With these the planner promises to read each item, or apply the function to each, exactly once,
 * if need be through awi_evaluate_once(). Functions that write are then fused like any other. */
const awi_range *awi_input_read_once(awi_call *call, const char *label, const aw_view *view);
const awi_function *awi_mapping_input(awi_call *call, const char *label,
                                      const aw_function *function);

/* These return NULL for an option that is not given. */
const awi_range *awi_optional_input(awi_call *call, const char *label, const aw_view *view);
const awi_range *awi_optional_output(awi_call *call, const char *label, const aw_view *view);

/* An option's function, or the built-in `otherwise`. */
const awi_function *awi_optional_function(awi_call *call, const char *label,
                                          const aw_function *function, aw_operator otherwise);
const awi_function *awi_optional_mapping(awi_call *call, const char *label,
                                         const aw_function *function, aw_operator otherwise);

/* An option's operator for a reduction or scan, or a sum. Refuses a built-in that is not
 * associative. */
const awi_function *awi_optional_operator(awi_call *call, const char *label,
                                          const aw_function *function);

/* An input of exactly one item; NULL if it is not given. It may overlap any output.
 * The second converts it to `type`, by awi_narrow(). */
const awi_range *awi_optional_item_as_is(awi_call *call, const char *label, const aw_view *view);
const awi_range *awi_optional_item(awi_call *call, const char *label, const aw_view *view,
                                   aw_type type);

/* The first `count` items of an output. */
const awi_range *awi_items_output(awi_call *call, const char *label, const aw_view *view,
                                  uint32_t count);

/* The first item of an output, which the call will write. */
const awi_range *awi_item_output(awi_call *call, const char *label, const aw_view *view);

/* Refuses `range` unless it has integers that can hold `largest`. */
void awi_require_integers(awi_call *call, const awi_range *range, uint64_t largest);

/* An input of integers. */
const awi_range *awi_integers_input(awi_call *call, const char *label, const aw_view *view);

/* A required input of exactly one integer, as a u64. It may overlap any output. */
const awi_range *awi_integer_item(awi_call *call, const char *label, const aw_view *view);

/* Refuses one of two options that belong together, if it comes without the other. */
void awi_require_both(awi_call *call, const char *first_label, const awi_range *first,
                      const char *second_label, const awi_range *second);

/* The first item of an integer output that can hold `largest`, as a u64. */
const awi_range *awi_count_output(awi_call *call, const char *label, const aw_view *view,
                                  uint64_t largest);

/* The rest take what the functions above returned, and ignore NULL. */

/* Item i of `out` may be item i of `in`. */
void awi_allow_in_place(awi_call *call, const awi_range *in, const awi_range *out);

/* `out` may overlap `in` in any way. The planner asks awi_overlaps() and copes. */
void awi_allow_overlap(awi_call *call, const awi_range *in, const awi_range *out);

/* Promises that spare a host output its upload, and shorten its download: the call writes just
 * the first items of `out`, as many as `model` has, or as many as it writes to `count`. */
void awi_fills(awi_call *call, const awi_range *out, const awi_range *model);
void awi_fills_counted(awi_call *call, const awi_range *out, const awi_range *count);

/* Refuses overlap that was not allowed, puts host memory on the device, and fills stand-ins.
 * Returns awi_ok(). */
bool awi_accept(awi_call *call);

/* Brings host outputs back, and closes the call. */
aw_status awi_finish(awi_call *call);

#endif
