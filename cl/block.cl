/* With AW_NAME defined, one instance of the warp and block collectives. */
#include "warp/instance.cl"

#ifdef AW_NAME
#include "warp/open_instance.cl"
#ifdef AW_OP
#include "block/scan.cl"
#endif
#include "warp/close_instance.cl"
#endif
