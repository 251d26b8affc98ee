/* What a conformance case is written with. A trial is one run of a case: one type, one context.
 *
 * A failed expectation leaves the case at once, and the trial frees all that it handed out.
 * Data goes to and from the device by plain OpenCL, so no primitive vouches for itself.
 */
#ifndef CONFORMANCE_TRIAL_H
#define CONFORMANCE_TRIAL_H

#include "numbers.h"

#include <anywarp/anywarp.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct trial {
    aw_context *aw;
    aw_device_info device;
    aw_type type;        /* One of the case's types, or 0. */
    uint64_t random;     /* For random_bits(); the same for every run of a trial. */
    uint64_t max_length; /* Slow devices and simulators are given less. */
    uint64_t tile_items; /* The largest tile of the latest call that expect_ok() saw. */
    bool rehearses;      /* Kernels are only captured, so results are not judged. */
    struct trial_state *state;
} trial;

typedef enum case_reach {
    EVERY_SETTING, /* Its kernels differ by path and width. */
    ANY_SETTING,   /* It adds little to other cases' kernels, so by default one setting will do. */
    FIRST_SETTING, /* It tests the host's side. */
    LARGE          /* It needs gigabytes, so runs only when asked for. */
} case_reach;

typedef struct conformance_case {
    const char *name; /* "primitive/what" */
    void (*run)(trial *t);
    case_reach reach;
    const aw_type *types; /* Ends with 0; NULL if the case has its own. */
} conformance_case;

#define TYPES(...) ((const aw_type[]){__VA_ARGS__, 0})

typedef struct conformance_suite {
    const conformance_case *cases;
    size_t count;
} conformance_suite;

/* Each file of cases ends with this, and is named in a meson.build. */
#define SUITE(name, cases) const conformance_suite name##_suite = {cases, COUNT_OF(cases)}

_Noreturn void fail_trial(trial *t, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void skip_trial(trial *t, const char *reason);

#define expect(t, condition)                 \
    ((condition) || (t)->rehearses ? (void)0 \
                                   : fail_trial(t, "line %d: expected %s", __LINE__, #condition))

void expect_ok(trial *t, aw_status status);
void expect_cl(trial *t, cl_int code);

/* expect_ok(), for a `call` that may launch at most `most` kernels. */
#define expect_launches(t, most, call)                             \
    do {                                                           \
        const uint64_t launches_before = launches_so_far(t);       \
        expect_ok(t, call);                                        \
        expect(t, launches_so_far(t) - launches_before <= (most)); \
    } while (0)
uint64_t launches_so_far(trial *t);

/* The status is `expected`, and the message contains `words`. Clears the error for aw_wait(). */
void expect_error(trial *t, aw_status status, aw_status expected, const char *words);

/* Another context, which the trial closes. The second has a new queue in the OpenCL context of the
 * trial's, so can use the trial's buffers. */
aw_context *open_context(trial *t, aw_open_options options);
aw_context *open_beside(trial *t, cl_command_queue_properties properties, aw_open_options options);

/* Zeroed host memory for `count` items of `size` bytes. */
void *host_memory(trial *t, uint64_t count, size_t size);
void *host_items(trial *t, aw_type type, uint64_t count);
void *random_items(trial *t, aw_type type, uint64_t count, number_spread spread);

/* Device memory between guards, holding `items`, or if that is NULL, GUARD_BYTE throughout.
 * The second starts `offset` items past an aligned address. */
enum { GUARD_BYTE = 0xA5 };
aw_view device_items(trial *t, aw_type type, const void *items, uint64_t count);
aw_view device_items_at(trial *t, aw_type type, const void *items, uint64_t count, uint64_t offset);
aw_view device_output(trial *t, aw_type type, uint64_t count);

/* These take what the three above returned. They wait, and check the guards. */
void *download(trial *t, aw_view view);

/* A whole buffer of GUARD_BYTE with no copy on the host; see formulas.h. Skips the trial if the
 * device has no buffer so large. */
aw_view device_blank(trial *t, aw_type type, uint64_t count);

/* A plain buffer with `flags`, which the trial releases. */
cl_mem plain_buffer(trial *t, cl_mem_flags flags, size_t bytes);

/* The same for an image and a sampler. The first skips the trial if the device has no images. */
cl_mem plain_image(trial *t, cl_image_desc shape, cl_uint4 *pixels);
cl_sampler plain_sampler(trial *t, cl_addressing_mode edges);

/* A copy of `bytes` in SVM, which the trial frees; NULL if the device has none. */
void *svm_memory(trial *t, const void *bytes, size_t size);
void expect_svm(trial *t, const char *what, aw_type type, const void *svm, const void *expected,
                uint64_t count);

/* The view starts with `count` items that are `expected` bit for bit, and its other items are as
 * they were when it was made. */
void expect_items(trial *t, const char *what, aw_view view, const void *expected, uint64_t count);
void expect_number(trial *t, const char *what, aw_view view, long double expected);
void expect_untouched(trial *t, const char *what, aw_view view);

/* The same comparison, on the host. */
void expect_same(trial *t, const char *what, aw_type type, const void *actual, const void *expected,
                 uint64_t count);

/* Goes through small lengths, then the edges of the tile that the loop's latest call used, then
 * enough tiles to fill the device. What one turn takes from the trial is freed after it. */
bool next_length(trial *t, uint64_t *length);
#define FOR_EACH_LENGTH(t, length) for (uint64_t length = 0; next_length(t, &(length));)

/* An odd length of many tiles, for a case that needs only one. */
uint64_t long_length(const trial *t);

/* Runs a case, given a trial with its first five fields set. */
typedef enum verdict { PASSED, FAILED, SKIPPED } verdict;
verdict run_trial(trial *t, void (*run)(trial *t), char *message, size_t message_size);

#endif
