/* Accesses to a slot at offsets from an index. Where each is scattered, or tests a bound, NVIDIA's
 * compiler builds its address afresh from the kernel's arguments, in seven instructions. From an
 * opaque pointer it takes one or none. */
#pragma once

#include <anywarp/port/opaque.cl>

typedef struct bucket_origin {
    ulong index;
    global char *bytes; /* If the slot is contiguous memory. */
} bucket_origin;

#define BUCKET_ORIGIN(slot, env, first) \
    ((bucket_origin){first, (global char *)(size_t)aw_opaque64((size_t)slot##_bytes(env, first))})

#define BUCKET_LOAD(slot, env, origin, offset)                       \
    (slot##_word_bytes ? ((global slot##_t *)(origin).bytes)[offset] \
                       : slot##_load(env, (origin).index + (offset)))

#define BUCKET_STORE(slot, env, origin, offset, item)                                 \
    (slot##_word_bytes ? (void)(((global slot##_t *)(origin).bytes)[offset] = (item)) \
                       : slot##_store(env, (origin).index + (offset), item))

/* Loads the first `count` items of a striped tile as `item`, an expression of `row`. */
#define BUCKET_LOAD_ROWS(slot, env, first, count, item)                                 \
    do {                                                                                \
        const bucket_origin origin = BUCKET_ORIGIN(slot, env, (first) + aw_local_id()); \
        AW_EACH(row, AW_ROWS)                                                           \
            if (aw_holds_striped(row, count))                                           \
                item = BUCKET_LOAD(slot, env, origin, row * AW_GROUP_SIZE);             \
    } while (false)

#define BUCKET_STORE_ROWS(slot, env, first, count, item)                                \
    do {                                                                                \
        const bucket_origin origin = BUCKET_ORIGIN(slot, env, (first) + aw_local_id()); \
        AW_EACH(row, AW_ROWS)                                                           \
            if (aw_holds_striped(row, count))                                           \
                BUCKET_STORE(slot, env, origin, row *AW_GROUP_SIZE, item);              \
    } while (false)
