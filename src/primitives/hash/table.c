/* A hash table's layout, and allocating one. */
#include "primitives/hash/table.h"

#include "expr/operand.h"
#include "primitives/engine/key_words.h"
#include "runtime/context.h"
#include "support/numbers.h"

#include <anywarp/memory.h>

#include <inttypes.h>
#include <string.h>

enum {
    HEADER_BYTES = 128, /* Keeps the buckets aligned for any type. */
    LINE_BYTES = 64,    /* What one access to device memory fetches. */
    LEAST_LOAD = 25,
    DEFAULT_LOAD = 50,
    FULL_LOAD = 100,
    MAX_BUCKETS = UINT32_MAX / AWI_BUCKET_SLOTS
};

/* A small bucket never straddles two lines. */
static awi_bucket_layout layout_of(aw_type key_type, aw_type value_type)
{
    const uint32_t code_bytes = AWI_BUCKET_SLOTS * awi_size_of(awi_words_type(key_type));
    const uint32_t boundary = awi_alignment_of(value_type);
    const uint64_t offset = awi_round_up(code_bytes, boundary);
    const uint64_t end = offset + (uint64_t)AWI_BUCKET_SLOTS * awi_size_of(value_type);
    const uint64_t alignment = end <= LINE_BYTES
                                   ? awi_floor_power_of_two(2 * end - 1)
                                   : awi_max(awi_min(code_bytes, HEADER_BYTES), boundary);
    return (awi_bucket_layout){(uint32_t)awi_round_up(end, alignment), (uint32_t)alignment,
                               (uint32_t)offset};
}

/* The value type that a kind of table has, or for a basic table, its default. */
static aw_type usual_value_type(uint64_t kind)
{
    return kind == AW_HASH_MULTI_VALUE ? AW_VECTOR(AW_U32, 2) : AW_U32;
}

static void check_description(awi_call *call, const aw_hash_table *table)
{
    if (table->kind > AW_HASH_MULTI_VALUE)
        awi_refuse(call, AW_ERROR_ARGUMENT, "kind: %" PRIu64 " is not an aw_hash_kind",
                   table->kind);
    if (awi_ok(call) && awi_check(call, awi_blame(awi_check_type(table->key_type), "key_type")))
        awi_require_packable(call, "key_type", table->key_type);
    if (table->kind != AW_HASH_BASIC && table->value_type != usual_value_type(table->kind))
        awi_refuse(call, AW_ERROR_ARGUMENT, "value_type: is only for a basic table");
    if (awi_ok(call))
        awi_check(call, awi_blame(awi_check_type(table->value_type), "value_type"));
    if (table->capacity > AW_MAX_HASH_KEYS)
        awi_refuse(call, AW_ERROR_LIMIT,
                   "capacity: %" PRIu64 " keys are over the limit of %" PRIu64, table->capacity,
                   AW_MAX_HASH_KEYS);
}

/* Fills in all of `table` but its memory, and gives the size of that. */
static uint64_t describe(awi_call *call, aw_type key_type, uint64_t capacity, aw_hash_table *table,
                         const aw_hash_alloc_options *options)
{
    const aw_hash_alloc_options *const own = AWI_OPTIONS(call, options);
    *table = (aw_hash_table){
        .kind = own->kind,
        .key_type = key_type,
        .value_type = own->value_type ? own->value_type : usual_value_type(own->kind),
        .capacity = capacity,
    };
    check_description(call, table);
    const uint64_t load_percent = own->load_percent ? own->load_percent : DEFAULT_LOAD;
    if (load_percent < LEAST_LOAD || load_percent > FULL_LOAD)
        awi_refuse(call, AW_ERROR_ARGUMENT, "load_percent: %" PRIu64 " is not %d to %d",
                   load_percent, LEAST_LOAD, FULL_LOAD);
    if (!awi_ok(call))
        return 0;
    const uint64_t wanted = awi_divide_up(capacity * FULL_LOAD, load_percent * AWI_BUCKET_SLOTS);
    const uint64_t buckets = awi_max(1, awi_min(wanted, MAX_BUCKETS));
    return HEADER_BYTES + buckets * layout_of(key_type, table->value_type).bytes;
}

static aw_status allocate_empty(aw_context *context, const char *name, uint64_t bytes,
                                aw_view *memory)
{
    const aw_status allocated = awi_blame(aw_alloc(context, AW_U8, bytes, memory), name);
    if (allocated != AW_OK)
        return allocated;
    awi_call call = awi_call_open(awi_real(context), name);
    awi_plan_clear(&call, aw_view_buffer(*memory, NULL), 0, HEADER_BYTES);
    const aw_status cleared = awi_call_close(&call);
    if (cleared != AW_OK)
        aw_free(context, *memory);
    return cleared;
}

aw_status aw_hash_alloc(aw_context *context, aw_type key_type, uint64_t capacity,
                        aw_hash_table *table, const aw_hash_alloc_options *options)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    if (!table) {
        awi_refuse(&call, AW_ERROR_ARGUMENT, "table: is NULL");
        return awi_call_close(&call);
    }
    const uint64_t bytes = describe(&call, key_type, capacity, table, options);
    aw_status status = awi_call_close(&call);
    if (status == AW_OK)
        status = allocate_empty(context, __func__, bytes, &table->memory);
    if (status != AW_OK)
        awi_invalidate(&table->memory.parts, status, "%s", aw_last_error());
    return status;
}

awi_hash_table awi_take_hash_table(awi_call *call, const aw_hash_table *table, bool is_written)
{
    return awi_hash_table_in(call, table,
                             (is_written ? awi_output : awi_input)(call, "table", &table->memory));
}

awi_hash_table awi_hash_table_in(awi_call *call, const aw_hash_table *described,
                                 const awi_range *memory)
{
    check_description(call, described);
    if (!awi_ok(call))
        return (awi_hash_table){memory, AW_HASH_BASIC, AW_U32, AW_U32, AW_U32};

    const awi_bucket_layout bucket = layout_of(described->key_type, described->value_type);
    const uint64_t buckets =
        (awi_max(memory->capacity, HEADER_BYTES) - HEADER_BYTES) / bucket.bytes;
    if (memory->type != AW_U8 || !awi_is_contiguous(memory) || memory->memory->host ||
        (memory->memory->misalignment + memory->start) % HEADER_BYTES || !buckets ||
        buckets > MAX_BUCKETS || buckets * AWI_BUCKET_SLOTS < described->capacity)
        awi_refuse(call, AW_ERROR_ARGUMENT, "table: is not as aw_hash_alloc() made it");
    return (awi_hash_table){
        .memory = memory,
        .kind = (aw_hash_kind)described->kind,
        .key_type = described->key_type,
        .code_type = awi_words_type(described->key_type),
        .value_type = described->value_type,
        .capacity = (uint32_t)described->capacity,
        .buckets = (uint32_t)buckets,
        .bucket = bucket,
    };
}

const awi_range *awi_as_table_items(awi_call *call, const awi_range *range, aw_type type)
{
    const awi_range model = {.label = "table", .type = type};
    return awi_same_items(call, &model, range);
}

/* A table does not keep its keys in order, so signed words need no packing. */
static bool are_words(aw_type key_type)
{
    return key_type == AW_I32 || key_type == AW_I64;
}

const awi_range *awi_hash_words(awi_call *call, const awi_hash_table *table, const awi_range *keys)
{
    keys = awi_as_table_items(call, keys, table->key_type);
    return are_words(table->key_type) ? awi_convert(call, keys, table->code_type)
                                      : awi_packed_keys(call, keys, false);
}

const awi_range *awi_hash_keys_output(awi_call *call, const awi_hash_table *table,
                                      const awi_range *out)
{
    out = awi_as_table_items(call, out, table->key_type);
    return are_words(table->key_type) ? awi_convert(call, out, table->code_type)
                                      : awi_unpacked_keys(call, out);
}

const awi_range *awi_hash_missing(awi_call *call, const awi_hash_table *table,
                                  const awi_range *given)
{
    if (given)
        return given;
    unsigned char bytes[AW_MAX_ITEM_SIZE];
    memset(bytes, table->kind == AW_HASH_MULTI_VALUE ? 0 : UINT8_MAX, sizeof bytes);
    return awi_value(call, table->value_type, bytes);
}

void awi_define_hash_table(awi_program *program, const awi_hash_table *table)
{
    awi_define_type(program, "hash_code", table->code_type);
    awi_define_type(program, "hash_value", table->value_type);
    awi_define(program, "HASH_HEADER_BYTES", HEADER_BYTES);
    awi_define(program, "HASH_BUCKET_BYTES", table->bucket.bytes);
    awi_define(program, "HASH_BUCKET_ALIGNMENT", table->bucket.alignment);
}
