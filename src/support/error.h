/* The calling thread's error message. */
#ifndef AWI_SUPPORT_ERROR_H
#define AWI_SUPPORT_ERROR_H

#include <anywarp/base.h>

#include <stdarg.h>

#ifdef __clang__
#define AWI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define AWI_VPRINTF(format_index) __attribute__((format(printf, format_index, 0)))
#else
#define AWI_PRINTF(format_index) \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#define AWI_VPRINTF(format_index) __attribute__((format(gnu_printf, format_index, 0)))
#endif

#define AWI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { AWI_MESSAGE_SIZE = 4096 };

/* Sets the message and returns `status`. The arguments may include aw_last_error(). */
aw_status awi_fail(aw_status status, const char *format, ...) AWI_PRINTF(2);
aw_status awi_vfail(aw_status status, const char *format, va_list arguments) AWI_VPRINTF(2);

/* Puts "`prefix`: " ahead of the message, unless `status` is AW_OK. Returns `status`. */
static inline aw_status awi_blame(aw_status status, const char *prefix)
{
    return status == AW_OK ? AW_OK : awi_fail(status, "%s: %s", prefix, aw_last_error());
}

/* This thread's message, set aside while work whose errors are not the caller's may replace it. */
typedef struct awi_saved_message {
    char chars[AWI_MESSAGE_SIZE];
} awi_saved_message;

awi_saved_message awi_save_message(void);
void awi_restore_message(const awi_saved_message *saved);

/* The refusal for what the OpenCL function `name` returned; AW_OK for CL_SUCCESS. */
aw_status awi_cl_status(cl_int code, const char *name);

aw_status awi_out_of_memory(void);

/* Copies a caller's options, which may be NULL, older or newer than `size` bytes, into `own`. */
aw_status awi_read_options(void *own, size_t size, const void *given);

/* Copies as much of `own` as fits into a caller's struct that starts with its size. */
aw_status awi_write_result(void *given, const void *own, size_t size);

#endif
