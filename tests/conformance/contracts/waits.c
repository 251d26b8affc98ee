/* Which errors a wait gives, in what order, and to which thread. */
#include "fixtures.h"

#include <pthread.h>
#include <string.h>

/* The error of a bad index names the argument, so tells these two apart. */
static const char *const BAD_READ = "aw_copy: in: an index", *const BAD_WRITE =
                                                                 "aw_copy: out: an index";

typedef struct scene {
    aw_context *aw;
    aw_view x, y;
    uint32_t host;
} scene;

static scene set_scene(trial *t)
{
    if (t->rehearses)
        skip_trial(t, "it needs kernels that run");
    return (scene){t->aw, device_output(t, AW_U32, 1), device_output(t, AW_U32, 1)};
}

static aw_status read_at(scene *s, int64_t index)
{
    return aw_copy(s->aw, aw_gather(s->x, aw_counting(AW_U32, index, 1)), s->y);
}

static aw_status read_badly(scene *s)
{
    return read_at(s, 1);
}

static aw_status write_badly(scene *s)
{
    return aw_copy(s->aw, s->x, aw_gather(s->y, aw_counting(AW_U32, 1, 1)));
}

static aw_status be_refused(scene *s)
{
    return aw_scan(s->aw, aw_counting(AW_U32, 0, 2), s->y, NULL);
}

static aw_status fetch(scene *s)
{
    return aw_copy(s->aw, s->y, aw_host(AW_U32, &s->host, 1));
}

static aw_status wait_for_work(scene *s)
{
    return aw_wait(s->aw);
}

static void expect_fault(trial *t, aw_status status, const char *words)
{
    if (status != AW_ERROR_DATA || !strstr(aw_last_error(), words))
        fail_trial(t, "expected \"%s\", but got %s: %s", words, aw_status_name(status),
                   status == AW_OK ? "" : aw_last_error());
}

static void in_call_order(trial *t)
{
    scene s = set_scene(t);
    expect_ok(t, read_badly(&s));
    expect(t, be_refused(&s) == AW_ERROR_SIZE);
    expect_ok(t, write_badly(&s));
    expect_ok(t, read_at(&s, 0));
    expect_ok(t, read_badly(&s));
    expect_fault(t, aw_wait(t->aw), BAD_READ);
    expect_fault(t, aw_wait_for(t->aw, 60), BAD_WRITE);
    expect_fault(t, aw_wait(t->aw), BAD_READ);
    expect_ok(t, aw_wait(t->aw));

    expect(t, be_refused(&s) == AW_ERROR_SIZE);
    expect_ok(t, write_badly(&s));
    expect(t, aw_wait(t->aw) == AW_ERROR_SIZE);
    expect_fault(t, aw_wait(t->aw), BAD_WRITE);
}

/* Such a call returns one fault, which a wait repeats in its own call's place. */
static void around_a_host_view(trial *t)
{
    scene s = set_scene(t);
    expect_ok(t, read_badly(&s));
    expect(t, aw_scan(t->aw, s.x, aw_discard(AW_U32, 0), NULL) == AW_ERROR_SIZE);
    expect_ok(t, write_badly(&s));
    expect_ok(t, read_badly(&s));
    expect_fault(t, fetch(&s), BAD_READ);
    expect_fault(t, fetch(&s), BAD_WRITE);
    expect_fault(t, aw_wait(t->aw), BAD_READ);
    expect_fault(t, aw_wait(t->aw), BAD_READ);
    expect_ok(t, fetch(&s));
}

/* More calls than have words on the device, and more faults than are kept in order. */
static void after_many_calls(trial *t)
{
    enum { CALLS = 70000, FAULT_EVERY = 50 };
    scene s = set_scene(t);
    if (t->max_length < CALLS)
        skip_trial(t, "the device is too slow");
    expect_ok(t, write_badly(&s));
    for (int i = 0; i < CALLS; i++)
        expect(t, read_at(&s, i % FAULT_EVERY == 0) == AW_OK);
    expect_fault(t, aw_wait(t->aw), BAD_WRITE);
    for (int i = 0; i < CALLS / FAULT_EVERY; i++)
        expect_fault(t, aw_wait(t->aw), BAD_READ);
}

static void name_their_call_and_value(trial *t)
{
    const scene s = set_scene(t);
    aw_context *const aw = open_beside(t, 0, (aw_open_options){0});
    const aw_view many = device_output(t, AW_U32, 1000);
    const aw_function bad_at_77 = aw_expr("a == 77 ? -5 : a");
    const aw_view indices = aw_map(AW_I32, bad_at_77, aw_counting(AW_I32, 0, 1000));
    expect_ok(t, aw_copy(aw, s.x, s.y));
    expect_ok(t, aw_copy(aw, aw_gather(many, indices), aw_discard(AW_U32, 1000)));
    expect_ok(t, aw_copy(aw, aw_counting(AW_U32, 0, 1000), aw_gather(many, indices)));
    expect_ok(t, aw_transform(aw, aw_take(s.x, device_items(t, AW_U64, &(uint64_t){UINT64_MAX}, 1)),
                              s.y, aw_expr("a"), NULL));
    expect_fault(t, aw_wait(aw),
                 "in: an index is outside its view: found -5, against a length of 1000 (in call 2 "
                 "of aw_copy ");
    expect_fault(t, aw_wait(aw), "found -5, against a length of 1000 (in call 3 of aw_copy ");
    expect_fault(t, aw_wait(aw),
                 "found 18446744073709551615, against a length of 1 (in call 1 of aw_transform ");
}

typedef aw_status action(scene *s);

typedef struct errand {
    scene *scene;
    action *act;
    aw_status status;
} errand;

static void *run_errand(void *own)
{
    errand *const e = own;
    e->status = e->act(e->scene);
    return NULL;
}

/* On a thread of its own, which has exited when this returns. */
static aw_status elsewhere(action *act, scene *s)
{
    errand e = {s, act, AW_ERROR_SETUP};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_errand, &e) == 0)
        pthread_join(thread, NULL);
    return e.status;
}

static aw_status fault_and_wait(scene *s)
{
    write_badly(s);
    const aw_status status = aw_wait(s->aw);
    return strstr(aw_last_error(), BAD_WRITE) ? status : AW_OK;
}

static void stays_with_its_thread(trial *t)
{
    scene s = set_scene(t);
    expect_ok(t, read_badly(&s));
    expect(t, elsewhere(wait_for_work, &s) == AW_ERROR_DATA);
    expect(t, elsewhere(wait_for_work, &s) == AW_OK);
    expect_fault(t, aw_wait(t->aw), BAD_READ);
    expect_ok(t, aw_wait(t->aw));

    expect_ok(t, read_badly(&s));
    expect(t, elsewhere(fetch, &s) == AW_ERROR_DATA);
    expect_fault(t, aw_wait(t->aw), BAD_READ);
    expect_ok(t, aw_wait(t->aw));

    expect_ok(t, read_badly(&s));
    expect(t, elsewhere(fault_and_wait, &s) == AW_ERROR_DATA);
    expect_fault(t, aw_wait(t->aw), BAD_READ);
    expect_ok(t, aw_wait(t->aw));

    expect(t, be_refused(&s) == AW_ERROR_SIZE);
    expect(t, elsewhere(fetch, &s) == AW_ERROR_SIZE);
    expect(t, elsewhere(wait_for_work, &s) == AW_ERROR_SIZE);
    expect(t, elsewhere(fetch, &s) == AW_OK);
    expect(t, fetch(&s) == AW_ERROR_SIZE);
    expect(t, aw_wait(t->aw) == AW_ERROR_SIZE);
    expect_ok(t, fetch(&s));
}

static void outlives_its_thread(trial *t)
{
    scene s = set_scene(t);
    expect(t, elsewhere(read_badly, &s) == AW_OK);
    expect(t, elsewhere(write_badly, &s) == AW_OK);
    expect_fault(t, aw_wait(t->aw), BAD_READ);
    expect_fault(t, aw_wait(t->aw), BAD_WRITE);
    expect_ok(t, aw_wait(t->aw));

    expect(t, elsewhere(be_refused, &s) == AW_ERROR_SIZE);
    expect(t, elsewhere(be_refused, &s) == AW_ERROR_SIZE);
    expect(t, fetch(&s) == AW_ERROR_SIZE);
    expect(t, aw_wait(t->aw) == AW_ERROR_SIZE);
    expect_ok(t, fetch(&s));
}

static const conformance_case cases[] = {
    {"context/errors-in-order", in_call_order, FIRST_SETTING},
    {"context/errors-at-host-views", around_a_host_view, FIRST_SETTING},
    {"context/errors-of-many-calls", after_many_calls, FIRST_SETTING},
    {"context/errors-name-call-and-value", name_their_call_and_value, FIRST_SETTING},
    {"context/errors-stay-with-thread", stays_with_its_thread, FIRST_SETTING},
    {"context/errors-outlive-thread", outlives_its_thread, FIRST_SETTING},
};
SUITE(waits, cases);
