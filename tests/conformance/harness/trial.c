#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "trial.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD_ITEMS = 256, SHOWN_BYTES = 16 };

/* Host memory, with the buffer that was made from it, if any; or a context, sampler or SVM. */
typedef struct holding {
    struct holding *next;
    char *bytes;
    size_t size;
    cl_mem buffer;
    aw_context *context;
    cl_sampler sampler;
    void *svm;
    aw_context *svm_user;
} holding;

typedef struct trial_state {
    jmp_buf exit;
    verdict verdict;
    char *message;
    size_t message_size;
    holding *holdings, *before_lengths;
    size_t length_step;
    uint64_t length;
} trial_state;

void fail_trial(trial *t, const char *format, ...)
{
    trial_state *const state = t->state;
    size_t used = 0;
    if (state->length_step)
        used = (size_t)snprintf(state->message, state->message_size,
                                "with %" PRIu64 " items: ", state->length);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->message + used, state->message_size - used, format, arguments);
    va_end(arguments);
    state->verdict = FAILED;
    longjmp(state->exit, 1);
}

void skip_trial(trial *t, const char *reason)
{
    snprintf(t->state->message, t->state->message_size, "%s", reason);
    t->state->verdict = SKIPPED;
    longjmp(t->state->exit, 1);
}

void expect_ok(trial *t, aw_status status)
{
    if (status == AW_ERROR_UNSUPPORTED && !t->device.has_f64 && strstr(aw_last_error(), "f64"))
        skip_trial(t, "the device has no f64");
    if (status != AW_OK)
        fail_trial(t, "%s: %s", aw_status_name(status), aw_last_error());
    aw_statistics statistics = {.size = sizeof statistics};
    if (aw_get_statistics(t->aw, &statistics) == AW_OK && statistics.tile_items)
        t->tile_items = statistics.tile_items;
}

uint64_t launches_so_far(trial *t)
{
    aw_statistics statistics = {.size = sizeof statistics};
    expect_ok(t, aw_get_statistics(t->aw, &statistics));
    return statistics.launches;
}

void expect_error(trial *t, aw_status status, aw_status expected, const char *words)
{
    if (!t->rehearses && (status != expected || !strstr(aw_last_error(), words)))
        fail_trial(t, "expected %s with \"%s\", but got %s: %s", aw_status_name(expected), words,
                   aw_status_name(status), status == AW_OK ? "" : aw_last_error());
    (void)aw_wait(t->aw);
}

void expect_cl(trial *t, cl_int code)
{
    if (code != CL_SUCCESS)
        fail_trial(t, "OpenCL error %d while moving test data", code);
}

static uint64_t at_most(uint64_t value, uint64_t limit)
{
    return value < limit ? value : limit;
}

static holding *hold(trial *t, size_t size)
{
    enum { WIDEST_ALIGNMENT = 128 };
    holding *const held = calloc(1, sizeof *held);
    if (!held)
        fail_trial(t, "out of host memory");
    held->next = t->state->holdings;
    t->state->holdings = held;
    held->size = size;
    held->bytes = aligned_alloc(WIDEST_ALIGNMENT, (size / WIDEST_ALIGNMENT + 1) * WIDEST_ALIGNMENT);
    if (!held->bytes)
        fail_trial(t, "out of host memory");
    return held;
}

static void release_since(trial_state *state, const holding *kept)
{
    while (state->holdings != kept) {
        holding *const held = state->holdings;
        state->holdings = held->next;
        aw_close(held->context);
        if (held->buffer)
            clReleaseMemObject(held->buffer);
        if (held->sampler)
            clReleaseSampler(held->sampler);
        if (held->svm) {
            clFinish(aw_cl_queue(held->svm_user));
            clSVMFree(aw_cl_context(held->svm_user), held->svm);
        }
        free(held->bytes);
        free(held);
    }
}

aw_context *open_context(trial *t, aw_open_options options)
{
    holding *const held = hold(t, 0);
    options.size = sizeof options;
    expect_ok(t, aw_open(&held->context, &options));
    return held->context;
}

aw_context *open_beside(trial *t, cl_command_queue_properties properties, aw_open_options options)
{
    holding *const held = hold(t, 0);
    cl_int code;
    options.queue = clCreateCommandQueue(aw_cl_context(t->aw), t->device.id, properties, &code);
    if (code == CL_INVALID_QUEUE_PROPERTIES)
        skip_trial(t, "the device has no such queue");
    expect_cl(t, code);
    options.size = sizeof options;
    options.kernel_dir = options.kernel_dir ? options.kernel_dir : aw_kernel_dir(t->aw);
    const aw_status status = aw_open(&held->context, &options);
    clReleaseCommandQueue(options.queue);
    expect_ok(t, status);
    return held->context;
}

void *host_memory(trial *t, uint64_t count, size_t size)
{
    return memset(hold(t, count * size)->bytes, 0, count * size);
}

void *host_items(trial *t, aw_type type, uint64_t count)
{
    return host_memory(t, count, aw_type_size(type));
}

void *random_items(trial *t, aw_type type, uint64_t count, number_spread spread)
{
    void *const items = host_items(t, type, count);
    fill_random(&t->random, type, items, count, spread);
    return items;
}

aw_view device_items_at(trial *t, aw_type type, const void *items, uint64_t count, uint64_t offset)
{
    const size_t size = aw_type_size(type);
    const uint64_t first = GUARD_ITEMS + offset, total = first + count + GUARD_ITEMS;
    holding *const held = hold(t, total * size);
    memset(held->bytes, GUARD_BYTE, held->size);
    if (items)
        memcpy(held->bytes + first * size, items, count * size);
    cl_int code;
    held->buffer = clCreateBuffer(aw_cl_context(t->aw), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                  held->size, held->bytes, &code);
    expect_cl(t, code);
    return aw_slice(aw_buffer(type, held->buffer, total), first, count);
}

aw_view device_items(trial *t, aw_type type, const void *items, uint64_t count)
{
    return device_items_at(t, type, items, count, 0);
}

aw_view device_output(trial *t, aw_type type, uint64_t count)
{
    return device_items(t, type, NULL, count);
}

cl_mem plain_buffer(trial *t, cl_mem_flags flags, size_t bytes)
{
    holding *const held = hold(t, 0);
    cl_int code;
    held->buffer = clCreateBuffer(aw_cl_context(t->aw), flags, bytes, NULL, &code);
    expect_cl(t, code);
    return held->buffer;
}

cl_mem plain_image(trial *t, cl_image_desc shape, cl_uint4 *pixels)
{
    cl_bool has_images = CL_FALSE;
    clGetDeviceInfo(t->device.id, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL);
    if (!has_images)
        skip_trial(t, "the device has no images");
    holding *const held = hold(t, 0);
    cl_int code;
    held->buffer =
        clCreateImage(aw_cl_context(t->aw), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                      &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT32}, &shape, pixels, &code);
    expect_cl(t, code);
    return held->buffer;
}

cl_sampler plain_sampler(trial *t, cl_addressing_mode edges)
{
    holding *const held = hold(t, 0);
    cl_int code;
    held->sampler =
        clCreateSampler(aw_cl_context(t->aw), CL_FALSE, edges, CL_FILTER_NEAREST, &code);
    expect_cl(t, code);
    return held->sampler;
}

void *svm_memory(trial *t, const void *bytes, size_t size)
{
    cl_device_svm_capabilities kinds = 0;
    clGetDeviceInfo(t->device.id, CL_DEVICE_SVM_CAPABILITIES, sizeof kinds, &kinds, NULL);
    if (!kinds)
        return NULL;
    holding *const held = hold(t, 0);
    held->svm_user = t->aw;
    held->svm = clSVMAlloc(aw_cl_context(t->aw), CL_MEM_READ_WRITE, size, 0);
    if (!held->svm)
        fail_trial(t, "out of SVM");
    expect_cl(
        t, clEnqueueSVMMemcpy(aw_cl_queue(t->aw), CL_TRUE, held->svm, bytes, size, 0, NULL, NULL));
    return held->svm;
}

void expect_svm(trial *t, const char *what, aw_type type, const void *svm, const void *expected,
                uint64_t count)
{
    void *const items = host_items(t, type, count);
    expect_ok(t, aw_wait(t->aw));
    expect_cl(t, clEnqueueSVMMemcpy(aw_cl_queue(t->aw), CL_TRUE, items, svm,
                                    count * aw_type_size(type), 0, NULL, NULL));
    expect_same(t, what, type, items, expected, count);
}

aw_view device_blank(trial *t, aw_type type, uint64_t count)
{
    /* NVIDIA's driver fails at fills that are long or far into a buffer, so copies do the rest. */
    enum { LONGEST_FILL = 1 << 30 };
    const uint32_t pattern = GUARD_BYTE * 0x01010101U;
    const uint64_t bytes = (count * aw_type_size(type) / sizeof pattern + 1) * sizeof pattern;
    if (bytes > t->device.max_buffer_bytes)
        skip_trial(t, "the device has no buffer so large");
    cl_mem buffer = plain_buffer(t, CL_MEM_READ_WRITE, bytes);
    cl_command_queue queue = aw_cl_queue(t->aw);
    expect_cl(t, clEnqueueFillBuffer(queue, buffer, &pattern, sizeof pattern, 0,
                                     at_most(bytes, LONGEST_FILL), 0, NULL, NULL));
    for (uint64_t at = LONGEST_FILL; at < bytes; at += LONGEST_FILL)
        expect_cl(t, clEnqueueCopyBuffer(queue, buffer, buffer, 0, at,
                                         at_most(bytes - at, LONGEST_FILL), 0, NULL, NULL));
    return aw_buffer(type, buffer, count);
}

/* Reads a view's whole buffer, which must be unchanged outside the view's first `written` items. */
static void *read_checked(trial *t, const char *what, const aw_view *view, uint64_t written)
{
    uint64_t begin = 0;
    cl_mem buffer = aw_view_buffer(*view, &begin);
    const holding *made = t->state->holdings;
    while (made && made->buffer != buffer)
        made = made->next;
    if (!buffer || !made)
        fail_trial(t, "%s is not a view that the trial made", what);
    expect_ok(t, aw_wait(t->aw));
    char *const now = hold(t, made->size)->bytes;
    expect_cl(t, clEnqueueReadBuffer(aw_cl_queue(t->aw), buffer, CL_TRUE, 0, made->size, now, 0,
                                     NULL, NULL));
    const uint64_t end = begin + written * aw_type_size(aw_view_type(*view));
    if (memcmp(now, made->bytes, begin) != 0)
        fail_trial(t, "%s was written before its start", what);
    if (memcmp(now + end, made->bytes + end, made->size - end) != 0)
        fail_trial(t, "%s was written past its first %" PRIu64 " items", what, written);
    return now + begin;
}

void *download(trial *t, aw_view view)
{
    return read_checked(t, "an output", &view, aw_view_capacity(view));
}

typedef struct shown_item {
    char chars[2 * SHOWN_BYTES + 32];
} shown_item;

static shown_item show(aw_type type, const unsigned char *item)
{
    shown_item shown = {""};
    if (type <= AW_BOOL)
        snprintf(shown.chars, sizeof shown.chars, "%.20Lg", number_at(type, item, 0));
    for (size_t i = 0; type > AW_BOOL && i < aw_type_size(type) && i < SHOWN_BYTES; i++)
        snprintf(shown.chars + 2 * i, 3, "%02x", item[i]);
    return shown;
}

void expect_same(trial *t, const char *what, aw_type type, const void *actual, const void *expected,
                 uint64_t count)
{
    const size_t size = aw_type_size(type);
    if (t->rehearses || !count || memcmp(actual, expected, count * size) == 0)
        return;
    const unsigned char *got = actual, *wanted = expected;
    uint64_t i = 0;
    for (; memcmp(got, wanted, size) == 0; i++, got += size, wanted += size)
        continue;
    fail_trial(t, "%s[%" PRIu64 "] is %s, not %s", what, i, show(type, got).chars,
               show(type, wanted).chars);
}

void expect_items(trial *t, const char *what, aw_view view, const void *expected, uint64_t count)
{
    expect(t, count <= aw_view_capacity(view));
    expect_same(t, what, aw_view_type(view), read_checked(t, what, &view, count), expected, count);
}

void expect_number(trial *t, const char *what, aw_view view, long double expected)
{
    void *const item = host_items(t, aw_view_type(view), 1);
    set_number(aw_view_type(view), item, 0, expected);
    expect_items(t, what, view, item, 1);
}

void expect_untouched(trial *t, const char *what, aw_view view)
{
    read_checked(t, what, &view, 0);
}

/* More than the device runs at once. */
static uint64_t many_tiles(const trial *t)
{
    return 9 * (uint64_t)t->device.compute_units + 1;
}

bool next_length(trial *t, uint64_t *length)
{
    /* The first edge comes twice, since a longer input may switch to another tile. */
    static const struct {
        uint64_t tiles;
        int64_t items;
    } steps[] = {{0, 0},  {0, 1}, {0, 2}, {0, 65}, {1, -1}, {1, 0}, {1, 1},
                 {1, -1}, {1, 1}, {2, 0}, {3, -1}, {5, 70}, {0, -1}};
    trial_state *const state = t->state;
    if (state->length_step == 0)
        state->before_lengths = state->holdings;
    expect_ok(t, aw_wait(t->aw));
    release_since(state, state->before_lengths);
    if (state->length_step == COUNT_OF(steps)) {
        state->length_step = 0;
        return false;
    }
    const size_t step = state->length_step++;
    const uint64_t planned = step + 1 < COUNT_OF(steps)
                                 ? steps[step].tiles * t->tile_items + (uint64_t)steps[step].items
                                 : many_tiles(t) * t->tile_items + 3;
    *length = state->length = at_most(planned, t->max_length);
    return true;
}

uint64_t long_length(const trial *t)
{
    return at_most(t->device.device_class == AW_DEVICE_CPU ? 100003 : 1000003, t->max_length);
}

static void run_until_exit(trial *t, void (*run)(trial *t))
{
    if (setjmp(t->state->exit))
        return;
    run(t);
    expect_ok(t, aw_wait(t->aw));
}

/* A trial that failed may leave any number. A wait that fails by itself would never run dry. */
static void discard_errors(aw_context *aw)
{
    enum { MOST_ERRORS = 10000 };
    for (int i = 0; i < MOST_ERRORS && aw_wait(aw) != AW_OK; i++)
        continue;
}

verdict run_trial(trial *t, void (*run)(trial *t), char *message, size_t message_size)
{
    trial_state state = {.message = message, .message_size = message_size};
    *message = '\0';
    t->tile_items = 256;
    t->state = &state;
    run_until_exit(t, run);
    (void)aw_limit_scratch(t->aw, 0);
    discard_errors(t->aw);
    release_since(&state, NULL);
    t->state = NULL;
    return state.verdict;
}
