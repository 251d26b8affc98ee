/* What the calls on users' kernels share. */
#ifndef AWI_KERNEL_KERNEL_H
#define AWI_KERNEL_KERNEL_H

#include "expr/range.h"
#include "runtime/steps.h"

#include <anywarp/kernel.h>

typedef enum awi_argument_kind {
    AWI_ARGUMENT_IN = 1,
    AWI_ARGUMENT_OUT,
    AWI_ARGUMENT_VALUE,
    AWI_ARGUMENT_LOCAL,
    AWI_ARGUMENT_IMAGE,
    AWI_ARGUMENT_SAMPLER
} awi_argument_kind;

/* AW_VIEW() in cl/kernel.cl declares this many parameters. */
enum { AWI_VIEW_PARAMETERS = 3 };

/* One argument of a launch. */
typedef struct awi_given_argument {
    const char *label;
    awi_argument_kind kind;
    const awi_range *range; /* Of a view or value. */
    uint64_t local_bytes;
    void *object;          /* An image or sampler. */
    bool is_pointer;       /* A view for a plain pointer, not for an AW_VIEW(). */
    const awi_range *copy; /* What the kernel is given in place of `range`, or NULL. */
    const char *declared;  /* The type of its parameter's items, as the source names it; or NULL. */
} awi_given_argument;

typedef struct awi_argument_list {
    awi_given_argument list[AW_MAX_ARGUMENTS];
    size_t count;
    size_t parameter_count;
} awi_argument_list;

static inline bool awi_is_view_argument(const awi_given_argument *argument)
{
    return argument->kind == AWI_ARGUMENT_IN || argument->kind == AWI_ARGUMENT_OUT;
}

static inline cl_uint awi_parameters_of(const awi_given_argument *argument)
{
    return awi_is_view_argument(argument) && !argument->is_pointer ? AWI_VIEW_PARAMETERS : 1;
}

/* The kernel `name` of a user's program; NULL after an error. */
cl_kernel awi_user_kernel(awi_call *call, const aw_program *program, const char *name);

/* The local memory that `kernel` needs with its present arguments; 0 after an error. */
uint64_t awi_kernel_local_bytes(awi_call *call, cl_kernel kernel);

/* Refuses a need for more local memory than the device has. */
void awi_require_local_bytes(awi_call *call, const char *label, uint64_t bytes);

/* Takes the caller's arguments as operands, ahead of awi_accept(). */
void awi_take_arguments(awi_call *call, const aw_argument *given, size_t count,
                        awi_argument_list *arguments);

/* The parameter for an argument that is not a view. */
awi_argument awi_sole_parameter(const awi_given_argument *argument);

/* Refuses arguments of a number or kind that `kernel` does not take, and fills in `declared`,
 * `is_pointer` and `parameter_count`. */
void awi_check_signature(awi_call *call, cl_kernel kernel, const char *name,
                         awi_argument_list *arguments);

/* Then refuses items of other types than are declared. */
void awi_check_item_types(awi_call *call, const aw_program *program,
                          const awi_argument_list *arguments);

/* The steps before a launch, which give its parameters, and the steps after it. */
const awi_argument *awi_plan_parameters(awi_call *call, awi_argument_list *arguments);
void awi_plan_copies_back(awi_call *call, const awi_argument_list *arguments);

#endif
