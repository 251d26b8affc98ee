#ifndef ANYWARP_RANDOM_H
#define ANYWARP_RANDOM_H
#endif
