#ifndef ANYWARP_RUNS_H
#define ANYWARP_RUNS_H
#endif
