/* The inside of a program: its slots' trees as one list of nodes, children first.
 * program.c builds the list, and the generators print it. */
#ifndef AWI_NODE_H
#define AWI_NODE_H

#include "expr/program.h"
#include "runtime/programs.h"

enum { AWI_MAX_NODE_PARAMETERS = 4 };

/* A kernel parameter, which a node's code reads as env->aw_nID_NAME. */
typedef struct awi_parameter {
    const char *name;
    const char *type; /* NULL for the node's own. */
    awi_argument value;
} awi_parameter;

typedef struct awi_node {
    struct awi_node *next;
    uint32_t id;
    const awi_range *range;       /* A node is a range, */
    const awi_function *function; /* or a function with its signature. */
    awi_signature signature;

    bool has_items, has_length; /* What is asked of a range. */
    uint32_t word_bytes;        /* For memory, the width of a packet's accesses; 0 if by item. */
    bool moves_packets;         /* All memory beneath it has `word_bytes`. */

    uint32_t parameter_count;
    awi_parameter parameters[AWI_MAX_NODE_PARAMETERS];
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
    uint64_t key;
    awi_node *first_node, *last_node;
    awi_definition *definitions;
    size_t parameter_count, parameter_bytes;
    awi_built *built;
};

/* The program's whole text. */
void awi_generate(const awi_program *program, awi_text *source);

/* Parts of it. A function's prototype precedes the kernels and its definition follows them, so
 * that a user's macros cannot reach into the library's code. */
void awi_generate_range(const awi_node *node, awi_text *source);
void awi_generate_prototype(const awi_node *node, awi_text *source);
void awi_generate_function(const awi_node *node, awi_text *source);

/* Prints the typedefs of a struct and of those within it, unless `source` has them already. */
void awi_generate_struct(aw_type type, awi_text *source);

/* Refuses a built-in operator that does not have `signature`. */
aw_status awi_check_builtin(aw_operator which, const awi_signature *signature);

/* Prints statements that set the item `to` from the item `from`, scalar by scalar. */
void awi_generate_conversion(awi_text *source, const char *to, aw_type to_type, const char *from,
                             aw_type from_type);

/* Prints statements that set the item `to` to the identity of a built-in operator. */
void awi_generate_identity(awi_text *source, const char *to, aw_type type, aw_operator which);

/* Macro names that turn a stored item into the value that functions see, and back; often "". */
const char *awi_opener(aw_type type);
const char *awi_closer(aw_type type);

#endif
