#ifndef DEVICES_REPLY_H
#define DEVICES_REPLY_H

#include "device/answers.h"

/* Where a query's answer goes. */
typedef struct reply_slot {
    size_t room;
    void *value;
    size_t *size;
} reply_slot;

cl_int reply(reply_slot slot, const void *answer, size_t size);

/* These answer as the recorded driver would, or give CL_INVALID_VALUE if the record does not say.
 */
cl_int reply_of_device(reply_slot slot, const awi_answers *answers, cl_device_info name);
cl_int reply_of_platform(reply_slot slot, const awi_answers *answers, cl_platform_info name);

#endif
