/* Opening and closing contexts, and what becomes of them when the driver fails. */
#include "interposer.h"
#include "runner.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static aw_status sum_three(aw_context *aw, uint32_t *sum)
{
    return aw_reduce(aw, aw_counting(AW_U32, 1, 3), aw_host(AW_U32, sum, 1), NULL);
}

static void expect_usable(trial *t, aw_context *aw)
{
    uint32_t sum = 0;
    expect_ok(t, sum_three(aw, &sum));
    expect(t, sum == 6);
}

static void cycles_leave_nothing(trial *t)
{
    const size_t before = held_references();
    for (int cycle = 0; cycle < 100; cycle++) {
        aw_context *aw;
        aw_view never_freed;
        expect_ok(t, aw_open(&aw, AW_OPEN(.timed = cycle % 2 == 1)));
        expect_ok(t, aw_alloc(aw, AW_U32, 1000, &never_freed));
        expect_usable(t, aw);
        aw_close(aw_dry_run(aw));
        aw_close(aw);
        expect(t, held_references() == before);
    }
}

static void two_devices_work_side_by_side(trial *t)
{
    uint32_t count = 0;
    expect_ok(t, aw_device_count(&count));
    if (count < 2)
        skip_trial(t, "there is one device");
    aw_context *const first = open_context(t, (aw_open_options){.device = "0"});
    aw_context *const second = open_context(t, (aw_open_options){.device = "1"});
    expect(t, aw_cl_device(first) != aw_cl_device(second));
    aw_view theirs;
    expect_ok(t, aw_alloc(first, AW_U32, 3, &theirs));
    expect_error(t, aw_scan(second, theirs, theirs, NULL), AW_ERROR_ARGUMENT,
                 "another OpenCL context");
    theirs = aw_buffer(AW_U32, aw_view_buffer(theirs, NULL), 3);
    expect_error(t, aw_scan(second, theirs, theirs, NULL), AW_ERROR_ARGUMENT,
                 "another OpenCL context");
    expect_usable(t, first);
    expect_usable(t, second);
    expect_usable(t, first);
}

static void a_closed_contexts_views_are_refused(trial *t)
{
    aw_context *const owner = open_beside(t, 0, (aw_open_options){0});
    aw_view old = {0};
    for (int cycle = 0; cycle < 20; cycle++) {
        aw_context *aw;
        aw_view fresh;
        expect_ok(t, aw_open(&aw, AW_OPEN(.queue = aw_cl_queue(owner))));
        expect_ok(t, aw_alloc(aw, AW_U32, 3, &fresh));
        /* As when the driver gives the new buffer the old one's address. */
        old.parts.as.list[0].address = aw_view_buffer(fresh, NULL);
        const aw_status used = aw_scan(aw_dry_run(aw), old, old, NULL), freed = aw_free(aw, old);
        aw_close(aw);
        expect(t, used == AW_ERROR_ARGUMENT && freed == AW_ERROR_ARGUMENT);
        old = fresh;
    }
}

static atomic_uint_least64_t bytes_gone;

static void CL_CALLBACK count_as_gone(cl_mem buffer, void *bytes)
{
    (void)buffer;
    atomic_fetch_add(&bytes_gone, *(const uint64_t *)bytes);
}

static cl_event closed_gate;

static void open_gate(void)
{
    if (closed_gate) {
        clSetUserEventStatus(closed_gate, CL_COMPLETE);
        clReleaseEvent(closed_gate);
    }
    closed_gate = NULL;
}

/* The device starts only when the library is about to wait for retired memory. */
static cl_int open_gate_at_a_wait(const char *function)
{
    if (strcmp(function, "clWaitForEvents") == 0)
        open_gate();
    return CL_SUCCESS;
}

static void close_gate(aw_context *aw)
{
    closed_gate = clCreateUserEvent(aw_cl_context(aw), NULL);
    aw_after_event(aw, closed_gate);
    intercept = open_gate_at_a_wait;
}

static void freed_memory_is_bounded(trial *t)
{
    enum { MIB = 1 << 20, ROUNDS = 64, BOUND = 64 * MIB };
    static uint64_t bytes = (uint64_t)8 * MIB;
    uint64_t most_held = 0, before_waiting = 0;
    close_gate(t->aw);
    for (uint64_t made = bytes; made <= ROUNDS * bytes; made += bytes) {
        aw_view items;
        aw_alloc(t->aw, AW_U32, bytes / sizeof(uint32_t), &items);
        clSetMemObjectDestructorCallback(aw_view_buffer(items, NULL), count_as_gone, &bytes);
        aw_copy(t->aw, aw_counting(AW_U32, 0, aw_view_capacity(items)), items);
        aw_free(t->aw, items);
        const uint64_t held = made - atomic_load(&bytes_gone);
        most_held = held > most_held ? held : most_held;
        before_waiting = closed_gate ? made : before_waiting;
    }
    open_gate();
    const aw_status status = aw_wait(t->aw);
    intercept = NULL;
    expect_ok(t, status);
    expect(t, before_waiting >= BOUND && most_held <= (uint64_t)2 * BOUND);
}

static void trimmed_scratch_is_bounded(trial *t)
{
    enum { BYTES = 8 << 20, MOST_ROUNDS = 32 };
    const aw_view keys = device_blank(t, AW_U32, BYTES / sizeof(uint32_t));
    int rounds = 0;
    for (close_gate(t->aw); closed_gate && rounds < MOST_ROUNDS; rounds++) {
        aw_sort(t->aw, keys, keys, NULL);
        aw_trim_scratch(t->aw);
    }
    open_gate();
    const aw_status status = aw_wait(t->aw);
    intercept = NULL;
    expect_ok(t, status);
    expect(t, rounds > 2 && rounds < MOST_ROUNDS);
}

/* Spoiled memory is retained, but not for long once the program has released it. */
static void refusals_keep_no_buffers(trial *t)
{
    const size_t before = held_references();
    for (int round = 0; round < 100; round++) {
        cl_mem buffer = clCreateBuffer(aw_cl_context(t->aw), CL_MEM_READ_WRITE, 4, NULL, NULL);
        const aw_status status =
            aw_copy(t->aw, aw_counting(AW_U32, 0, 2), aw_buffer(AW_U32, buffer, 1));
        clReleaseMemObject(buffer);
        expect(t, status == AW_ERROR_SIZE && held_references() <= before + 1);
    }
    expect(t, aw_wait(t->aw) == AW_ERROR_SIZE && held_references() == before);
}

static int calls_to_let_pass;
static cl_int code_to_give;
static const char *failed_function;

static cl_int fail_one(const char *function)
{
    if (calls_to_let_pass--)
        return CL_SUCCESS;
    failed_function = function;
    return code_to_give;
}

/* Uses every function of context.h that calls OpenCL, and another context's memory. */
static aw_status open_use_and_close(cl_command_queue queue, aw_view borrowed)
{
    aw_context *aw;
    aw_status status = aw_open(&aw, AW_OPEN(.queue = queue, .timed = true));
    if (status != AW_OK)
        return status;
    cl_event event = NULL;
    uint32_t sum = 0;
    double seconds;
    aw_view memory;
    status = aw_alloc(aw, AW_U32, 1, &memory);
    status = status ? status : aw_record_event(aw, &event);
    status = status ? status : aw_after_event(aw, event);
    if (queue && status == AW_OK)
        status = aw_copy(aw, aw_counting(AW_U32, 0, 1), borrowed);
    status = status ? status : sum_three(aw, &sum);
    status = status ? status : aw_device_time(aw, &seconds);
    status = status ? status : aw_wait_for(aw, 60);
    if (event)
        clReleaseEvent(event);
    intercept = NULL;
    aw_close(aw);
    return status || sum == 6 ? status : AW_ERROR_DATA;
}

static void fail_each_call(trial *t, cl_command_queue queue, aw_view borrowed, cl_int code,
                           aw_status early, aw_status late)
{
    const size_t before = held_references();
    code_to_give = code;
    for (int k = 0;; k++) {
        calls_to_let_pass = k;
        failed_function = NULL;
        intercept = fail_one;
        const aw_status status = open_use_and_close(queue, borrowed);
        intercept = NULL;
        expect(t, held_references() == before);
        if (!failed_function) {
            expect_ok(t, status);
            expect(t, k > 10);
            return;
        }
        expect_error(t, status, status == late ? late : early, failed_function);
    }
}

static void opening_survives_failures(trial *t)
{
    /* A probe that cannot run is no error: the context falls back to plain lanes. */
    if (t->device.backend != AW_BACKEND_PLAIN || aw_cache_dir(t->aw))
        skip_trial(t, "probes and the cache absorb failures");
    fail_each_call(t, NULL, (aw_view){0}, CL_OUT_OF_HOST_MEMORY, AW_ERROR_NO_MEMORY,
                   AW_ERROR_LATE_MEMORY);
    aw_context *const owner =
        open_beside(t, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                    (aw_open_options){0});
    aw_view owned;
    expect_ok(t, aw_alloc(owner, AW_U32, 1, &owned));
    fail_each_call(t, aw_cl_queue(owner), owned, CL_INVALID_VALUE, AW_ERROR_SETUP, AW_ERROR_DRIVER);
    expect_usable(t, owner);
}

static cl_int fail_all_work(const char *function)
{
    return strstr(function, "clEnqueue") || strstr(function, "clFinish") ? CL_OUT_OF_RESOURCES
                                                                         : CL_SUCCESS;
}

static void a_lost_device_stays_lost(trial *t)
{
    const size_t before = held_references();
    aw_context *aw;
    uint32_t sum = 0;
    expect_ok(t, aw_open(&aw, NULL));
    expect_usable(t, aw);
    intercept = fail_all_work;
    const aw_status call = sum_three(aw, &sum), wait = aw_wait(aw);
    intercept = NULL;
    expect(t, call != AW_OK && aw_error_kind_of(wait) == AW_LOST);
    expect_error(t, sum_three(aw, &sum), AW_ERROR_DEVICE_LOST, "close the context");
    expect_error(t, aw_wait_for(aw, 0), AW_ERROR_DEVICE_LOST, "close the context");
    aw_close(aw);
    expect(t, sum == 0 && held_references() == before);
}

/* If closing waited, this would never reach the line that lets the work end. */
static void closes_after_a_time_out(trial *t)
{
    aw_context *const owner = open_beside(t, 0, (aw_open_options){0}), *aw;
    expect_ok(t, aw_open(&aw, AW_OPEN(.queue = aw_cl_queue(owner))));
    cl_event gate = clCreateUserEvent(aw_cl_context(aw), NULL);
    aw_after_event(aw, gate);
    const aw_status status = aw_wait_for(aw, 0.01);
    aw_close(aw);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    expect(t, status == AW_ERROR_TIMEOUT);
    expect_usable(t, owner);
}

static void expect_open_refused(trial *t, const aw_open_options *options, aw_status status,
                                const char *words)
{
    aw_context *aw = t->aw;
    expect_error(t, aw_open(&aw, options), status, words);
    expect(t, !aw);
}

static void bad_settings_are_named(trial *t)
{
    write_file(t, "file", "", 0);
    expect_open_refused(t, AW_OPEN(.device = "no such"), AW_ERROR_NO_DEVICE, "\"no such\"");
    expect_open_refused(t, AW_OPEN(.kernel_dir = "no where"), AW_ERROR_ARGUMENT, "\"no where\"");
    expect_open_refused(t, AW_OPEN(.dump_dir = "file/below"), AW_ERROR_ARGUMENT, "\"file/below\"");
    expect_open_refused(t, AW_OPEN(.device = "0", .queue = aw_cl_queue(t->aw)), AW_ERROR_ARGUMENT,
                        "not both");
    expect_open_refused(t, AW_OPEN(.queue = aw_cl_queue(t->aw), .timed = true), AW_ERROR_ARGUMENT,
                        "PROFILING");

    setenv("ANYWARP_PATH", "multi-path", 1);
    expect_open_refused(t, NULL, AW_ERROR_ARGUMENT, "ANYWARP_PATH: \"multi-path\"");
    setenv("ANYWARP_PATH", " Multi_Pass\r\n", 1);
    aw_device_info info = {.size = sizeof info};
    expect_ok(t, aw_describe(open_context(t, (aw_open_options){0}), &info));
    unsetenv("ANYWARP_PATH");
    expect(t, info.path == AW_PATH_MULTI_PASS);
    expect(t, !aw_cache_dir(open_context(t, (aw_open_options){.cache_dir = " OFF "})));
}

static uint64_t compiled_by(trial *t, aw_context *aw)
{
    aw_statistics statistics = {.size = sizeof statistics};
    expect_ok(t, aw_get_statistics(aw, &statistics));
    return statistics.programs_compiled + statistics.programs_loaded;
}

static void *use_on_a_thread(void *aw)
{
    uint32_t sum = 0;
    return sum_three(aw, &sum) == AW_OK && sum == 6 ? aw : NULL;
}

static void racing_contexts_build_once(trial *t)
{
    aw_context *const first = open_context(t, (aw_open_options){0});
    aw_context *const second = open_context(t, (aw_open_options){.queue = aw_cl_queue(first)});
    const uint64_t before = compiled_by(t, first) + compiled_by(t, second);
    pthread_t thread;
    expect(t, pthread_create(&thread, NULL, use_on_a_thread, second) == 0);
    void *const mine = use_on_a_thread(first), *theirs;
    pthread_join(thread, &theirs);
    expect(t, mine && theirs && compiled_by(t, first) + compiled_by(t, second) == before + 1);
}

static void idle_programs_are_not_built(trial *t)
{
    aw_context *const aw = open_context(t, (aw_open_options){0});
    const uint64_t before = compiled_by(t, aw);
    const aw_view none = aw_host(AW_U32, NULL, 0);
    expect_ok(t, aw_copy(aw, aw_counting(AW_U32, 0, 0), none));
    expect(t, compiled_by(t, aw) == before);
    expect(t, aw_transform(aw, none, none, aw_expr("no_such_name"), NULL) == AW_ERROR_BUILD);
}

/* Memory that is allocated in a queue that is held up is ready for another queue all the same. */
static void borrowers_await_no_owner(trial *t)
{
    aw_context *const owner = open_beside(t, 0, (aw_open_options){0});
    aw_context *const user = open_beside(t, 0, (aw_open_options){0});
    cl_event gate = clCreateUserEvent(aw_cl_context(owner), NULL);
    aw_after_event(owner, gate);
    aw_view memory;
    aw_alloc(owner, AW_U32, 3, &memory);
    aw_copy(user, aw_counting(AW_U32, 0, 3), memory);
    const aw_status early = aw_wait_for(user, 60);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    uint32_t sum = 0;
    expect_ok(t, early);
    expect_ok(t, aw_reduce(owner, memory, aw_host(AW_U32, &sum, 1), NULL));
    expect(t, sum == 3);
}

static const conformance_case cases[] = {
    {"cycles", cycles_leave_nothing},
    {"two-devices", two_devices_work_side_by_side},
    {"failures", opening_survives_failures},
    {"lost", a_lost_device_stays_lost},
    {"time-out", closes_after_a_time_out},
    {"settings", bad_settings_are_named},
    {"closed", a_closed_contexts_views_are_refused},
    {"freed", freed_memory_is_bounded},
    {"trimmed", trimmed_scratch_is_bounded},
    {"racing", racing_contexts_build_once},
    {"idle", idle_programs_are_not_built},
    {"borrowed", borrowers_await_no_owner},
    {"spoiled", refusals_keep_no_buffers},
};
SUITE(runtime, cases);
