/* Makes this process's OpenCL devices answer queries as another would. The program that links
 * pretend.c has its own clGetDeviceInfo() and clGetPlatformInfo(), which come before the loader's.
 */
#ifndef DEVICES_PRETEND_H
#define DEVICES_PRETEND_H

#include "device/answers.h"

/* The devices report one compute unit, so that short inputs fill the device and reach every kernel.
 */
void pretend_to_be(const awi_answers *answers);

/* The loader's function, for one that is replaced here. */
typedef void (*any_function)(void);
any_function loader_function(const char *name);
#define LOADERS(function) ((__typeof__(&(function)))loader_function(#function))

#endif
