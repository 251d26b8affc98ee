/** @file
 * Functions: operators, predicates and mappings, built in or written in OpenCL C.
 *
 * A function's inputs are `a`, `b`, and so on. Mappings and predicates also see the item's
 * index, the `ulong` `i`. Input and result types come from the place where the function is used.
 * Names that begin with `aw_` or `AW_` are reserved. A helper or struct that is named like part of
 * the kernel it lands in, such as `copy` or `find`, gives a build error that says so.
 */
#ifndef ANYWARP_FUNCTION_H
#define ANYWARP_FUNCTION_H

#include <anywarp/view.h>

AW_BEGIN_DECLS

/** The built-in operators. On vectors, zips and structs, arithmetic works member by member, and
 * comparisons go through the members in order.
 *
 * In aw_map(), arithmetic takes inputs of any types, and only its result is converted to the map's.
 * If an input is a float, it works in the widest float of the three. A comparison's inputs have one
 * type. */
typedef enum aw_operator {
    AW_OPERATOR_PLUS = 1, /**< Integers wrap. */
    AW_OPERATOR_MINUS,
    AW_OPERATOR_TIMES,
    AW_OPERATOR_MIN, /**< Skips NaNs unless both are; of equals, gives the first. */
    AW_OPERATOR_MAX, /**< Likewise. */
    AW_OPERATOR_AND, /**< Bitwise, as are OR and XOR. */
    AW_OPERATOR_OR,
    AW_OPERATOR_XOR,
    AW_OPERATOR_EQUAL,   /**< -0 equals +0, and a NaN equals nothing. */
    AW_OPERATOR_LESS,    /**< The ascending order of aw_sort(): NaNs come last. */
    AW_OPERATOR_GREATER, /**< Its descending order: NaNs come last here too. */
    AW_OPERATOR_NONZERO  /**< One input: whether any member differs from zero. */
} aw_operator;

/** A built-in operator as a function. */
AW_API aw_function aw_builtin(aw_operator which);

#define AW_PLUS aw_builtin(AW_OPERATOR_PLUS)
#define AW_MINUS aw_builtin(AW_OPERATOR_MINUS)
#define AW_TIMES aw_builtin(AW_OPERATOR_TIMES)
#define AW_MIN aw_builtin(AW_OPERATOR_MIN)
#define AW_MAX aw_builtin(AW_OPERATOR_MAX)
#define AW_AND aw_builtin(AW_OPERATOR_AND)
#define AW_OR aw_builtin(AW_OPERATOR_OR)
#define AW_XOR aw_builtin(AW_OPERATOR_XOR)
#define AW_EQUAL aw_builtin(AW_OPERATOR_EQUAL)
#define AW_LESS aw_builtin(AW_OPERATOR_LESS)
#define AW_GREATER aw_builtin(AW_OPERATOR_GREATER)
#define AW_NONZERO aw_builtin(AW_OPERATOR_NONZERO)

/** An OpenCL C expression, such as "a * b". */
AW_API aw_function aw_expr(const char *expression);

/** OpenCL C statements that return the result, such as "float d = a - b; return d * d;". */
AW_API aw_function aw_body(const char *statements);

/** `function` with OpenCL C at file scope ahead of it: helper functions, constants, includes.
 * It replaces any earlier helper source. Its names, macros and pragmas are seen only by functions
 * that are given the same text. */
AW_API aw_function aw_helpers(aw_function function, const char *source);

/** `function` with the one-item view `value` visible as the constant `name`.
 * It is a kernel argument, so a new value compiles nothing. Binding a name again replaces it. */
AW_API aw_function aw_bind(aw_function function, const char *name, aw_view value);

/** `function` with contiguous memory visible as `global const T *name`. Indices into it are not
 * checked. */
AW_API aw_function aw_bind_table(aw_function function, const char *name, aw_view table);

/** As aw_bind_table(), but as `global T *name`, for the function to write.
 *
 * Such a function runs exactly once for each item, in no particular order and many at a time. A map
 * with one is evaluated for all its items, even where a search stops early or a gather picks a few.
 * Unless the call reads each item just once anyway, the results go through scratch memory.
 *
 * It is refused as a comparison, an equality, or the operator of a reduction or scan: how often
 * those run, and on what, is the algorithm's choice.
 */
AW_API aw_function aw_bind_writable(aw_function function, const char *name, aw_view table);

AW_END_DECLS

#endif
