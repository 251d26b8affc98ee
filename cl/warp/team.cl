/* The collectives that are the same for a warp and a work-group. A template over a team:
 *
 *   AW_TEAMED(suffix)  the name of one of its functions
 *   AW_TEAM_SIZE       its work-items
 *   AW_TEAM_MEMBER     this one's place among them
 *   AW_TEAM_SYNC()     orders their accesses to local memory
 */
#include "exchange.cl"
#ifdef AW_BEFORE
#include "merge_sort.cl"
#include "top.cl"
#endif

#undef AW_TEAMED
#undef AW_TEAM_SIZE
#undef AW_TEAM_MEMBER
#undef AW_TEAM_SYNC
