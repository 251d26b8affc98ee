#ifndef ANYWARP_LIST_H
#define ANYWARP_LIST_H
#endif
