/* Adds the work-group's collectives to an instance; see warp/instance.cl. */

/* One item a warp, for reductions, scans and neighbours. */
typedef struct {
    AW_TYPE totals[AW_WARPS];
} AW_NAMED(block_storage);

#ifdef AW_OP
#include "scan.cl"
#endif

#ifdef AW_ITEMS
#define AW_TEAMED(suffix) AW_NAMED(block_##suffix)
#define AW_TEAM_SIZE AW_GROUP_SIZE
#define AW_TEAM_MEMBER aw_local_id()
#define AW_TEAM_SYNC aw_group_sync
#include <anywarp/warp/team.cl>
#include "neighbours.cl"
#include "run_length.cl"
#ifdef AW_OP
#include "tile_scan.cl"
#endif
#ifdef AW_KEY
#include "keys.cl"
#include "histogram.cl"
#include "radix.cl"
#endif
#endif
