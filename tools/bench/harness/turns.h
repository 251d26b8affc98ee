/* Processes that share a device take turns on it, through a lock file. */
#ifndef BENCH_TURNS_H
#define BENCH_TURNS_H

#include <stdbool.h>
#include <sys/file.h>

/* Makes timing wait for any other process that is timing with the same lock file. */
bool take_turns_through(const char *path);

/* Keeps the others from timing until this process's next turn or its exit. Opening and closing a
 * context would disturb them. */
void hold_off_timing(void);

/* LOCK_EX to time, LOCK_SH for other use of the device, which would disturb that, and LOCK_UN. */
void take_turn(int action);

#endif
