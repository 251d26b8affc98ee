#include "sums.h"

#include <math.h>

items add_summands(job *j, const item_type *type, uint64_t count)
{
    const items a = add_items(j, type, count);
    if (!a.sign_bit) {
        fill_random(&j->random, a.scalar, a.bytes, count * a.members, ANY_BITS);
        return a;
    }
    /* These keep the sums of 2^28 items within an f16's range, and exact in an f32. */
    const uint64_t choices[] = {bits_of_whole(&a, -1), bits_of_whole(&a, 1)};
    uint64_t bits = 0;
    for (uint64_t member = 0; member < count * a.members; member++) {
        bits = member % 64 ? bits >> 1 : random_bits(&j->random);
        set_member(&a, member, choices[bits & 1]);
    }
    return a;
}

aw_function plus_of(const draw *d)
{
    if (!d->of[SET_OWN_OPERATOR])
        return AW_PLUS;
    return d->item.members == 1 ? aw_expr("a + b")
                                : aw_body("for (uint m = 0; m < sizeof a.v / sizeof a.v[0]; m++)"
                                          "    a.v[m] += b.v[m];"
                                          "return a;");
}

uint64_t whole_at(const items *a, uint64_t member)
{
    const uint64_t bits = member_bits(a, member);
    return a->is_float ? (uint64_t)(int64_t)float_value(a, bits) : bits;
}

bool holds_whole(const items *a, uint64_t member, uint64_t whole)
{
    const uint64_t bits = member_bits(a, member);
    if (!a->is_float)
        return bits == (whole & a->all_bits);
    const double exact = (double)(int64_t)whole;
    const double rounding = a->scalar == AW_F16 ? 0x1p-11 : a->scalar == AW_BF16 ? 0x1p-8 : 0;
    return fabs(float_value(a, bits) - exact) <= rounding * fabs(exact);
}

bool is_sum(const items *in, uint64_t begin, uint64_t end, const items *out, uint64_t at)
{
    bool is_right = true;
    for (size_t member = 0; member < in->members; member++) {
        uint64_t sum = 0;
        for (uint64_t i = begin; i < end; i++)
            sum += whole_at(in, i * in->members + member);
        is_right &= holds_whole(out, at * in->members + member, sum);
    }
    return is_right;
}

bool is_scan(const items *in, uint64_t begin, uint64_t end, const items *out, bool exclusive)
{
    bool is_right = true;
    for (size_t member = 0; member < in->members; member++)
        for (uint64_t i = begin, sum = 0; i < end; i++) {
            const uint64_t at = i * in->members + member, before = sum;
            sum += whole_at(in, at);
            is_right &= holds_whole(out, at, exclusive ? before : sum);
        }
    return is_right;
}
