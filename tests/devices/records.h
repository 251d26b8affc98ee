/* What drivers answer, for devices that the tests do not have. */
#ifndef DEVICES_RECORDS_H
#define DEVICES_RECORDS_H

#include "device/answers.h"

typedef struct device_record {
    const char *key;
    uint32_t true_width; /* Of its native lanes, whatever the driver says; 0 if kernels choose. */
    awi_answers answers;
} device_record;

/* NULL if there is none. */
const device_record *find_record(const char *key);

/* Record number `index`, or NULL past the last. */
const device_record *record_at(size_t index);

#endif
