#include "runtime/pending.h"

#include "support/numbers.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* Past this many entries, an error only adds to the count of the latest equal one, so it is still
 * reported, but out of order. */
enum { MOST_IN_ORDER = 1024 };

typedef struct awi_pending_error {
    awi_origin origin; /* Its thread is AWI_NO_THREAD once that has exited. */
    aw_status status;
    char *message;
    bool was_returned;
    uint64_t for_owner, for_others; /* Reports still due to its own thread, and to others. */
} entry;

/* A wait reports only a thread's first returned error. Whether one of the `earlier` entries is
 * that, for every thread that `error` could be reported to. */
static bool is_redundant(const awi_pending *pending, size_t earlier, const entry *error)
{
    for (size_t i = 0; error->was_returned && i < earlier; i++) {
        const entry *const other = &pending->errors[i];
        if (other->was_returned && other->origin.thread == error->origin.thread &&
            other->for_others >= error->for_others)
            return true;
    }
    return false;
}

/* Removes the errors that no wait will report. */
static void drop_reported(awi_pending *pending)
{
    size_t kept = 0;
    for (size_t i = 0; i < pending->count; i++) {
        entry error = pending->errors[i];
        if (!awi_is_running(error.origin.thread)) {
            error.origin.thread = AWI_NO_THREAD;
            error.for_owner = error.for_others;
        }
        if (error.for_owner && !is_redundant(pending, kept, &error))
            pending->errors[kept++] = error;
        else
            free(error.message);
    }
    pending->count = kept;
}

/* Faults of one site are alike, whatever values their messages show. */
static entry *latest_like(const awi_pending *pending, awi_origin origin, const char *message)
{
    for (size_t i = pending->count; i--;) {
        entry *const error = &pending->errors[i];
        if (!error->was_returned && error->origin.thread == origin.thread &&
            (origin.site ? error->origin.site == origin.site
                         : strcmp(error->message, message) == 0))
            return error;
    }
    return NULL;
}

static bool make_room(awi_pending *pending)
{
    if (pending->count == pending->capacity)
        drop_reported(pending);
    if (pending->count < pending->capacity)
        return true;
    const size_t capacity = 2 * pending->capacity + 4;
    entry *const grown = realloc(pending->errors, capacity * sizeof *grown);
    if (grown) {
        pending->errors = grown;
        pending->capacity = capacity;
    }
    return grown != NULL;
}

void awi_add_pending(awi_pending *pending, awi_origin origin, aw_status status, bool was_returned)
{
    if (!awi_is_running(origin.thread))
        origin.thread = AWI_NO_THREAD;
    entry *const like = !was_returned && pending->count >= MOST_IN_ORDER
                            ? latest_like(pending, origin, aw_last_error())
                            : NULL;
    if (like) {
        like->for_owner++;
        like->for_others++;
        return;
    }
    char *const message = make_room(pending) ? awi_format("%s", aw_last_error()) : NULL;
    if (!message) {
        pending->unlisted = status;
        return;
    }
    size_t place = pending->count++;
    for (; place && pending->errors[place - 1].origin.number > origin.number; place--)
        pending->errors[place] = pending->errors[place - 1];
    pending->errors[place] = (entry){origin, status, message, was_returned, 1, 1};
}

static entry *first_for(const awi_pending *pending, awi_thread thread, bool only_unreturned)
{
    entry *of_others = NULL;
    for (size_t i = 0; i < pending->count; i++) {
        entry *const error = &pending->errors[i];
        if (only_unreturned && error->was_returned)
            continue;
        if (error->origin.thread == thread)
            return error;
        if (!of_others && error->for_others)
            of_others = error;
    }
    return of_others;
}

static void count_as_told(entry *error, awi_thread thread)
{
    if (error->origin.thread == thread)
        error->for_others = awi_min(error->for_others, --error->for_owner);
    else if (error->for_others)
        error->for_others--;
}

bool awi_has_unreturned(const awi_pending *pending)
{
    return pending->count && first_for(pending, awi_this_thread(), true);
}

aw_status awi_take_unreturned(awi_pending *pending, uint64_t *number)
{
    entry *const error = first_for(pending, awi_this_thread(), true);
    const aw_status status = awi_fail(error->status, "%s", error->message);
    *number = error->origin.number;
    count_as_told(error, awi_this_thread());
    drop_reported(pending);
    return status;
}

aw_status awi_take_pending(awi_pending *pending)
{
    const entry *const first = pending->count ? first_for(pending, awi_this_thread(), false) : NULL;
    if (!first) {
        const aw_status unlisted = pending->unlisted;
        pending->unlisted = AW_OK;
        return unlisted == AW_OK ? AW_OK
                                 : awi_fail(unlisted, "an earlier call failed, and there was no "
                                                      "host memory to keep its message");
    }
    const aw_status status = awi_fail(first->status, "%s", first->message);
    for (entry *error = pending->errors; error < pending->errors + pending->count; error++)
        if (error == first || error->was_returned)
            count_as_told(error, awi_this_thread());
    drop_reported(pending);
    return status;
}

void awi_free_pending(awi_pending *pending)
{
    for (size_t i = 0; i < pending->count; i++)
        free(pending->errors[i].message);
    free(pending->errors);
    *pending = (awi_pending){0};
}
