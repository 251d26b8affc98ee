#ifndef ANYWARP_KERNEL_H
#define ANYWARP_KERNEL_H
#endif
