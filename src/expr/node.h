/* The inside of a program: its slots' trees as one list of nodes, children first.
 * program.c builds the list, and the generators print it. */
#ifndef AWI_EXPR_NODE_H
#define AWI_EXPR_NODE_H

#include "expr/program.h"
#include "runtime/programs.h"
#include "support/hash.h"

typedef enum awi_parameter_kind {
    AWI_NUMBER_PARAMETER, /* Anything that fits a 64-bit word. */
    AWI_BUFFER_PARAMETER,
    AWI_VALUE_PARAMETER /* The node's item, if it does not. */
} awi_parameter_kind;

typedef union awi_given_as {
    uint64_t number;
    cl_mem buffer;
    const void *bytes; /* Of a value. */
} awi_given_as;

/* What a node's code reads as env->aw_nID_NAME; arguments.c brings it there. */
typedef struct awi_parameter {
    struct awi_parameter *next;
    const struct awi_node *node;
    const char *name;
    const char *type; /* NULL for the node's own. */
    awi_given_as as;
    awi_parameter_kind kind;
    uint32_t place; /* A buffer's number; otherwise a byte offset, if the program spills. */
} awi_parameter;

/* What a packet of a grid is known to be; see cl/expr/grid.cl. */
typedef enum awi_grid_form {
    AWI_ANY_GRID,
    AWI_PACKET_GRID,
    AWI_UNIFORM_GRID,
    AWI_CYCLE
} awi_grid_form;

typedef struct awi_node {
    struct awi_node *next;
    uint32_t id;
    const awi_range *range;       /* A node is a range, */
    const awi_function *function; /* or a function with its signature. */
    awi_signature signature;

    bool has_items, has_length; /* What is asked of a range. */
    uint32_t word_bytes;        /* For memory, the width of a packet's accesses; 0 if by item. */
    uint32_t item_word_bytes;   /* For contiguous memory, the widest that suits any item. */
    bool moves_packets;         /* All memory beneath it has `word_bytes`. */
    awi_grid_form grid_form;
    bool has_long_grid; /* Its indices need more than 32 bits. */

    const struct awi_node *children[]; /* A range's, then its function; a function's bindings. */
} awi_node;

/* A name that the kernel file sees: a slot, a type, or a number. */
typedef struct awi_definition {
    struct awi_definition *next;
    const char *name;
    const awi_node *node;
    aw_type type;
    int64_t number;
} awi_definition;

struct awi_program {
    awi_call *call;
    const char *file;
    awi_tile tile;
    uint64_t first_packet;  /* See awi_start_packets_at(). */
    awi_hasher description; /* Of all that decides its text. */
    awi_node *first_node, *last_node;
    awi_definition *definitions;
    awi_parameter *first_parameter, *last_parameter;

    /* Set by awi_fit_parameters(). */
    uint64_t key;
    bool is_fitted;
    uint32_t number_count, buffer_count, value_count;
    uint32_t spilled_bytes; /* 0 unless it spills; see arguments.c. */
};

/* Decides how the parameters reach the kernel, which completes the program's key. */
void awi_fit_parameters(awi_program *program);

/* The arguments that AW_BINDINGS stands for: their number, and for one launch their values. The
 * second may take scratch, and plan to fill it. */
size_t awi_count_bindings(const awi_program *program);
void awi_bind_parameters(const awi_program *program, awi_argument *arguments);

/* Gives a work-group of `size` narrower, plain lanes, unless it is whole warps. */
void awi_print_fitting_lanes(const aw_device_info *device, uint32_t size, awi_text *source);

/* The program's whole text. */
aw_status awi_generate(const awi_program *program, awi_text *source);

/* Parts of it. A function's prototype precedes the kernels, and users' texts come last of all, so
 * that their macros cannot reach into the library's code. */
void awi_generate_parameters(const awi_program *program, awi_text *source);
void awi_generate_range(const awi_node *node, awi_text *source);
void awi_generate_prototype(const awi_node *node, awi_text *source);
aw_status awi_generate_functions(const awi_program *program, awi_text *source);

/* The file name that the compiler is given for a function's text, or for its helpers. */
typedef struct awi_source_name {
    char chars[96];
} awi_source_name;

awi_source_name awi_name_source(const awi_function *function, bool is_helpers);

/* Rewrites this thread's message, which is a line and then the compiler's log. */
void awi_explain_build_error(const awi_program *program);

/* Built-in operators. */

/* Refuses one that does not have `signature`. */
aw_status awi_check_builtin(aw_operator which, const awi_signature *signature);

/* Prints the body of its function. */
void awi_generate_builtin(const awi_node *node, awi_text *source);

/* Prints statements that set the item `to` to its identity. */
void awi_generate_identity(awi_text *source, const char *to, aw_type type, aw_operator which);

/* Types. The items named below are in their whole form; see awi_has_whole_form(). */

/* Prints the typedefs of a struct and of those within it, unless `source` has them already.
 * The second adds their whole forms. */
void awi_generate_struct(aw_type type, awi_text *source);
void awi_generate_type(aw_type type, awi_text *source);

/* What turns a whole item into the value that functions see, and back; often "". */
awi_type_name awi_opener(aw_type type);
awi_type_name awi_closer(aw_type type);

/* Prints scalar `index` of `item`, as a value. */
void awi_generate_value(awi_text *source, const char *item, aw_type type, uint32_t index);

/* Prints the start of an assignment of a value to that scalar, which must end with "));". */
const awi_scalar *awi_generate_assignment(awi_text *source, const char *item, aw_type type,
                                          uint32_t index);

/* Prints statements that set the item `to` from the item `from`, scalar by scalar. A struct or
 * vector that both have is copied whole. */
void awi_generate_conversion(awi_text *source, const char *to, aw_type to_type, const char *from,
                             aw_type from_type);

/* Prints statements that copy `from` to `to`, but for the padding that awi_hides_padding() means.
 */
void awi_generate_update(awi_text *source, const char *to, const char *from, aw_type type);

#endif
