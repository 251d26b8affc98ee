/* Lane operations, and with AW_NAME defined, one instance of the warp collectives. */
#include "warp/instance.cl"

#ifdef AW_NAME
#include "warp/open_instance.cl"
#include "warp/close_instance.cl"
#endif
