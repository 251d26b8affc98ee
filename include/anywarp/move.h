#ifndef ANYWARP_MOVE_H
#define ANYWARP_MOVE_H
#endif
