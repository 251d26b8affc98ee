/* What the host knows of the numbers in a range, without reading the device. */
#ifndef AWI_EXPR_KNOWN_H
#define AWI_EXPR_KNOWN_H

#include "expr/range.h"

/* A double cannot hold every integer, so those keep their bits too, extended to 64. */
typedef struct awi_known {
    double real;
    bool is_integer;
    uint64_t bits;
} awi_known;

/* Test numbers for scalar `index` of `range`: if they all fit a type, so does anything it can hold.
 * For a value, that is the number itself. Otherwise they are the finite extremes of its type, and
 * for a float, a fraction too. */
typedef struct awi_witnesses {
    uint32_t count;
    awi_known list[3];
} awi_witnesses;

awi_witnesses awi_witnesses_of(const awi_range *range, uint32_t index);

/* No finite number of `range` is further from zero than this, once rounded to a double. */
double awi_reach(const awi_range *range);

/* Item i is `first` + i * `step`, and none is above INT64_MAX. `step` is 0 unless the range is
 * known to be such a rising sequence of integers. */
typedef struct awi_progression {
    uint64_t first, step;
} awi_progression;

awi_progression awi_progression_of(const awi_range *range);

/* The device address of the first item of memory, modulo the alignment of any buffer. */
uint64_t awi_address_of(const awi_range *memory);

/* A number such that packets of `range` are aligned in all its memory, if their length divides it.
 */
uint64_t awi_misplacement_of(const awi_range *range);

/* The widest word, of up to 16 bytes, that a packet of `packet` such items is made of. */
enum { AWI_WIDEST_WORD = 16 };
uint32_t awi_packet_word(aw_type type, uint32_t packet);

/* Whether packets from item `first` on are aligned for those words, in all the contiguous memory
 * that `range` is made of item for item. */
bool awi_aligns_packets(const awi_range *range, uint64_t first, uint32_t packet);

/* The first item from which they are; 0 if there is none. */
uint32_t awi_first_aligned(const awi_range *range, uint32_t packet);

#endif
