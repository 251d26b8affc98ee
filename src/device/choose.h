/* Which device to use. */
#ifndef AWI_DEVICE_CHOOSE_H
#define AWI_DEVICE_CHOOSE_H

#include "device/answers.h"

typedef struct awi_choice {
    uint32_t index;
    const char *reason;
} awi_choice;

/* The best of `devices` that matches `selector`; see aw_device_choose(). Pure. */
aw_status awi_choose(const awi_answers *devices, uint32_t count, const char *selector,
                     awi_choice *choice);

/* The same over this machine's devices, with `ANYWARP_DEVICE` standing in for a blank selector. */
aw_status awi_find_device(const char *selector, awi_answers *answers, awi_choice *choice);

#endif
