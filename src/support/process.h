/* Which process and thread a call is made from. */
#ifndef AWI_SUPPORT_PROCESS_H
#define AWI_SUPPORT_PROCESS_H

#include <anywarp/base.h>

/* Goes before any use of OpenCL or of a context. Refuses in a process that was forked after the
 * first such use, which has the driver's state and locks but none of its threads. */
aw_status awi_check_process(void);

/* Tells threads apart. No number is used twice, and none is AWI_NO_THREAD. */
typedef uint64_t awi_thread;
enum { AWI_NO_THREAD = 0 };

awi_thread awi_this_thread(void);
bool awi_is_running(awi_thread thread);

#endif
