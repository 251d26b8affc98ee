#include "order.h"

aw_function comparator_of(const draw *d)
{
    if (d->item.members > 1)
        return aw_expr("a.v[0] < b.v[0]");
    return d->of[SET_COMPARATOR] ? aw_expr("a < b") : (aw_function){0};
}

void set_limit(job *j, size_t which, uint64_t percent)
{
    const items a = items_of(&j->drawn.item, NULL);
    j->numbers[which] = bits_of_fraction(&a, UINT64_MAX / 100 * percent + UINT64_MAX % 100);
}

static aw_view number_with(const items *a, uint64_t bits)
{
    const int64_t whole = (int64_t)((bits ^ a->sign_bit) - a->sign_bit);
    if (a->is_float)
        return a->width == 8 ? aw_f64(float_value(a, bits)) : aw_f32((float)float_value(a, bits));
    if (a->width == 8)
        return a->sign_bit ? aw_i64(whole) : aw_u64(bits);
    return a->sign_bit ? aw_i32((int32_t)whole) : aw_u32((uint32_t)bits);
}

aw_function is_below_limit(const job *j, size_t which)
{
    const items a = items_of(&j->drawn.item, NULL);
    return aw_bind(aw_expr(a.members > 1 ? "a.v[0] < limit" : "a < limit"), "limit",
                   number_with(&a, j->numbers[which]));
}

void add_numbered_values(job *j, const item_type *type, uint64_t count)
{
    const items a = add_items(j, type, count);
    const uint64_t greatest = a.is_float ? a.all_bits / 4 : a.all_bits; /* Short of the NaNs. */
    unsigned shift = 0;
    while (count >> shift > greatest)
        shift++;
    for (uint64_t i = 0; i < count; i++)
        set_item(&a, i, i >> shift, i);
}

item_type sorted_value_type(const draw *d)
{
    item_type type = d->value;
    if (d->of[SET_INDICES])
        find_item_type("u32", &type);
    return type;
}

/* A sum of hashes shows that the outputs hold the inputs' pairs. */
bool is_sorted_range(const sorted_pairs *p, uint64_t begin, uint64_t end)
{
    const uint64_t flip = p->descending ? UINT64_MAX : 0;
    uint64_t difference = 0, last_rank = 0, last_number = 0;
    bool is_in_order = true;
    for (uint64_t i = begin; i < end; i++) {
        const uint64_t rank = rank_at(&p->keys_out, i) ^ flip;
        const uint64_t number = p->values_out.members ? lead_bits(&p->values_out, i) : 0;
        is_in_order &= (rank > last_rank) | ((rank == last_rank) & (number >= last_number));
        last_rank = rank, last_number = number;
        difference += item_hash(&p->values_in, i, item_hash(&p->keys_in, i, 0)) -
                      item_hash(&p->values_out, i, item_hash(&p->keys_out, i, 0));
    }
    return is_in_order && difference == 0;
}
