/* How often a context has been given each public call, so that a message can say which it means. */
#ifndef AWI_RUNTIME_TALLY_H
#define AWI_RUNTIME_TALLY_H

#include <stddef.h>
#include <stdint.h>

/* A prime, and more than twice the number of public calls. */
enum { AWI_TALLY_SLOTS = 251 };

typedef struct awi_tally {
    struct {
        const char *name;
        uint64_t calls;
    } slots[AWI_TALLY_SLOTS];
} awi_tally;

/* The count for the call `name`, whose address stands for its text. */
static inline uint64_t *awi_tally_of(awi_tally *tally, const char *name)
{
    size_t slot = (uintptr_t)name % AWI_TALLY_SLOTS;
    while (tally->slots[slot].name && tally->slots[slot].name != name)
        slot = (slot + 1) % AWI_TALLY_SLOTS;
    tally->slots[slot].name = name;
    return &tally->slots[slot].calls;
}

#endif
