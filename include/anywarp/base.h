/** @file
 * Statuses, messages, and the convention for options.
 */
#ifndef ANYWARP_BASE_H
#define ANYWARP_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#if defined(_WIN32) && defined(AW_BUILDING_LIBRARY)
#define AW_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define AW_API __attribute__((visibility("default")))
#else
#define AW_API
#endif

#ifdef __cplusplus
#define AW_BEGIN_DECLS extern "C" {
#define AW_END_DECLS }
#else
#define AW_BEGIN_DECLS
#define AW_END_DECLS
#endif

AW_BEGIN_DECLS

/** One device and queue, with its compiled programs and scratch memory. See context.h. */
typedef struct aw_context aw_context;

/** What a call came to. aw_error_kind_of() says what an error leaves behind. */
typedef enum aw_status {
    AW_OK = 0,

    /* Refused: nothing was written. */
    AW_ERROR_ARGUMENT = 100, /**< A missing, invalid or contradictory argument. */
    AW_ERROR_TYPE,           /**< Item types that do not fit the call or each other. */
    AW_ERROR_SIZE,           /**< A view or buffer that is too short. */
    AW_ERROR_OVERLAP,        /**< An output that overlaps another argument. */
    AW_ERROR_LIMIT,          /**< Input past a stated limit. */
    AW_ERROR_BUILD,          /**< Source that does not compile; the message has the log. */
    AW_ERROR_UNSUPPORTED,    /**< The device, or a forked process, cannot do this. */
    AW_ERROR_NO_DEVICE,      /**< No device, or none that matches. */
    AW_ERROR_NO_MEMORY,      /**< Host or device memory ran out before any work began. */
    AW_ERROR_SETUP,          /**< An OpenCL or system call failed before any work began. */

    /* Failed: outputs are unspecified, and the context is usable. */
    AW_ERROR_DATA = 200,  /**< A bad index, offset or length was met on the device. */
    AW_ERROR_TRUNCATED,   /**< An output was too small: it holds what fits, and the full count. */
    AW_ERROR_LATE_MEMORY, /**< The driver ran out of memory after work began. */
    AW_ERROR_DRIVER,      /**< An OpenCL or MPI call failed after work began. */
    AW_ERROR_TIMEOUT, /**< aw_wait_for() gave up. The work goes on, and can be waited for again. */

    /** The queue no longer runs work. Only aw_close() is of use. */
    AW_ERROR_DEVICE_LOST = 300
} aw_status;

/** The three kinds of error. */
typedef enum aw_error_kind { AW_NO_ERROR, AW_REFUSED, AW_FAILED, AW_LOST } aw_error_kind;

/** The kind that `status` belongs to. */
AW_API aw_error_kind aw_error_kind_of(aw_status status);

/** The enumerator's name, such as "AW_ERROR_TYPE". */
AW_API const char *aw_status_name(aw_status status);

/** The message of the latest error on this thread: the call, the argument and the cause.
 * It stays valid until the thread's next error. Never NULL. */
AW_API const char *aw_last_error(void);

/** The library's version, as "major.minor.patch". */
AW_API const char *aw_version(void);

/** A true-or-false option. It is 64 bits wide so that options structs have no padding. */
typedef uint64_t aw_flag;

/** A pointer to options of `type`, from designated initialisers.
 *
 * Every options struct starts with its own size, and zero means the default in every other field.
 * A NULL pointer means all defaults. From another language, zero the struct and set `size`.
 *
 * In C the options last until the end of the block. In C++20 they last until the end of the
 * statement, unless kept in an `auto` variable, and fields must come in the struct's order.
 */
#ifndef __cplusplus
#define AW_OPTIONS(type, ...) (&(const type){.size = sizeof(type), __VA_ARGS__})

/** Two arguments: a pointer to the listed items of `type`, and their number. */
#define AW_LIST(type, ...) \
    (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#endif

AW_END_DECLS

#ifdef __cplusplus
#include <anywarp/cxx.h>
#endif

#endif
