/* From the parts of a public view or function to a tree, checking the memory it names. */
#ifndef AWI_EXPR_LOWER_H
#define AWI_EXPR_LOWER_H

#include "expr/range.h"

typedef enum awi_role {
    AWI_ROLE_READ,
    AWI_ROLE_READ_ONE, /* One item: host memory is read now, and passed as a value. */
    AWI_ROLE_WRITE
} awi_role;

const awi_range *awi_lower_view(awi_call *call, const char *label, const aw_view *view,
                                awi_role role);
const awi_function *awi_lower_function(awi_call *call, const char *label,
                                       const aw_function *function);

/* A primitive's own view is a map of one input, whose part has one of these as its `address`, and
 * whose function holds only bindings. `make` turns those into the range. */
typedef struct awi_map_maker {
    const awi_range *(*make)(awi_call *call, const aw_part *part, const awi_function *bound,
                             const awi_range *input);
} awi_map_maker;

#endif
