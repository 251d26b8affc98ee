/* What drivers are known to get wrong, in settings that the library does not choose on them. */
#ifndef CONFORMANCE_DRIVER_FAULTS_H
#define CONFORMANCE_DRIVER_FAULTS_H

#include <anywarp/device.h>

/* Why emulated lanes are not to be tried on the device, or NULL. */
const char *lane_fault_of(const aw_device_info *device);

#endif
