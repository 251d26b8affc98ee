#ifndef ANYWARP_TOP_H
#define ANYWARP_TOP_H
#endif
