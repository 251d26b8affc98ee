/* OpenCL functions that come before the loader's, to count objects and to fail on request. */
#ifndef RUNTIME_INTERPOSER_H
#define RUNTIME_INTERPOSER_H

#include <anywarp/base.h>

/* Asked before each of the library's OpenCL calls, but not the test's own. Any answer other than
 * CL_SUCCESS becomes the call's result, and the driver never sees it. It runs on one thread
 * at a time, and may be NULL. */
extern cl_int (*intercept)(const char *function);

/* The buffers that kernels have been given as arguments, and how many of those were null. */
extern size_t buffer_arguments, null_buffer_arguments;

/* The references that are held to contexts, queues, buffers, programs, kernels and events. */
size_t held_references(void);

#endif
