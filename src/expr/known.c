#include "expr/known.h"

#include "support/numbers.h"

#include <float.h>
#include <math.h>
#include <string.h>

static double f16_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static awi_known read_number(aw_type scalar, const char *bytes)
{
    union {
        uint64_t bits;
        float f32;
        double f64;
    } read = {0};
    const uint32_t size = awi_size_of(scalar);
    memcpy(&read, bytes, size);
    if (scalar == AW_BF16)
        read.bits <<= 16;
    if (awi_is_float(scalar))
        return (awi_known){scalar == AW_F64   ? read.f64
                           : scalar == AW_F16 ? f16_value((uint16_t)read.bits)
                                              : read.f32};
    if (awi_scalar_of(scalar)->kind != AWI_SIGNED || read.bits <= awi_largest(scalar))
        return (awi_known){(double)read.bits, true, read.bits};
    read.bits |= ~awi_largest(scalar);
    return (awi_known){(double)(int64_t)read.bits, true, read.bits};
}

/* Scalar `index` of the item at `bytes`. */
static awi_known number_at(aw_type type, const char *bytes, uint32_t index)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (!layout) {
        const aw_type scalar = awi_scalar_at(type, index, NULL);
        return read_number(scalar, bytes + (size_t)index * awi_size_of(scalar));
    }
    for (const aw_member *member = layout->members;; member++) {
        const uint32_t each = awi_scalar_count(member->type), size = awi_size_of(member->type);
        if (index / each < member->size / size)
            return number_at(member->type, bytes + member->offset + (size_t)(index / each) * size,
                             index % each);
        index -= each * (uint32_t)(member->size / size);
    }
}

awi_witnesses awi_witnesses_of(const awi_range *range, uint32_t index)
{
    if (range->kind == AWI_VALUE && range->bytes)
        return (awi_witnesses){1, {number_at(range->type, range->bytes, index)}};
    const aw_type scalar = awi_scalar_at(range->type, index, NULL);
    if (awi_is_float(scalar)) {
        const double largest = scalar == AW_F16    ? 0x1.ffcp15
                               : scalar == AW_BF16 ? 0x1.fep127
                               : scalar == AW_F32  ? FLT_MAX
                                                   : DBL_MAX;
        return (awi_witnesses){3, {{-largest}, {largest}, {0.5}}};
    }
    const uint64_t highest = scalar == AW_BOOL ? 1 : awi_largest(scalar);
    const uint64_t lowest = awi_scalar_of(scalar)->kind == AWI_SIGNED ? ~highest : 0;
    return (awi_witnesses){
        2, {{(double)(int64_t)lowest, true, lowest}, {(double)highest, true, highest}}};
}

double awi_reach(const awi_range *range)
{
    double reach = 0;
    for (uint32_t i = 0; i < awi_scalar_count(range->type); i++) {
        const awi_witnesses known = awi_witnesses_of(range, i);
        for (uint32_t k = 0; k < known.count; k++)
            reach = fmax(reach, fabs(known.list[k].real));
    }
    return reach;
}

awi_progression awi_progression_of(const awi_range *range)
{
    const awi_progression unknown = {0};
    if (range->kind == AWI_TAKE || range->kind == AWI_FIT)
        return awi_progression_of(range->children[0]);
    if (range->kind == AWI_WINDOW && range->step > 0 && range->capacity > 1) {
        const awi_progression whole = awi_progression_of(range->children[0]);
        return (awi_progression){whole.first + range->start * whole.step,
                                 whole.step * (uint64_t)range->step};
    }
    if (range->kind != AWI_COUNTING || !awi_is_integer(range->type))
        return unknown;
    const uint64_t largest = awi_min(awi_largest(range->type), INT64_MAX);
    const bool wraps = range->start > largest || range->capacity > largest - range->start + 1;
    return wraps ? unknown : (awi_progression){range->start, 1};
}

uint64_t awi_address_of(const awi_range *memory)
{
    return memory->memory->misalignment + (uint64_t)memory->memory->shift + memory->start;
}

uint64_t awi_misplacement_of(const awi_range *range)
{
    uint64_t bits = awi_is_contiguous(range) ? awi_address_of(range) / awi_size_of(range->type) : 0;
    for (uint32_t i = 0; i < range->child_count; i++)
        bits |= awi_misplacement_of(range->children[i]);
    return bits;
}

uint32_t awi_packet_word(aw_type type, uint32_t packet)
{
    const uint32_t multiples = packet * awi_size_of(type) | AWI_WIDEST_WORD;
    return multiples & -multiples;
}

bool awi_aligns_packets(const awi_range *range, uint64_t first, uint32_t packet)
{
    if (awi_is_contiguous(range))
        return ((awi_address_of(range) + first * (uint64_t)range->step) &
                (awi_packet_word(range->type, packet) - 1)) == 0;
    if (range->kind == AWI_TAKE || range->kind == AWI_FIT)
        return awi_aligns_packets(range->children[0], first, packet);
    for (uint32_t i = 0; awi_goes_item_for_item(range) && i < range->child_count; i++)
        if (!awi_aligns_packets(range->children[i], first, packet))
            return false;
    return true;
}

uint32_t awi_first_aligned(const awi_range *range, uint32_t packet)
{
    for (uint32_t first = 0; first < awi_min(packet, AWI_WIDEST_WORD); first++)
        if (awi_aligns_packets(range, first, packet))
            return first;
    return 0;
}
