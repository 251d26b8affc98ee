#include "expr/range.h"

#include "runtime/steps.h"
#include "support/hash.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <string.h>

static const awi_range no_range = {
    .kind = AWI_COUNTING, .label = "", .type = AW_U32, .readable = true};
static const awi_function no_function = {.label = "", .builtin = AW_OPERATOR_PLUS};

/* Most constructors fill in a range where it is kept, since copying one is a large part of a small
 * call's planning. They start with this, and end with finished(), which lets nothing that was made
 * after an error escape. */
static awi_range *new_range(awi_call *call, awi_range_kind kind, aw_type type, uint64_t capacity)
{
    static _Thread_local awi_range discarded;
    awi_range *const kept = awi_host_memory(call, sizeof *kept);
    awi_range *const range = kept ? kept : &discarded;
    range->kind = kind;
    range->label = "scratch";
    range->type = type;
    range->capacity = capacity;
    return range;
}

static const awi_range *finished(const awi_call *call, const awi_range *range)
{
    return awi_ok(call) ? range : &no_range;
}

static awi_range *copy_of(awi_call *call, const awi_range *range)
{
    awi_range *const copy = new_range(call, range->kind, range->type, range->capacity);
    *copy = *range;
    return copy;
}

const awi_range *awi_no_range(void)
{
    return &no_range;
}

const awi_range *awi_keep_range(awi_call *call, awi_range range)
{
    if (!range.label)
        range.label = "scratch";
    return finished(call, copy_of(call, &range));
}

const awi_range *awi_scratch(awi_call *call, aw_type type, uint64_t count)
{
    cl_mem buffer = awi_device_memory(call, count * awi_size_of(type));
    awi_range *const scratch = new_range(call, AWI_MEMORY, type, count);
    scratch->readable = scratch->writable = true;
    scratch->step = awi_size_of(type);
    scratch->memory = awi_host_memory(call, sizeof(awi_memory));
    if (scratch->memory)
        scratch->memory->buffer = scratch->memory->space = buffer;
    return finished(call, scratch);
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

static awi_range *one_item(awi_call *call, awi_range_kind kind, aw_type type)
{
    awi_range *const item = new_range(call, kind, type, 1);
    item->readable = true;
    return item;
}

const awi_range *awi_value(awi_call *call, aw_type type, const void *bytes)
{
    awi_range *const value = one_item(call, AWI_VALUE, type);
    const size_t size = awi_size_of(type);
    void *const kept = awi_host_memory(call, size);
    if (kept)
        value->bytes = memcpy(kept, bytes, size);
    return finished(call, value);
}

const awi_range *awi_number(awi_call *call, uint64_t value)
{
    return awi_value(call, AW_U64, &value);
}

const awi_range *awi_identity(awi_call *call, const awi_function *op, aw_type type)
{
    if (!op->builtin || op->builtin == AW_OPERATOR_MINUS || op->builtin > AW_OPERATOR_XOR)
        return NULL;
    awi_range *const identity = one_item(call, AWI_IDENTITY, type);
    identity->function = op;
    return finished(call, identity);
}

const awi_range *awi_counting(awi_call *call, aw_type type, int64_t first, uint64_t count)
{
    awi_range *const counting = new_range(call, AWI_COUNTING, type, count);
    counting->readable = true;
    counting->start = (uint64_t)first;
    return finished(call, counting);
}

const awi_range *awi_discard(awi_call *call, aw_type type, uint64_t count)
{
    awi_range *const discard = new_range(call, AWI_DISCARD, type, count);
    discard->writable = true;
    return finished(call, discard);
}

/* A range of `kind` over `child` and, unless NULL, `second`. Its other fields are `child`'s. */
static awi_range *around(awi_call *call, awi_range_kind kind, const awi_range *child,
                         const awi_range *second)
{
    awi_range *const parent = new_range(call, kind, child->type, child->capacity);
    parent->label = child->label;
    parent->readable = child->readable;
    parent->writable = child->writable;
    parent->dynamic = child->dynamic;
    parent->child_count = second ? 2 : 1;
    parent->children[0] = child;
    parent->children[1] = second;
    return parent;
}

/* A window with no AWI_WINDOW node, which would stop packet loads: a zip passes it to its members,
 * and a window on the first items only shortens the range. */
static const awi_range *pass_window_on(awi_call *call, const awi_range *range, uint64_t start,
                                       int64_t step, uint64_t count)
{
    awi_range *const window = copy_of(call, range);
    for (uint32_t i = 0; range->kind == AWI_ZIP && i < range->child_count; i++)
        window->children[i] = awi_window(call, range->children[i], start, step, count);
    window->capacity = count;
    return finished(call, window);
}

const awi_range *awi_window(awi_call *call, const awi_range *range, uint64_t start, int64_t step,
                            uint64_t count)
{
    if (!range->dynamic && step && (range->kind == AWI_ZIP || (start == 0 && step == 1)))
        return pass_window_on(call, range, start, step, count);
    const bool folds = range->kind == AWI_MEMORY && step;
    awi_range *const window = folds ? copy_of(call, range) : around(call, AWI_WINDOW, range, NULL);
    window->start = folds ? range->start + start * (uint64_t)range->step : start;
    window->step = folds ? range->step * step : step;
    window->capacity = count;
    window->writable &= step != 0;
    return finished(call, window);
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
        return finished(call, around(call, AWI_REVERSE, range, NULL));
    return awi_window(call, range, awi_max(range->capacity, 1) - 1, -1, range->capacity);
}

const awi_range *awi_shuffled(awi_call *call, const awi_range *range, uint64_t seed)
{
    awi_range *const shuffled = around(call, AWI_SHUFFLE, range, NULL);
    shuffled->start = seed;
    return finished(call, shuffled);
}

static const awi_range *cut(awi_call *call, awi_range_kind kind, const awi_range *range,
                            const awi_range *by)
{
    awi_range *const shorter = around(call, kind, range, by);
    shorter->dynamic = true;
    if (kind == AWI_FIT)
        shorter->capacity = awi_min(range->capacity, by->capacity);
    return finished(call, shorter);
}

const awi_range *awi_take(awi_call *call, const awi_range *range, const awi_range *count)
{
    return cut(call, AWI_TAKE, range, count);
}

const awi_range *awi_take_trusted(awi_call *call, const awi_range *range, const awi_range *count)
{
    awi_range *const shorter = around(call, AWI_TAKE, range, count);
    shorter->dynamic = shorter->is_trusted = true;
    return finished(call, shorter);
}

const awi_range *awi_drop(awi_call *call, const awi_range *range, const awi_range *count)
{
    return cut(call, AWI_DROP, range, count);
}

const awi_range *awi_length(awi_call *call, const awi_range *range)
{
    if (!range->dynamic)
        return awi_number(call, range->capacity);
    awi_range *const length = one_item(call, AWI_LENGTH, AW_U64);
    length->child_count = 1;
    length->children[0] = range;
    return finished(call, length);
}

const awi_range *awi_as_long_as(awi_call *call, const awi_range *range, const awi_range *model)
{
    range = awi_slice(call, range, 0, awi_min(range->capacity, model->capacity));
    return model->dynamic ? awi_take(call, range, awi_length(call, model)) : range;
}

const awi_range *awi_gather(awi_call *call, const awi_range *source, const awi_range *indices)
{
    awi_range *const gather = around(call, AWI_GATHER, source, indices);
    gather->capacity = indices->capacity;
    gather->dynamic = indices->dynamic;
    return finished(call, gather);
}

const awi_range *awi_field(awi_call *call, const awi_range *range, const char *member)
{
    if (!awi_ok(call))
        return &no_range;
    const bool folds = range->kind == AWI_MEMORY;
    size_t offset = 0;
    awi_range *const field = folds ? copy_of(call, range) : around(call, AWI_FIELD, range, NULL);
    field->type = awi_find_member(range->type, member, &offset);
    field->start += offset;
    field->member = member;
    field->writable &= folds;
    return finished(call, field);
}

const awi_range *awi_map_output(awi_call *call, aw_type type, const awi_function *function,
                                const awi_range *out)
{
    awi_range *const mapped = around(call, AWI_MAP_OUTPUT, out, NULL);
    mapped->type = type;
    mapped->readable = false;
    mapped->function = function;
    return finished(call, mapped);
}

const awi_range *awi_sink(awi_call *call, aw_type type, const awi_function *function,
                          uint64_t count)
{
    awi_range *const sink = new_range(call, AWI_SINK, type, count);
    sink->label = function->label;
    sink->writable = true;
    sink->function = function;
    return finished(call, sink);
}

static awi_range *joined(awi_call *call, awi_range_kind kind, const awi_range *const *ranges,
                         uint32_t count)
{
    awi_range *const parent = around(call, kind, ranges[0], NULL);
    parent->child_count = count;
    for (uint32_t i = 0; i < count; i++) {
        parent->children[i] = ranges[i];
        parent->capacity = awi_min(parent->capacity, ranges[i]->capacity);
        parent->readable &= ranges[i]->readable;
        parent->writable &= ranges[i]->writable;
        parent->dynamic |= ranges[i]->dynamic;
    }
    return parent;
}

const awi_range *awi_map(awi_call *call, aw_type type, const awi_function *function,
                         const awi_range *const *inputs, uint32_t count)
{
    awi_range *const map = joined(call, AWI_MAP, inputs, count);
    map->type = type;
    map->writable = false;
    map->function = function;
    return finished(call, map);
}

aw_type awi_zip_type(awi_call *call, const aw_type *members, uint32_t count)
{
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
        zip->members[i] =
            (aw_member){awi_zip_member_names[i], members[i], offset, awi_size_of(members[i]), 0};
        end = offset + zip->members[i].size;
        hash = awi_hash_number(hash, awi_hash_type(members[i]));
    }
    static const char prefix[] = "aw_zip_";
    char *digit = (char *)memcpy(zip->name, prefix, sizeof prefix) + strlen(prefix);
    for (; hash; hash /= 16)
        *digit++ = "0123456789abcdef"[hash % 16];
    zip->layout = (aw_layout){zip->name, end, zip->members, count};
    zip->layout.size = awi_round_up(end, awi_alignment_of(aw_struct(&zip->layout)));
    return aw_struct(&zip->layout);
}

const awi_range *awi_zip(awi_call *call, const awi_range *const *ranges, uint32_t count)
{
    aw_type members[AW_MAX_INPUTS];
    for (uint32_t i = 0; i < count; i++)
        members[i] = ranges[i]->type;
    awi_range *const zip = joined(call, AWI_ZIP, ranges, count);
    zip->type = awi_zip_type(call, members, count);
    return finished(call, zip);
}

const awi_range *awi_of_one_length(awi_call *call, const awi_range *range)
{
    if (!range->dynamic)
        return range;
    awi_range *const checked = copy_of(call, range);
    checked->has_one_length = true;
    return finished(call, checked);
}

const awi_range *awi_convert(awi_call *call, const awi_range *range, aw_type type)
{
    if (awi_same_type(range->type, type))
        return range;
    if (!awi_converts(range->type, type))
        awi_refuse(call, AW_ERROR_TYPE, "%s: its items are %s, which do not convert to %s",
                   range->label, awi_name_of(range->type).chars, awi_name_of(type).chars);
    awi_range *const converted = around(call, AWI_CONVERT, range, NULL);
    converted->type = type;
    return finished(call, converted);
}

const awi_range *awi_reinterpret(awi_call *call, const awi_range *range, aw_type type)
{
    awi_range *const bytes = around(call, AWI_REINTERPRET, range, NULL);
    bytes->type = type;
    return finished(call, bytes);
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

bool awi_searches(const awi_range *range)
{
    bool searches = range && range->function && range->function->searches;
    for (uint32_t i = 0; range && i < range->child_count; i++)
        searches |= awi_searches(range->children[i]);
    return searches;
}

const char *awi_keep_text(awi_call *call, awi_text *text)
{
    if (text->failed)
        awi_check(call, awi_out_of_memory());
    char *const kept = awi_host_memory(call, text->length + 1);
    if (kept)
        memcpy(kept, awi_chars(text), text->length);
    awi_text_free(text);
    return kept ? kept : "";
}

const awi_function *awi_keep_function(awi_call *call, awi_function function)
{
    awi_function *const kept = awi_host_memory(call, sizeof *kept);
    if (!kept)
        return &no_function;
    *kept = function;
    if (!function.label)
        kept->label = "anywarp";
    return kept;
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
    return op->is_order_free || picks_an_operand(op) || !awi_has_scalar(type, awi_is_float);
}

bool awi_commutes(const awi_function *op, aw_type type)
{
    /* Of -0 and +0, or of two NaNs, min and max give the first. */
    return op->is_order_free ||
           (op->builtin && !(picks_an_operand(op) && awi_has_scalar(type, awi_is_float)));
}
