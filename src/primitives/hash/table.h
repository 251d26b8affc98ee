/* The host's side of cl/device/hash/table.cl. */
#ifndef AWI_HASH_TABLE_H
#define AWI_HASH_TABLE_H

#include "expr/program.h"

#include <anywarp/hash.h>

enum { AWI_BUCKET_SLOTS = 4 };

typedef struct awi_bucket_layout {
    uint32_t bytes, alignment, values_offset;
} awi_bucket_layout;

typedef struct awi_hash_table {
    const awi_range *memory;
    aw_hash_kind kind;
    aw_type key_type, code_type, value_type;
    uint32_t capacity, buckets;
    awi_bucket_layout bucket;
} awi_hash_table;

/* The operand `table`. Refuses one that aw_hash_alloc() could not have made. */
awi_hash_table awi_take_hash_table(awi_call *call, const aw_hash_table *table, bool is_written);

/* The same for the table that `described` gives, but for its memory. */
awi_hash_table awi_hash_table_in(awi_call *call, const aw_hash_table *described,
                                 const awi_range *memory);

/* The words of `keys`, whose hashes are their codes; and an output that turns words into keys. Both
 * refuse keys of another type than the table's. */
const awi_range *awi_hash_words(awi_call *call, const awi_hash_table *table, const awi_range *keys);
const awi_range *awi_hash_keys_output(awi_call *call, const awi_hash_table *table,
                                      const awi_range *out);

/* The item for keys that the table lacks: `given`, or if that is NULL, the default. */
const awi_range *awi_hash_missing(awi_call *call, const awi_hash_table *table,
                                  const awi_range *given);

/* `range` as items of the table's `type`. Refuses it unless they match scalar for scalar. */
const awi_range *awi_as_table_items(awi_call *call, const awi_range *range, aw_type type);

/* Defines what table.cl needs. */
void awi_define_hash_table(awi_program *program, const awi_hash_table *table);

/* The arguments behind HASH_TABLE_PARAMETERS, once the call is accepted. */
#define AWI_HASH_ARGUMENTS(table)                                                       \
    awi_arg_buffer((table)->memory->memory->buffer),                                    \
        awi_arg_u64((uint64_t)(table)->memory->memory->shift + (table)->memory->start), \
        awi_arg_u32((table)->buckets)

#endif
