#ifndef ANYWARP_TEXT_H
#define ANYWARP_TEXT_H
#endif
