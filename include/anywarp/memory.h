/** @file
 * Device memory and pinned host memory, without touching OpenCL.
 */
#ifndef ANYWARP_MEMORY_H
#define ANYWARP_MEMORY_H

#include <anywarp/view.h>

AW_BEGIN_DECLS

/** Allocates `count` uninitialised items on the device. On error `*view` is invalid.
 * Every context on the same `cl_context` accepts the view, until it is freed or `context` closes.
 * It waits for the device if queued work still holds more than 64 MiB that was freed. */
AW_API aw_status aw_alloc(aw_context *context, aw_type type, uint64_t count, aw_view *view);

/** Frees what this context's aw_alloc() gave, given that view or a part of it. Work that any
 * context has queued may still be using it. Later calls that are given the memory, this one
 * included, are refused. */
AW_API aw_status aw_free(aw_context *context, aw_view view);

/** Writes the items of `in` to the start of `out`, converting numbers as C does.
 *
 * With computed views this also fills, gathers, scatters, reverses and maps.
 * `out` may be exactly a view that `in` reads item by item.
 */
AW_API aw_status aw_copy(aw_context *context, aw_view in, aw_view out);

/** @name Transfers that do not wait
 * @{ */

/** Allocates pinned host memory, which is aligned for any type. The device reads and writes it
 * directly, so it is the fastest to copy. This is slow and waits for queued work, so keep what it
 * gives. On error `*memory` is NULL. */
AW_API aw_status aw_alloc_host(aw_context *context, uint64_t bytes, void **memory);

/** Frees what this context's aw_alloc_host() gave, as aw_close() does. Copies that this context has
 * queued may still be using it; those of any other must have ended. NULL is allowed. */
AW_API aw_status aw_free_host(aw_context *context, void *memory);

/** Queues a copy of the bytes of `in` to the start of `out`, and does not wait for it.
 *
 * One is host memory and the other the device's; both are contiguous, and of one type. The host
 * memory is in use until a wait, or an event from aw_record_event(), shows that the copy has ended.
 * If it is not pinned, a driver may wait after all. */
AW_API aw_status aw_start_copy(aw_context *context, aw_view in, aw_view out);

/** @}
 * @name Scratch memory
 * Calls take temporary device memory, copies of host views included, from a pool that the context
 * keeps for later calls. Memory that leaves the pool is freed once queued work is done with it.
 * @{ */

/** Keeps the pool within `bytes` from now on; 0 lifts the limit. A call that would need more works
 * in pieces where its header says so, and is otherwise refused with AW_ERROR_NO_MEMORY. */
AW_API aw_status aw_limit_scratch(aw_context *context, uint64_t bytes);

/** Empties the pool, and frees the pinned memory and threads that host views pass through. */
AW_API aw_status aw_trim_scratch(aw_context *context);

/** @} */

AW_END_DECLS

#endif
