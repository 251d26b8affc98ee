/* Starts an instance, with the warp's collectives; see instance.cl. */
#if !defined(AW_TYPE)
#error "an instance needs AW_TYPE as well as AW_NAME"
#elif !defined(AW_ITEMS) && \
    (defined(AW_BEFORE) || defined(AW_KEY) || defined(AW_DIFFERENCE) || defined(AW_SAME))
#error "AW_BEFORE, AW_KEY, AW_DIFFERENCE and AW_SAME need AW_ITEMS"
#endif

#ifdef AW_CONTEXT
#define AW_CONTEXT_PARAMETER AW_CONTEXT context,
#define AW_CONTEXT_ARGUMENT context,
#else
#define AW_CONTEXT_PARAMETER
#define AW_CONTEXT_ARGUMENT
#endif

#ifndef AW_IS_TOTAL_ORDER
#define AW_IS_TOTAL_ORDER false
#endif

#include "shuffle.cl"
#ifdef AW_OP
#include "scan.cl"
#endif

#ifdef AW_ITEMS
#include "tile_storage.cl"
#ifdef AW_BEFORE
#include "merge_steps.cl"
#endif
#ifdef AW_OP
#include "batched.cl"
#endif
#define AW_TEAMED(suffix) AW_NAMED(warp_##suffix)
#define AW_TEAM_SIZE AW_LANES
#define AW_TEAM_MEMBER aw_lane()
#define AW_TEAM_SYNC aw_warp_sync
#include "team.cl"
#endif
