/* What the public constructors of views share. */
#ifndef AWI_EXPR_VIEW_H
#define AWI_EXPR_VIEW_H

#include "expr/parts.h"

/* Far beyond any memory, and small enough that no index or byte offset overflows. */
#define AWI_MAX_ITEMS (UINT64_C(1) << 52)

/* These make `view` invalid, for what is no type, or too many items. */
bool awi_admit_type(aw_view *view, const char *constructor, aw_type type);
void awi_admit_count(aw_view *view, const char *constructor, uint64_t count);

/* Starts a result with `first` as its first child. Returns that child, or NULL after an error. */
aw_part *awi_begin_view(aw_view *result, const char *constructor, const aw_view *first);

/* A parent with the type, capacity and flags of `child`. */
aw_part awi_part_like(const aw_part *child, awi_part_kind kind, uint16_t children);

/* Narrows `root`, the root of `view`, to `count` items from `start` in steps of `step`. */
void awi_narrow_view(aw_view *view, const char *constructor, aw_part *root, uint64_t start,
                     int64_t step, uint64_t count);

#endif
