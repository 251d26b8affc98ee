#ifndef ANYWARP_SPARSE_H
#define ANYWARP_SPARSE_H
#endif
