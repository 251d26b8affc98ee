/* The parts of awi_call_close() from which a wait makes its own ending. */
#ifndef AWI_RUNTIME_CLOSE_H
#define AWI_RUNTIME_CLOSE_H

#include "runtime/call.h"

/* Logs the call's error, if it has one, and lists it for aw_wait() to report. `is_returned` says
 * that the call returns it too. */
void awi_note_error(const awi_call *call, bool is_returned);

/* Gives back scratch and the lock, and runs and records nothing. */
void awi_call_abandon(awi_call *call);

#endif
