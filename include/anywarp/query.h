#ifndef ANYWARP_QUERY_H
#define ANYWARP_QUERY_H
#endif
