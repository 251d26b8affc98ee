/* A fake driver: it replaces the compiler and launches in the program that links fake_driver.c.
 * Memory and queues stay the real device's. Kernels do nothing, except that the library's probe
 * passes or fails as it would on the recorded device. */
#ifndef DEVICES_FAKE_DRIVER_H
#define DEVICES_FAKE_DRIVER_H

#include "records.h"

typedef void program_listener(const char *options, const char *source);

/* `listener`, unless NULL, hears of each program that is built. */
void stand_in_for(const device_record *record, program_listener *listener);

/* The binary of every program but a probe, as text; NULL for none. While it is set, the disk cache
 * must be off. If a program is built from a binary, the listener hears that text in place of a
 * source. */
extern const char *fake_binary;

/* The largest work-groups that kernels launch in, as they are built at first and with fewer
 * registers. While those two are 0, programs list no kernels. */
typedef struct fake_group_limits {
    size_t unrolled, rolled;
    size_t typical; /* What the driver says of cl/port/typical.cl, unless 0. */
} fake_group_limits;
extern fake_group_limits fake_limits;

#endif
