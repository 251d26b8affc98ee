#include "runtime/spoiled.h"

#include "support/error.h"

#include <stdlib.h>
#include <string.h>

/* A stain is one spoiled extent. Once a thread has this many in a buffer, a new one is merged into
 * the nearest, which then also covers the bytes between them.
 */
enum { MOST_STAINS = 256 };

typedef struct stain {
    struct stain *next; /* Oldest first. */
    awi_extent extent;
    const char *writer;
    awi_cause cause;
    char message[];
} stain;

/* The buffer is retained, so that the driver cannot give its handle to a new one. */
typedef struct awi_spoiled_space {
    struct awi_spoiled_space *next;
    cl_mem buffer;
    stain *stains;
} space_stains;

static space_stains *find_space(const awi_spoiled *spoiled, cl_mem buffer)
{
    space_stains *space = spoiled->spaces;
    while (space && space->buffer != buffer)
        space = space->next;
    return space;
}

static aw_status add_space(awi_spoiled *spoiled, cl_mem buffer, space_stains **added)
{
    space_stains *const space = malloc(sizeof *space);
    if (!space)
        return awi_out_of_memory();
    const cl_int code = buffer ? clRetainMemObject(buffer) : CL_SUCCESS;
    if (code != CL_SUCCESS) {
        free(space);
        return awi_cl_status(code, "clRetainMemObject");
    }
    *space = (space_stains){spoiled->spaces, buffer, NULL};
    *added = spoiled->spaces = space;
    return AW_OK;
}

static void remove_stain(stain **link)
{
    stain *const removed = *link;
    *link = removed->next;
    free(removed);
}

static void remove_stains(space_stains *space)
{
    while (space->stains)
        remove_stain(&space->stains);
}

static void remove_clean_spaces(awi_spoiled *spoiled)
{
    for (space_stains **link = &spoiled->spaces; *link;) {
        space_stains *const space = *link;
        if (space->stains) {
            link = &space->next;
            continue;
        }
        *link = space->next;
        if (space->buffer)
            clReleaseMemObject(space->buffer);
        free(space);
    }
}

static bool insert_stain(stain **link, awi_extent extent, const char *writer,
                         const awi_cause *cause)
{
    const size_t size = strlen(cause->message) + 1;
    stain *const added = malloc(sizeof *added + size);
    if (!added)
        return false;
    *added = (stain){*link, extent, writer, *cause};
    added->cause.message = memcpy(added->message, cause->message, size);
    *link = added;
    return true;
}

static awi_extent hull(awi_extent a, awi_extent b)
{
    return awi_stretch_extent(awi_min(a.begin, b.begin), awi_max(a.end, b.end));
}

static uint64_t distance(awi_extent a, awi_extent b)
{
    return awi_what_is_left(awi_max(a.begin, b.begin), awi_min(a.end, b.end));
}

/* Gives the stains of exited threads to AWI_NO_THREAD, so that they share one MOST_STAINS. */
static void disown_stains(space_stains *space)
{
    awi_thread running = awi_this_thread();
    for (stain *at = space->stains; at; at = at->next) {
        if (at->cause.thread == running || awi_is_running(at->cause.thread))
            running = at->cause.thread;
        else
            at->cause.thread = AWI_NO_THREAD;
    }
}

static aw_status add_stain(space_stains *space, awi_extent extent, const char *writer,
                           const awi_cause *cause)
{
    disown_stains(space);
    const awi_thread thread = awi_is_running(cause->thread) ? cause->thread : AWI_NO_THREAD;
    stain **link = &space->stains, *nearest = NULL;
    size_t count = 0;
    for (; *link; link = &(*link)->next) {
        stain *const at = *link;
        if (at->cause.thread != thread)
            continue;
        if (at->extent.begin <= extent.begin && extent.end <= at->extent.end &&
            awi_extent_masks(at->extent, extent) &&
            at->cause.only_for_owner <= cause->only_for_owner)
            return AW_OK;
        if (!count++ || distance(at->extent, extent) < distance(nearest->extent, extent))
            nearest = at;
    }
    if (count < MOST_STAINS)
        return insert_stain(link, extent, writer, cause) ? AW_OK : awi_out_of_memory();
    nearest->extent = hull(nearest->extent, extent);
    nearest->cause.only_for_owner &= cause->only_for_owner;
    return AW_OK;
}

aw_status awi_spoil(awi_spoiled *spoiled, cl_mem space, awi_extent extent, const char *writer,
                    const awi_cause *cause)
{
    space_stains *found = find_space(spoiled, space);
    const aw_status status = found ? AW_OK : add_space(spoiled, space, &found);
    return found ? add_stain(found, extent, writer, cause) : status;
}

const awi_cause *awi_why_spoiled(const awi_spoiled *spoiled, cl_mem space, awi_extent extent)
{
    const space_stains *const found = find_space(spoiled, space);
    for (const stain *at = found ? found->stains : NULL; at; at = at->next)
        if (awi_extents_meet(at->extent, extent) &&
            (!at->cause.only_for_owner || at->cause.thread == awi_this_thread()))
            return &at->cause;
    return NULL;
}

/* Takes `gone` out of a stain that it does not wholly cover. One that cannot be split stays. */
static void cut_stain(stain *at, awi_extent gone, bool may_split)
{
    awi_extent after = at->extent;
    after.begin = gone.end;
    if (gone.begin <= at->extent.begin)
        at->extent = after;
    else if (gone.end >= at->extent.end ||
             (may_split && insert_stain(&at->next, after, at->writer, &at->cause)))
        at->extent.end = gone.begin;
}

void awi_mend(awi_spoiled *spoiled, cl_mem space, awi_extent extent, const char *writer)
{
    space_stains *const found = find_space(spoiled, space);
    if (!found)
        return;
    size_t count = 0;
    for (const stain *at = found->stains; at; at = at->next)
        count++;
    for (stain **link = &found->stains; *link;) {
        stain *const at = *link;
        const bool is_mended = awi_extents_meet(extent, at->extent) &&
                               awi_extent_masks(extent, at->extent) &&
                               (!writer || writer == at->writer);
        if (is_mended && extent.begin <= at->extent.begin && at->extent.end <= extent.end) {
            remove_stain(link);
            continue;
        }
        if (is_mended)
            cut_stain(at, extent, count < MOST_STAINS);
        link = &at->next;
    }
    remove_clean_spaces(spoiled);
}

void awi_forgive(awi_spoiled *spoiled)
{
    for (space_stains *space = spoiled->spaces; space; space = space->next) {
        disown_stains(space);
        for (stain **link = &space->stains; *link;) {
            awi_cause *const cause = &(*link)->cause;
            cause->only_for_owner = true;
            if (cause->thread == awi_this_thread() || cause->thread == AWI_NO_THREAD)
                remove_stain(link);
            else
                link = &(*link)->next;
        }
    }
    remove_clean_spaces(spoiled);
    spoiled->unlisted = AW_OK;
}

void awi_forget_spoiled_buffer(awi_spoiled *spoiled, cl_mem space)
{
    awi_mend(spoiled, space, awi_stretch_extent(0, UINT64_MAX), NULL);
}

void awi_forget_released_buffers(awi_spoiled *spoiled)
{
    for (space_stains *space = spoiled->spaces; space; space = space->next) {
        /* A count of 1 is our own reference, so no other thread can be changing it. */
        cl_uint references = 0;
        if (space->buffer &&
            clGetMemObjectInfo(space->buffer, CL_MEM_REFERENCE_COUNT, sizeof references,
                               &references, NULL) == CL_SUCCESS &&
            references == 1)
            remove_stains(space);
    }
    remove_clean_spaces(spoiled);
}

void awi_free_spoiled(awi_spoiled *spoiled)
{
    for (space_stains *space = spoiled->spaces; space; space = space->next)
        remove_stains(space);
    remove_clean_spaces(spoiled);
}
