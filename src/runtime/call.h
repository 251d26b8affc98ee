/* One public call, from taking the context's lock to giving it back.
 *
 * A call first plans: it checks arguments, takes scratch, lists steps and builds their programs.
 * Only then does it run the steps, so most errors leave the outputs untouched.
 *
 * The first error sticks to the call. After it, every function that takes the call does nothing
 * and returns something harmless, so planners need not check each step.
 */
#ifndef AWI_RUNTIME_CALL_H
#define AWI_RUNTIME_CALL_H

#include "device/tuning.h"
#include "runtime/handle.h"
#include "runtime/span.h"
#include "support/arena.h"

/* A rehearsal's status once its first step would have run. It stops planning as an error does, but
 * the call returns AW_OK. */
#define AWI_REHEARSED ((aw_status)1)

typedef struct awi_call {
    awi_context *context; /* NULL if the call was refused for its context. */
    awi_arena *arena;     /* The context's. */
    awi_mode mode;
    const char *name;
    aw_status status;
    struct awi_step *first_step, *last_step; /* Planned, and not yet run. */
    struct awi_request *requests;            /* Programs to build before those; see steps.h. */
    struct awi_operand *operands;            /* The caller's views; see expr/operand.h. */
    struct awi_region *regions;              /* Host memory on the device; see expr/staging.h. */
    struct awi_hold *holds;                  /* Buffers to release as the call closes. */
    struct awi_svm *svm;                     /* Its SVM pointers; see svm.h. */
    struct awi_touch *touches;               /* The caller's memory; see touches.h. */
    const struct awi_cause *cause;           /* Why an input is spoiled, or NULL; see spoiled.h. */
    awi_span span;                           /* If the context is timed. */
    cl_mem fault_word;     /* NULL until a kernel may fault: each buffer slows a launch. */
    uint64_t fault_origin; /* If its error is a fault, the number of the call that met it. */
    uint32_t tile_items;   /* The largest tile chosen, for the statistics. */
    bool is_planned;       /* Its planner came to the end without an error. */
    bool began;            /* A step that may write an output has been queued. */
    bool reads_host;       /* Queued work refers to host memory, so the call must wait for it. */
    bool has_piped;        /* Some of that work is in the pipe, which must be drained. */
    bool streams;          /* It has used the pipe's own queue. */
} awi_call;

/* Refuses the call `name` if its context is NULL, or was inherited through a fork. */
aw_status awi_check_context(const aw_context *context, const char *name);

/* Checks the context, and takes its lock. `name` must outlive the context, as __func__ does. */
awi_call awi_call_open(aw_context *context, const char *name);

/* The same, for a caller that has done both. */
awi_call awi_call_open_locked(aw_context *context, const char *name);

/* Runs the steps, gives back scratch and the lock, and returns the call's status; see close.c. */
aw_status awi_call_close(awi_call *call);

static inline bool awi_ok(const awi_call *call)
{
    return call->status == AW_OK;
}

/* Ends the call with an error, unless it has one. Messages read "argument: cause". */
void awi_refuse(awi_call *call, aw_status status, const char *format, ...) AWI_PRINTF(3);

/* For awi_check(). */
void awi_adopt_error(awi_call *call, aw_status status);

/* Adopts the status, and this thread's message, of a lower layer. Returns awi_ok(). */
static inline bool awi_check(awi_call *call, aw_status status)
{
    if (status != AW_OK && awi_ok(call))
        awi_adopt_error(call, status);
    return awi_ok(call);
}

/* The options that `given` points to, or zeros. They hold views, which are slow to copy, so only
 * those of another release's size are copied. */
enum { AWI_MOST_OPTION_BYTES = 32 << 10 };
#define AWI_OPTIONS(call, given)                                                              \
    awi_options_of(call, given, sizeof(struct {                                               \
                       _Static_assert(sizeof *(given) <= AWI_MOST_OPTION_BYTES, "too large"); \
                       char bytes[sizeof *(given)];                                           \
                   }))
const void *awi_options_of(awi_call *call, const void *given, size_t size);

/* Zeroed host memory that lasts until the call closes; NULL once the call has an error. */
static inline void *awi_host_memory(awi_call *call, size_t size)
{
    void *const memory = awi_ok(call) ? awi_arena_take(call->arena, size) : NULL;
    if (!memory && awi_ok(call))
        awi_adopt_error(call, awi_out_of_memory());
    return memory;
}

/* Uninitialised device memory that lasts until the call closes; NULL once it has an error. */
cl_mem awi_device_memory(awi_call *call, uint64_t bytes);

/* Device memory taken after a mark may be released early, for later steps to use. */
uint64_t awi_scratch_mark(const awi_call *call);
void awi_scratch_release(awi_call *call, uint64_t mark);

/* The device memory that the call may still take, in any number of pieces: what the context's
 * scratch limit leaves, and at most what aw_alloc() has left of the device. 0 after an error.
 * Host views count once they are staged. Memory released early serves requests of about its size at
 * once, and counts as room again after the steps that use it have been queued by awi_run(). */
uint64_t awi_scratch_room(const awi_call *call);

/* The same within a quarter of the device, whatever aw_alloc() has taken. It is for choosing among
 * methods that round differently, so that results repeat. */
uint64_t awi_steady_scratch_room(const awi_call *call);

/* These two need a context: use them once awi_ok() has held. */
const awi_facts *awi_facts_of(const awi_call *call);
awi_tile awi_choose_tile(awi_call *call, awi_family family, awi_demand demand);

#endif
