#ifndef ANYWARP_DENSE_H
#define ANYWARP_DENSE_H
#endif
