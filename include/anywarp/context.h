/** @file
 * Contexts: opening a device, waiting for it, and sharing it with your own OpenCL code.
 *
 * A context's calls take effect in the order they were made, on an out-of-order queue too.
 * Calls return once their work is queued, unless they are given host views. Any thread may use a
 * context; its calls take turns. A child process that was forked after the first use of a device
 * cannot use any: its calls are refused with AW_ERROR_UNSUPPORTED.
 *
 * Contexts on queues of one `cl_context` accept each other's memory, and share the programs that
 * they build. Their calls are ordered only by events, and each reports only its own errors.
 */
#ifndef ANYWARP_CONTEXT_H
#define ANYWARP_CONTEXT_H

#include <anywarp/device.h>

AW_BEGIN_DECLS

/** What a log line is about, from the rarest to the most frequent. */
typedef enum aw_log_level {
    AW_LOG_ERROR = 1, /**< A call's error, with the text of aw_last_error(). */
    AW_LOG_WARNING,   /**< Something that costs only time, such as a cache that cannot be used. */
    AW_LOG_NOTE,      /**< The device that was opened, and each program built. */
    AW_LOG_CALL       /**< Each call that queued work. */
} aw_log_level;

/** Runs on the thread of the call that it reports, which holds the context: it must not use it. */
typedef void aw_log_function(void *data, aw_log_level level, const char *message);

/** Where a field is zero, the environment variable beside it applies, and then the default. */
typedef struct aw_open_options {
    uint64_t size;
    const char *device;     /**< See aw_device_choose(). `ANYWARP_DEVICE` */
    cl_command_queue queue; /**< Your own queue, which is retained, in place of `device`. */
    const char *kernel_dir; /**< Where the `.cl` files are. `ANYWARP_KERNEL_DIR` */
    const char *cache_dir;  /**< Where binaries are kept, or "off". `ANYWARP_CACHE_DIR` */
    uint64_t cache_limit;   /**< The most bytes to keep there; 256 MiB by default. */
    uint64_t scratch_limit; /**< In bytes; see aw_limit_scratch(). */

    aw_log_function *log; /**< The library prints nothing, but tells this what it does. */
    void *log_data;
    const char *dump_dir; /**< Where to write each program's source. `ANYWARP_DUMP_DIR` */
    aw_flag timed;        /**< Allows aw_device_time(). Your own queue must have profiling on. */

    /* Overrides, for tests and faulty drivers. One that the device cannot run is refused. */
    aw_backend backend;      /**< `ANYWARP_BACKEND` */
    aw_path path;            /**< `ANYWARP_PATH` */
    uint32_t lane_width;     /**< `ANYWARP_WIDTH` */
    uint32_t max_group_size; /**< `ANYWARP_MAX_GROUP_SIZE` */
    /** Use the tile shapes and local-memory limit of this architecture, such as "sm_89" or
     * "gfx1100", and no tuning file. `ANYWARP_SHAPES_OF` */
    const char *shapes_of;
} aw_open_options;

#define AW_OPEN(...) AW_OPTIONS(aw_open_options, __VA_ARGS__)

/** Opens a device. On error `*context` is NULL. */
AW_API aw_status aw_open(aw_context **context, const aw_open_options *options);

/** Frees the context and the memory that it gave, whose views other contexts then refuse. It first
 * waits for queued work, unless the latest wait timed out. NULL is allowed. */
AW_API void aw_close(aw_context *context);

/** Waits for queued work. Returns the earliest error of any call or kernel that no wait has
 * reported, so a chain of calls needs only this one check. Until then, a call that would write host
 * memory from a refused call's outputs is refused too.
 *
 * Later errors that calls have returned are dropped; each of the others is kept for a later wait.
 * A thread gets its own errors first. Another thread's it may get too, but never takes away. */
AW_API aw_status aw_wait(aw_context *context);

/** As aw_wait(), but gives up with AW_ERROR_TIMEOUT after `seconds`; 0 only asks.
 * OpenCL cannot cancel work, so it goes on, and its errors stay for a later wait. */
AW_API aw_status aw_wait_for(aw_context *context, double seconds);

/** @name Rehearsing a call
 * Each gives a stand-in to pass in place of the context: `aw_sort(aw_warm_up(aw), x, x, NULL)`.
 * The call then checks its arguments and builds its programs, but reads and writes no items, and
 * sets `call_scratch_bytes` in aw_statistics. aw_wait() does not repeat its errors. Where a call
 * would wait for a length, it takes the longest; one that streams is rehearsed up to its first
 * piece.
 *
 * A stand-in lasts as long as its context, and needs no closing. Allocating, freeing, limiting and
 * waiting through one act on the context.
 * @{ */

/** Calls allocate no device memory. */
AW_API aw_context *aw_dry_run(aw_context *context);

/** Calls also leave their scratch memory in the pool. PoCL compiles part of a kernel at its first
 * launch: this does that too, except for your own kernels, or if you force a path or width. */
AW_API aw_context *aw_warm_up(aw_context *context);

/** @} */

/** Makes all later calls wait for `event`, which belongs to the same OpenCL context. */
AW_API aw_status aw_after_event(aw_context *context, cl_event event);

/** Gives an event that completes when all calls so far have. Release it with clReleaseEvent(). */
AW_API aw_status aw_record_event(aw_context *context, cl_event *event);

/** The OpenCL objects behind a context. They are not retained. */
AW_API cl_context aw_cl_context(const aw_context *context);
AW_API cl_device_id aw_cl_device(const aw_context *context);
AW_API cl_command_queue aw_cl_queue(const aw_context *context);

/** Describes the context's device as it is being used: after probes and overrides. */
AW_API aw_status aw_describe(const aw_context *context, aw_device_info *info);

/** The directory that kernels are read from, or NULL for the copy built into the library. */
AW_API const char *aw_kernel_dir(const aw_context *context);

/** The directory that binaries are cached in, or NULL if anywarp caches none. */
AW_API const char *aw_cache_dir(const aw_context *context);

/** Counters since aw_open(). Set `size` before passing one in. */
typedef struct aw_statistics {
    uint64_t size;
    uint64_t programs_compiled; /**< From source. */
    uint64_t programs_loaded;   /**< From the disk cache. */
    uint64_t kernels_created;
    uint64_t launches;
    uint64_t scratch_allocations;
    uint64_t scratch_bytes;      /**< Held now. */
    uint64_t call_scratch_bytes; /**< Needed by the latest call; a limit 1% higher will do. */
    uint64_t tile_items;         /**< The largest tile of the latest call. */
    uint64_t streamed_bytes;     /**< To and from host views that went in pieces. */
} aw_statistics;

AW_API aw_status aw_get_statistics(aw_context *context, aw_statistics *statistics);

/** Waits for the latest call that queued work, and gives the device's time from the start of that
 * work to its end; 0 if there was none. The context must have been opened with `timed`. */
AW_API aw_status aw_device_time(aw_context *context, double *seconds);

AW_END_DECLS

#endif
