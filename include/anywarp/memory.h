/** @file
 * Device memory, without touching OpenCL.
 */
#ifndef ANYWARP_MEMORY_H
#define ANYWARP_MEMORY_H

#include <anywarp/view.h>

AW_BEGIN_DECLS

/** Allocates `count` uninitialised items on the device. On error `*view` is invalid. */
AW_API aw_status aw_alloc(aw_context *context, aw_type type, uint64_t count, aw_view *view);

/** Frees what aw_alloc() gave, given that view or a part of it. Queued work may still be using it.
 * Later calls that are given the memory, this one included, are refused. */
AW_API aw_status aw_free(aw_context *context, aw_view view);

/** Writes the items of `in` to the start of `out`, converting numbers as C does.
 *
 * With computed views this also fills, gathers, scatters, reverses and maps.
 * `out` may be exactly a view that `in` reads item by item.
 */
AW_API aw_status aw_copy(aw_context *context, aw_view in, aw_view out);

AW_END_DECLS

#endif
