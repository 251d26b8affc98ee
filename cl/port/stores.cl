/* Non-temporal stores, which bypass a CPU's caches and so save reading each line before it is
 * overwritten. They suit a scalar output that is written once, in order, and is too big to
 * cache. */
#pragma once

#include "port.cl"

#if defined(__clang__) && defined(__x86_64__)
#define AW_STREAM(address, item) __builtin_nontemporal_store(item, address)
/* Only a full fence orders these stores before later accesses. Each work-item ends with one. */
#define AW_END_STREAM() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#else
#define AW_STREAM(address, item) (*(address) = (item))
#define AW_END_STREAM() (void)0
#endif
