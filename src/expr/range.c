#include "expr/range.h"

#include "runtime/steps.h"
#include "support/hash.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const awi_range no_range = {
    .kind = AWI_COUNTING, .label = "", .type = AW_U32, .readable = true};
static const awi_function no_function = {.label = "", .builtin = AW_OPERATOR_PLUS};

static const void *keep(awi_call *call, const void *bytes, size_t size, const void *otherwise)
{
    void *const kept = awi_host_memory(call, size);
    return kept ? memcpy(kept, bytes, size) : otherwise;
}

const awi_range *awi_keep_range(awi_call *call, awi_range range)
{
    if (!range.label)
        range.label = "scratch";
    return keep(call, &range, sizeof range, &no_range);
}

const awi_range *awi_scratch(awi_call *call, aw_type type, uint64_t count)
{
    cl_mem buffer = awi_device_memory(call, count * awi_size_of(type));
    awi_memory *const memory = awi_host_memory(call, sizeof *memory);
    if (memory)
        memory->buffer = memory->space = buffer;
    return awi_keep_range(call, (awi_range){.kind = AWI_MEMORY,
                                            .type = type,
                                            .capacity = count,
                                            .readable = true,
                                            .writable = true,
                                            .step = awi_size_of(type),
                                            .memory = memory});
}

const awi_range *awi_scratch_like(awi_call *call, const awi_range *model)
{
    return awi_as_long_as(call, awi_scratch(call, model->type, model->capacity), model);
}

void awi_plan_zero(awi_call *call, const awi_range *scratch)
{
    if (awi_ok(call))
        awi_plan_clear(call, scratch->memory->buffer, scratch->start,
                       scratch->capacity * awi_size_of(scratch->type));
}

static awi_range one_item(awi_range_kind kind, aw_type type)
{
    return (awi_range){.kind = kind, .type = type, .capacity = 1, .readable = true};
}

const awi_range *awi_value(awi_call *call, aw_type type, const void *bytes)
{
    awi_range value = one_item(AWI_VALUE, type);
    value.bytes = keep(call, bytes, awi_size_of(type), NULL);
    return awi_keep_range(call, value);
}

const awi_range *awi_number(awi_call *call, uint64_t value)
{
    return awi_value(call, AW_U64, &value);
}

const awi_range *awi_identity(awi_call *call, const awi_function *op, aw_type type)
{
    if (!op->builtin || op->builtin == AW_OPERATOR_MINUS || op->builtin > AW_OPERATOR_XOR)
        return NULL;
    awi_range identity = one_item(AWI_IDENTITY, type);
    identity.function = op;
    return awi_keep_range(call, identity);
}

const awi_range *awi_counting(awi_call *call, aw_type type, int64_t first, uint64_t count)
{
    return awi_keep_range(call, (awi_range){.kind = AWI_COUNTING,
                                            .type = type,
                                            .capacity = count,
                                            .readable = true,
                                            .start = (uint64_t)first});
}

const awi_range *awi_discard(awi_call *call, aw_type type, uint64_t count)
{
    return awi_keep_range(
        call, (awi_range){.kind = AWI_DISCARD, .type = type, .capacity = count, .writable = true});
}

/* A range of `kind` over `child` and, unless NULL, `second`. Its other fields are `child`'s. */
static awi_range around(awi_range_kind kind, const awi_range *child, const awi_range *second)
{
    return (awi_range){.kind = kind,
                       .label = child->label,
                       .type = child->type,
                       .capacity = child->capacity,
                       .readable = child->readable,
                       .writable = child->writable,
                       .dynamic = child->dynamic,
                       .child_count = second ? 2 : 1,
                       .children = {child, second}};
}

/* A window with no AWI_WINDOW node, which would stop packet loads: a zip passes it to its members,
 * and a window on the first items only shortens the range. */
static const awi_range *pass_window_on(awi_call *call, awi_range range, uint64_t start,
                                       int64_t step, uint64_t count)
{
    for (uint32_t i = 0; range.kind == AWI_ZIP && i < range.child_count; i++)
        range.children[i] = awi_window(call, range.children[i], start, step, count);
    range.capacity = count;
    return awi_keep_range(call, range);
}

const awi_range *awi_window(awi_call *call, const awi_range *range, uint64_t start, int64_t step,
                            uint64_t count)
{
    if (!range->dynamic && step && (range->kind == AWI_ZIP || (start == 0 && step == 1)))
        return pass_window_on(call, *range, start, step, count);
    const bool folds = range->kind == AWI_MEMORY && step;
    awi_range window = folds ? *range : around(AWI_WINDOW, range, NULL);
    window.start = folds ? range->start + start * (uint64_t)range->step : start;
    window.step = folds ? range->step * step : step;
    window.capacity = count;
    window.writable &= step != 0;
    return awi_keep_range(call, window);
}

const awi_range *awi_constant(awi_call *call, const awi_range *item, uint64_t count)
{
    return awi_window(call, item, 0, 0, count);
}

const awi_range *awi_slice(awi_call *call, const awi_range *range, uint64_t start, uint64_t count)
{
    return start == 0 && count == range->capacity ? range
                                                  : awi_window(call, range, start, 1, count);
}

const awi_range *awi_reverse(awi_call *call, const awi_range *range)
{
    if (range->dynamic)
        return awi_keep_range(call, around(AWI_REVERSE, range, NULL));
    return awi_window(call, range, awi_max(range->capacity, 1) - 1, -1, range->capacity);
}

const awi_range *awi_shuffled(awi_call *call, const awi_range *range, uint64_t seed)
{
    awi_range shuffled = around(AWI_SHUFFLE, range, NULL);
    shuffled.start = seed;
    return awi_keep_range(call, shuffled);
}

static const awi_range *cut(awi_call *call, awi_range_kind kind, const awi_range *range,
                            const awi_range *by)
{
    awi_range shorter = around(kind, range, by);
    shorter.dynamic = true;
    if (kind == AWI_FIT)
        shorter.capacity = awi_min(range->capacity, by->capacity);
    return awi_keep_range(call, shorter);
}

const awi_range *awi_take(awi_call *call, const awi_range *range, const awi_range *count)
{
    return cut(call, AWI_TAKE, range, count);
}

const awi_range *awi_drop(awi_call *call, const awi_range *range, const awi_range *count)
{
    return cut(call, AWI_DROP, range, count);
}

const awi_range *awi_length(awi_call *call, const awi_range *range)
{
    if (!range->dynamic)
        return awi_number(call, range->capacity);
    awi_range length = one_item(AWI_LENGTH, AW_U64);
    length.children[length.child_count++] = range;
    return awi_keep_range(call, length);
}

const awi_range *awi_as_long_as(awi_call *call, const awi_range *range, const awi_range *model)
{
    range = awi_slice(call, range, 0, awi_min(range->capacity, model->capacity));
    return model->dynamic ? awi_take(call, range, awi_length(call, model)) : range;
}

const awi_range *awi_gather(awi_call *call, const awi_range *source, const awi_range *indices)
{
    awi_range gather = around(AWI_GATHER, source, indices);
    gather.capacity = indices->capacity;
    gather.dynamic = indices->dynamic;
    return awi_keep_range(call, gather);
}

const awi_range *awi_field(awi_call *call, const awi_range *range, const char *member)
{
    if (!awi_ok(call))
        return &no_range;
    const bool folds = range->kind == AWI_MEMORY;
    size_t offset = 0;
    awi_range field = folds ? *range : around(AWI_FIELD, range, NULL);
    field.type = awi_find_member(range->type, member, &offset);
    field.start += offset;
    field.member = member;
    field.writable &= folds;
    return awi_keep_range(call, field);
}

const awi_range *awi_map_output(awi_call *call, aw_type type, const awi_function *function,
                                const awi_range *out)
{
    awi_range mapped = around(AWI_MAP_OUTPUT, out, NULL);
    mapped.type = type;
    mapped.readable = false;
    mapped.function = function;
    return awi_keep_range(call, mapped);
}

const awi_range *awi_sink(awi_call *call, aw_type type, const awi_function *function,
                          uint64_t count)
{
    return awi_keep_range(call, (awi_range){.kind = AWI_SINK,
                                            .label = function->label,
                                            .type = type,
                                            .capacity = count,
                                            .writable = true,
                                            .function = function});
}

static awi_range joined(awi_range_kind kind, const awi_range *const *ranges, uint32_t count)
{
    awi_range parent = around(kind, ranges[0], NULL);
    parent.child_count = count;
    for (uint32_t i = 0; i < count; i++) {
        parent.children[i] = ranges[i];
        parent.capacity = awi_min(parent.capacity, ranges[i]->capacity);
        parent.readable &= ranges[i]->readable;
        parent.writable &= ranges[i]->writable;
        parent.dynamic |= ranges[i]->dynamic;
    }
    return parent;
}

const awi_range *awi_map(awi_call *call, aw_type type, const awi_function *function,
                         const awi_range *const *inputs, uint32_t count)
{
    awi_range map = joined(AWI_MAP, inputs, count);
    map.type = type;
    map.writable = false;
    map.function = function;
    return awi_keep_range(call, map);
}

aw_type awi_zip_type(awi_call *call, const aw_type *members, uint32_t count)
{
    static const char *const names[AW_MAX_INPUTS] = {"s0", "s1", "s2", "s3",
                                                     "s4", "s5", "s6", "s7"};
    struct {
        aw_layout layout;
        aw_member members[AW_MAX_INPUTS];
        char name[32];
    } *const zip = awi_host_memory(call, sizeof *zip);
    if (!zip)
        return no_range.type;
    uint64_t hash = 0;
    size_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        const size_t offset = awi_round_up(end, awi_alignment_of(members[i]));
        zip->members[i] = (aw_member){names[i], members[i], offset, awi_size_of(members[i]), 0};
        end = offset + zip->members[i].size;
        hash = awi_hash_number(hash, awi_hash_type(members[i]));
    }
    snprintf(zip->name, sizeof zip->name, AWI_ZIP_PREFIX "%" PRIx64, hash);
    zip->layout = (aw_layout){zip->name, end, zip->members, count};
    zip->layout.size = awi_round_up(end, awi_alignment_of(aw_struct(&zip->layout)));
    return aw_struct(&zip->layout);
}

const awi_range *awi_zip(awi_call *call, const awi_range *const *ranges, uint32_t count)
{
    aw_type members[AW_MAX_INPUTS];
    for (uint32_t i = 0; i < count; i++)
        members[i] = ranges[i]->type;
    awi_range zip = joined(AWI_ZIP, ranges, count);
    zip.type = awi_zip_type(call, members, count);
    return awi_keep_range(call, zip);
}

const awi_range *awi_of_one_length(awi_call *call, const awi_range *range)
{
    if (!range->dynamic)
        return range;
    awi_range checked = *range;
    checked.has_one_length = true;
    return awi_keep_range(call, checked);
}

const awi_range *awi_convert(awi_call *call, const awi_range *range, aw_type type)
{
    if (awi_same_type(range->type, type))
        return range;
    if (!awi_converts(range->type, type))
        awi_refuse(call, AW_ERROR_TYPE, "%s: its items are %s, which do not convert to %s",
                   range->label, awi_name_of(range->type).chars, awi_name_of(type).chars);
    awi_range converted = around(AWI_CONVERT, range, NULL);
    converted.type = type;
    return awi_keep_range(call, converted);
}

const awi_range *awi_same_items(awi_call *call, const awi_range *in, const awi_range *out)
{
    if (awi_same_type(in->type, out->type))
        return out;
    bool same = awi_converts(in->type, out->type);
    for (uint32_t i = 0; same && i < awi_scalar_count(in->type); i++)
        same = awi_scalar_at(in->type, i, NULL) == awi_scalar_at(out->type, i, NULL);
    if (!same)
        awi_refuse(call, AW_ERROR_TYPE, "%s: its items are %s, but those of `%s` are %s",
                   out->label, awi_name_of(out->type).chars, in->label,
                   awi_name_of(in->type).chars);
    return awi_convert(call, out, in->type);
}

const awi_range *awi_fit(awi_call *call, const awi_range *in, const awi_range *out)
{
    const bool may_be_short = out->capacity < in->capacity;
    if (may_be_short && !in->dynamic)
        awi_refuse(call, AW_ERROR_SIZE, "%s: has %" PRIu64 " items, but `%s` has %" PRIu64,
                   out->label, out->capacity, in->label, in->capacity);
    return may_be_short || out->dynamic ? cut(call, AWI_FIT, in, out) : in;
}

const awi_range *awi_pair_with(awi_call *call, const awi_range *in, const awi_range *companion)
{
    if (!in->dynamic && !companion->dynamic && in->capacity != companion->capacity)
        awi_refuse(call, AW_ERROR_SIZE, "%s: has %" PRIu64 " items, but `%s` has %" PRIu64,
                   companion->label, companion->capacity, in->label, in->capacity);
    const awi_range *const fitting = awi_fit(call, in, companion);
    return companion->dynamic ? awi_of_one_length(call, fitting) : fitting;
}

bool awi_is_contiguous(const awi_range *range)
{
    return range->kind == AWI_MEMORY && range->step == awi_size_of(range->type);
}

uint32_t awi_widest_item(const awi_range *range)
{
    /* Left out are a zip itself, whose members are loaded separately; a count, which is read once;
     * and a counting range, which loads nothing. */
    uint64_t widest = range->kind == AWI_ZIP ? 0 : awi_size_of(range->type);
    const bool is_cut =
        range->kind == AWI_TAKE || range->kind == AWI_DROP || range->kind == AWI_FIT;
    for (uint32_t i = 0; i < (is_cut ? 1 : range->child_count); i++)
        if (range->children[i]->kind != AWI_COUNTING)
            widest = awi_max(widest, awi_widest_item(range->children[i]));
    return widest ? (uint32_t)widest : awi_size_of(range->type);
}

const awi_function *awi_keep_function(awi_call *call, awi_function function)
{
    if (!function.label)
        function.label = "anywarp";
    return keep(call, &function, sizeof function, &no_function);
}

const awi_function *awi_builtin(awi_call *call, aw_operator which)
{
    return awi_keep_function(call, (awi_function){.builtin = which});
}

const awi_function *awi_expr(awi_call *call, const char *expression)
{
    return awi_keep_function(call, (awi_function){.text = expression});
}

const awi_function *awi_bind(awi_call *call, const awi_function *function, awi_binding binding)
{
    awi_function bound = *function;
    awi_binding *const bindings = awi_host_memory(call, ++bound.binding_count * sizeof *bindings);
    if (!bindings)
        return &no_function;
    for (uint32_t i = 0; i < function->binding_count; i++)
        bindings[i] = function->bindings[i];
    bindings[function->binding_count] = binding;
    bound.bindings = bindings;
    return awi_keep_function(call, bound);
}

const awi_function *awi_bind_number(awi_call *call, const awi_function *function, const char *name,
                                    uint64_t value)
{
    return awi_bind(call, function,
                    (awi_binding){name, AWI_PART_BOUND_VALUE, awi_number(call, value)});
}

static bool picks_an_operand(const awi_function *op)
{
    return op->builtin == AW_OPERATOR_MIN || op->builtin == AW_OPERATOR_MAX;
}

bool awi_is_exact(const awi_function *op, aw_type type)
{
    return picks_an_operand(op) || !awi_has_scalar(type, awi_is_float);
}

bool awi_commutes(const awi_function *op, aw_type type)
{
    /* Of -0 and +0, or of two NaNs, min and max give the first. */
    return op->builtin && !(picks_an_operand(op) && awi_has_scalar(type, awi_is_float));
}
