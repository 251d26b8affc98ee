/* Moving text between the caller's views and scratch memory.
 *
 * The steps in this directory work on plain scratch buffers, whose lengths the host knows. So one
 * program serves every kind of view, and outputs may overlap inputs.
 */
#ifndef AWI_TEXT_BYTES_H
#define AWI_TEXT_BYTES_H

#include "expr/operand.h"
#include "expr/program.h"
#include "runtime/rehearsal.h"

#include <anywarp/text.h>

/* An operand of bytes. An input past `limit` is refused. */
const awi_range *awi_text_input(awi_call *call, const char *label, const aw_view *view,
                                uint64_t limit);
const awi_range *awi_text_output(awi_call *call, const char *label, const aw_view *view);

/* Takes options that have no fields. */
void awi_text_options(awi_call *call, const aw_text_options *options);

/* awi_fit() for a call that reads all of `in`, and then writes as many items to `out` with
 * awi_plan_result(). The two may overlap in any way. */
const awi_range *awi_text_fit(awi_call *call, const awi_range *in, const awi_range *out);

/* Waits for scratch to reach `host`, and returns awi_ok(). A rehearsal goes on without waiting, so
 * `host` must start as a guess that leads to all the later stages. */
bool awi_learn(awi_call *call, const awi_range *scratch, void *host);

/* The length of `range`. Waits if that is on the device. */
uint64_t awi_read_length(awi_call *call, const awi_range *range);

/* Scratch bytes, padded as cl/device/text/packet.cl needs. */
const awi_range *awi_text_scratch(awi_call *call, uint64_t length);

/* A copy of `in` in such scratch. Waits if its length is on the device. */
const awi_range *awi_plan_text_stash(awi_call *call, const awi_range *in);

/* The kernel argument for the length of scratch. */
awi_argument awi_arg_length(const awi_range *scratch);

#endif
