#ifndef ANYWARP_HASH_H
#define ANYWARP_HASH_H
#endif
