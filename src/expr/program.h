/* A kernel file, specialised for one use: its tile, its constants, and the ranges and functions
 * that fill its slots. cl/expr/nodes.cl says what a slot gives the kernel.
 *
 * Describing a program only hashes. Its text is generated at the first launch that the context
 * has not seen before. Names must be string literals. After an error a program is NULL, which every
 * function here accepts.
 */
#ifndef AWI_EXPR_PROGRAM_H
#define AWI_EXPR_PROGRAM_H

#include "expr/range.h"
#include "runtime/steps.h"

typedef struct awi_program awi_program;

/* How a kernel calls a function: `result` may be 0 for none, and `indexed` adds `i`. */
typedef struct awi_signature {
    aw_type result;
    uint32_t input_count;
    aw_type inputs[AW_MAX_INPUTS];
    bool indexed;
} awi_signature;

/* `file` is relative to cl/. The tile becomes AW_GROUP_SIZE, AW_ROWS and AW_PACKET. */
awi_program *awi_program_new(awi_call *call, const char *file, awi_tile tile);

/* For the slots that follow, the kernel's packets start at item `index` and not at item 0. It finds
 * the items before them by AW_HEAD_OF(). */
void awi_start_packets_at(awi_program *program, uint64_t index);

void awi_define(awi_program *program, const char *macro, int64_t value);
void awi_define_type(awi_program *program, const char *name, aw_type type);
void awi_range_slot(awi_program *program, const char *name, const awi_range *range);
void awi_function_slot(awi_program *program, const char *name, const awi_function *function,
                       awi_signature signature);

/* For an output that is given up to `most` items, as many as the device finds: a slot whose item is
 * the fault site to report if they do not fit. */
void awi_truncation_slot(awi_program *program, const char *name, const awi_range *out,
                         uint64_t most);

/* A slot whose item is the number of a fault site; see awi_fault(). */
void awi_site_slot(awi_call *call, awi_program *program, const char *name, uint32_t site);

/* The usual signatures: (T, T) to T; (T, T) to bool; (T, i) to bool. */
awi_signature awi_operator_on(aw_type type);
awi_signature awi_comparison_of(aw_type type);
awi_signature awi_predicate_of(aw_type type);

/* Plans `groups` work-groups of `kernel`, whose parameters are AW_BINDINGS and then `arguments`.
 * A program takes no more slots or definitions once it has been launched. */
void awi_launch(awi_program *program, const char *kernel, uint64_t groups,
                const awi_argument *arguments, size_t argument_count);

#define AWI_LAUNCH(program, kernel, groups, ...)                             \
    awi_launch(program, kernel, groups, (const awi_argument[]){__VA_ARGS__}, \
               sizeof((const awi_argument[]){__VA_ARGS__}) / sizeof(awi_argument))

/* An argument that is a copy of `object`, a struct that the kernel declares too. */
awi_argument awi_arg_copy(awi_call *call, const void *object, size_t size);

#define AWI_ARG_COPY(call, object) awi_arg_copy(call, &(object), sizeof(object))

/* The pointer argument for what awi_scratch() returned. */
awi_argument awi_arg_scratch(const awi_range *scratch);

#endif
