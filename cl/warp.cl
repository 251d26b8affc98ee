/* Lane operations and votes, and with AW_NAME defined, one instance of the warp collectives.
 * warp/instance.cl says how to describe an instance. */
#include "warp/instance.cl"
#include "warp/vote.cl"

#ifdef AW_NAME
#include "warp/open_instance.cl"
#include "warp/close_instance.cl"
#endif
