/* All that warp.cl has, and with AW_NAME defined, one instance of the block collectives too. */
#include "warp/instance.cl"
#include "warp/vote.cl"
#include "block/vote.cl"

#ifdef AW_NAME
#include "warp/open_instance.cl"
#include "block/open_instance.cl"
#include "warp/close_instance.cl"
#endif
