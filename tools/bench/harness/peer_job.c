#include "peer_job.h"

#include <string.h>

/* The peer's array starts as far into its memory as ours does. */
static uint64_t start_of(const aw_view *view)
{
    uint64_t start = 0;
    aw_view_buffer(*view, &start);
    return start;
}

static bool allocate_like(const aw_view *view, void **array)
{
    char *const memory = peer_allocate(start_of(view) + bytes_of(view));
    *array = memory ? memory + start_of(view) : NULL;
    return memory != NULL;
}

bool open_peer_call(peer_call *call, const job *j, peer_function peer)
{
    *call =
        (peer_call){.n = j->n, .parameter = j->parameter, .drawn = &j->drawn, .state = j->state};
    memcpy(call->numbers, j->numbers, sizeof call->numbers);
    for (size_t i = 0; i < j->input_count; i++)
        if (!allocate_like(&j->in[i], &call->in[i]) ||
            !peer_copy(call->in[i], j->host_in[i], bytes_of(&j->in[i])))
            return false;
    for (size_t i = 0; i < j->output_count; i++)
        if (!allocate_like(&j->out[i], &call->out[i]))
            return false;
    peer(call);
    call->scratch = peer_allocate(call->scratch_bytes);
    return call->scratch != NULL;
}

void close_peer_call(const peer_call *call, const job *j)
{
    for (size_t i = 0; i < PEER_ARRAYS; i++) {
        if (call->in[i])
            peer_free((char *)call->in[i] - start_of(&j->in[i]));
        if (call->out[i])
            peer_free((char *)call->out[i] - start_of(&j->out[i]));
    }
    peer_free(call->scratch);
}

void poison_peer_outputs(const peer_call *call, const job *j)
{
    for (size_t i = 0; i < j->output_count; i++)
        peer_fill(call->out[i], POISON, bytes_of(&j->out[i]));
}

bool fetch_peer_outputs(const peer_call *call, const job *j)
{
    bool works = true;
    for (size_t i = 0; i < j->output_count && works; i++)
        works = peer_copy(j->host_out[i], call->out[i], bytes_of(&j->out[i]));
    return works;
}
