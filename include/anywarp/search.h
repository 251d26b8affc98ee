#ifndef ANYWARP_SEARCH_H
#define ANYWARP_SEARCH_H
#endif
