#include "job.h"

#include "draw_text.h"
#include "testbed.h"
#include "turns.h"

#include <stdio.h>
#include <stdlib.h>

void *must_allocate(uint64_t count, size_t size)
{
    void *const memory = calloc(count + sizeof(uint64_t), size);
    if (!memory) {
        fputs("anywarp-bench: out of host memory; try a smaller --items\n", stderr);
        exit(EXIT_USAGE);
    }
    return memory;
}

size_t bytes_of(const aw_view *view)
{
    return aw_view_capacity(*view) * aw_type_size(aw_view_type(*view));
}

static void allocate(job *j, aw_type type, uint64_t count, aw_view *view)
{
    take_turn(LOCK_SH);
    const uint64_t offset = j->drawn.of[SET_OFFSET];
    const aw_status status = aw_alloc(j->aw, type, offset + count, view);
    /* To go on would fill as much host memory, for nothing. */
    if (status == AW_ERROR_LIMIT)
        quit(&tool, EXIT_USAGE, "%s", aw_last_error());
    if (status == AW_OK)
        *view = aw_slice(*view, offset, count);
    clFinish(aw_cl_queue(j->aw));
    take_turn(LOCK_UN);
}

void *add_input(job *j, aw_type type, uint64_t count)
{
    allocate(j, type, count, &j->in[j->input_count]);
    return j->host_in[j->input_count++] = must_allocate(count, aw_type_size(type));
}

void *add_random_input(job *j, aw_type type, uint64_t count, number_spread spread)
{
    void *const filled = add_input(j, type, count);
    fill_random(&j->random, type, filled, count, spread);
    return filled;
}

void add_output(job *j, aw_type type, uint64_t count)
{
    allocate(j, type, count, &j->out[j->output_count]);
    j->host_out[j->output_count++] = must_allocate(count, aw_type_size(type));
}

aw_view add_scratch(job *j, aw_type type, uint64_t count)
{
    allocate(j, type, count, &j->scratch[j->scratch_count]);
    return j->scratch[j->scratch_count++];
}

static bool move(const job *j, const aw_view *view, void *host, bool to_device)
{
    cl_command_queue queue = aw_cl_queue(j->aw);
    uint64_t start;
    cl_mem buffer = aw_view_buffer(*view, &start);
    const size_t bytes = bytes_of(view);
    if (!bytes)
        return true;
    take_turn(LOCK_SH);
    const cl_int code =
        to_device ? clEnqueueWriteBuffer(queue, buffer, CL_TRUE, start, bytes, host, 0, NULL, NULL)
                  : clEnqueueReadBuffer(queue, buffer, CL_TRUE, start, bytes, host, 0, NULL, NULL);
    take_turn(LOCK_UN);
    return code == CL_SUCCESS;
}

bool fetch_outputs(const job *j)
{
    bool works = true;
    for (size_t i = 0; i < j->output_count && works; i++)
        works = move(j, &j->out[i], j->host_out[i], false);
    return works;
}

void poison_outputs(const job *j)
{
    static const unsigned char poison = POISON;
    /* NVIDIA's driver never ends a fill of 2^31 patterns. */
    const size_t most = 1U << 30;
    for (size_t i = 0; i < j->output_count; i++) {
        uint64_t start;
        cl_mem buffer = aw_view_buffer(j->out[i], &start);
        for (size_t done = 0, bytes = bytes_of(&j->out[i]); done < bytes; done += most)
            clEnqueueFillBuffer(aw_cl_queue(j->aw), buffer, &poison, 1, start + done,
                                bytes - done < most ? bytes - done : most, 0, NULL, NULL);
    }
    clFinish(aw_cl_queue(j->aw));
}

/* A row runs at any size, so its even rows are cut to fit that. */
static void fit_draw(job *j, const char *text)
{
    j->drawn = read_draw(text);
    uint64_t *const of = j->drawn.of;
    if (of[SET_ROW] && !of[SET_RAGGED]) {
        of[SET_ROW] = of[SET_ROW] < j->n ? of[SET_ROW] : j->n;
        j->n -= j->n % of[SET_ROW];
    }
    of[SET_N] = j->n;
}

aw_status open_job(job *j, const row *r, aw_context *aw, uint64_t n)
{
    *j = (job){.aw = aw, .n = n, .parameter = r->parameter, .random = n};
    if (r->draw)
        fit_draw(j, r->draw);
    r->prepare(j);
    aw_status status = aw_wait(aw);
    if (status != AW_OK)
        return status;
    uint64_t bytes = 0;
    for (size_t i = 0; i < j->input_count; i++) {
        if (status == AW_OK && !move(j, &j->in[i], j->host_in[i], true))
            status = AW_ERROR_DRIVER;
        bytes += bytes_of(&j->in[i]);
    }
    for (size_t i = 0; i < j->output_count; i++)
        bytes += bytes_of(&j->out[i]);
    j->bytes = j->bytes ? j->bytes : bytes;
    return status;
}

void close_job(job *j, const row *r)
{
    if (r->finish)
        r->finish(j);
    take_turn(LOCK_SH);
    for (size_t i = 0; i < j->input_count; i++)
        aw_free(j->aw, j->in[i]);
    for (size_t i = 0; i < j->output_count; i++)
        aw_free(j->aw, j->out[i]);
    for (size_t i = 0; i < j->scratch_count; i++)
        aw_free(j->aw, j->scratch[i]);
    aw_trim_scratch(j->aw);
    (void)aw_wait(j->aw);
    take_turn(LOCK_UN);
    for (size_t i = 0; i < PEER_ARRAYS; i++) {
        free(j->host_in[i]);
        free(j->host_out[i]);
    }
    free(j->state);
}
