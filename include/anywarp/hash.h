/** @file
 * Hash tables, built from all their keys at once and then searched many times.
 *
 *     aw_hash_table table;
 *     aw_hash_alloc(aw, AW_U32, n, &table, AW_HASH_ALLOC(.value_type = AW_F32));
 *     aw_hash_build(aw, keys, table, AW_HASH_BUILD(.values = prices));
 *     aw_hash_find(aw, table, sought, found_prices, AW_HASH_FIND(.missing = aw_f32(NAN)));
 *     aw_free(aw, table.memory);
 *
 * Keys are scalars, vectors or structs of up to AW_MAX_KEY_SIZE bytes, and every value of them is
 * legal. A zip of columns can stand for a vector or struct with the same scalars. Keys are the same
 * if all their members are: -0 counts as +0, and every NaN as one NaN. Padding is ignored.
 *
 * A search usually reads one place in memory; whatever the keys, it takes at most logarithmic time.
 * No call here waits, and all are repeatable.
 */
#ifndef ANYWARP_HASH_H
#define ANYWARP_HASH_H

#include <anywarp/view.h>

AW_BEGIN_DECLS

/** The most keys that a table holds, or is built from. */
#define AW_MAX_HASH_KEYS UINT64_C(2000000000)

/** What a table gives for a key. */
typedef enum aw_hash_kind {
    /** The value that came with the key's first occurrence. */
    AW_HASH_BASIC,
    /** A u32 that numbers the distinct keys from 0, in no particular order. */
    AW_HASH_COMPACTING,
    /** An `AW_VECTOR(AW_U32, 2)`: where the key's values start in `grouped`, and their number. */
    AW_HASH_MULTI_VALUE
} aw_hash_kind;

/** A plain value that aw_hash_alloc() fills. Read its fields, but do not change them. */
typedef struct aw_hash_table {
    aw_view memory; /**< Bytes in a private layout, for aw_free(). */
    uint64_t kind;  /**< An aw_hash_kind. */
    aw_type key_type;
    aw_type value_type; /**< Of what aw_hash_find() gives. */
    uint64_t capacity;  /**< The most distinct keys. */
} aw_hash_table;

typedef struct aw_hash_alloc_options {
    uint64_t size;
    uint64_t kind;      /**< An aw_hash_kind. */
    aw_type value_type; /**< For a basic table: any type, and AW_U32 by default. */
    /** How full `capacity` keys make the table, from 25 to 100; 50 by default. A fuller table is
     * smaller and slower. */
    uint64_t load_percent;
} aw_hash_alloc_options;

#define AW_HASH_ALLOC(...) AW_OPTIONS(aw_hash_alloc_options, __VA_ARGS__)

/** Allocates an empty table for up to `capacity` distinct keys. On error `table->memory` is
 * invalid. */
AW_API aw_status aw_hash_alloc(aw_context *context, aw_type key_type, uint64_t capacity,
                               aw_hash_table *table, const aw_hash_alloc_options *options);

typedef struct aw_hash_build_options {
    uint64_t size;
    /** One for each key; by default, its index. A compacting table takes none. */
    aw_view values;
    /** For a multi-value table, which requires it: gets all the values, with those of one key side
     * by side and in input order. */
    aw_view grouped;
    /** Gets each distinct key once, at the index that a compacting table gives for it. If it turns
     * out too short it gets what fits, and AW_ERROR_TRUNCATED surfaces. */
    aw_view distinct;
    aw_view count; /**< One integer: gets the number of distinct keys. */
} aw_hash_build_options;

#define AW_HASH_BUILD(...) AW_OPTIONS(aw_hash_build_options, __VA_ARGS__)

/** Replaces what `table` holds with `keys`, which may repeat.
 *
 * If the distinct keys are more than its capacity, the table keeps what it held, `count` gets the
 * capacity that it would need, and AW_ERROR_TRUNCATED surfaces.
 *
 * Overlap: `grouped` may overlap `values`, and `distinct` may overlap `keys`. A table that is
 * too small leaves both inputs as they were.
 */
AW_API aw_status aw_hash_build(aw_context *context, aw_view keys, aw_hash_table table,
                               const aw_hash_build_options *options);

typedef struct aw_hash_find_options {
    uint64_t size;
    /** One item, for keys that the table lacks. By default it has all bits set, or for a
     * multi-value table, is (0, 0). */
    aw_view missing;
    aw_view found; /**< Gets 1 for each key that the table has, and 0 for the others. */
} aw_hash_find_options;

#define AW_HASH_FIND(...) AW_OPTIONS(aw_hash_find_options, __VA_ARGS__)

/** `out[i]` gets what `table` gives for `keys[i]`. Both views have the table's types; to get the
 * two numbers of a multi-value table apart, make `out` a zip.
 *
 * Overlap: `out` may be exactly `keys`.
 */
AW_API aw_status aw_hash_find(aw_context *context, aw_hash_table table, aw_view keys, aw_view out,
                              const aw_hash_find_options *options);

/** A view whose item i is what `table` gives for `keys[i]`, or if it lacks that key, the one item
 * `missing`; a zeroed view stands for the default of aw_hash_find(). The search runs within the
 * call that reads the view, so a join's probe needs no memory for its results:
 *
 *     aw_reduce(aw, aw_hash_lookup(prices, sold, aw_f32(0)), takings, NULL);
 *
 * It borrows the table, and sees what that holds when the call runs. No output of that call may
 * overlap the table.
 */
AW_API aw_view aw_hash_lookup(aw_hash_table table, aw_view keys, aw_view missing);

/** The same for whether `table` has `keys[i]`, as an AW_BOOL: a stencil for aw_select(), say. */
AW_API aw_view aw_hash_contains(aw_hash_table table, aw_view keys);

AW_END_DECLS

#endif
