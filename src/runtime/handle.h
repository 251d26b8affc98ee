/* What a user holds as an aw_context: a context, and the mode in which calls through it run. */
#ifndef AWI_RUNTIME_HANDLE_H
#define AWI_RUNTIME_HANDLE_H

#include <anywarp/base.h>

/* The last two are rehearsals: the call is planned, and ends where its first step would run. */
typedef enum awi_mode { AWI_FOR_REAL, AWI_DRY_RUN, AWI_WARM_UP, AWI_MODE_COUNT } awi_mode;

typedef struct awi_context awi_context;

struct aw_context {
    awi_context *shared;
    awi_mode mode;
};

#endif
