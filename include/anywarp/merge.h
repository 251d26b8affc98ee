#ifndef ANYWARP_MERGE_H
#define ANYWARP_MERGE_H
#endif
