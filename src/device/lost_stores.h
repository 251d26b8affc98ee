/* Working round a fault of Mesa's rusticl, which loses stores to structs.
 *
 * Its pass that removes dead stores does not count a struct's copy as a read. So of `s.x = 1;
 * t = s; s.x = 2;` it drops the first store, in any kind of memory, and in users' functions too. It
 * never drops a volatile store, and the driver's program binary is SPIR-V, in which all can be
 * made so. Seen in Mesa 25.0, and not in 26.1. */
#ifndef AWI_DEVICE_LOST_STORES_H
#define AWI_DEVICE_LOST_STORES_H

#include "device/facts.h"

/* Whether programs must be built again from a binary that awi_make_stores_volatile() has edited. */
bool awi_loses_stores(const awi_facts *facts);

/* False unless the binary ends in a SPIR-V module, all of whose stores could be marked. */
bool awi_make_stores_volatile(awi_text *binary);

#endif
