#include "runtime/shared_programs.h"

#include <stdlib.h>

static awi_shared_program *entries;

static awi_shared_program *add_entry(cl_context cl, cl_device_id device, uint64_t key)
{
    awi_shared_program *const added = malloc(sizeof *added);
    awi_lock *const making = added ? awi_lock_new() : NULL;
    if (!making) {
        free(added);
        return NULL;
    }
    *added =
        (awi_shared_program){entries, .cl = cl, .device = device, .key = key, .making = making};
    entries = added;
    return added;
}

awi_shared_program *awi_take_shared(cl_context cl, cl_device_id device, uint64_t key)
{
    awi_lock_acquire(awi_process_lock());
    awi_shared_program *found = entries;
    while (found && (found->key != key || found->cl != cl || found->device != device))
        found = found->next;
    if (!found)
        found = add_entry(cl, device, key);
    if (found)
        found->users++;
    awi_lock_release(awi_process_lock());
    return found;
}

void awi_drop_shared(awi_shared_program *shared)
{
    awi_lock_acquire(awi_process_lock());
    const bool was_last = --shared->users == 0;
    if (was_last) {
        awi_shared_program **link = &entries;
        while (*link != shared)
            link = &(*link)->next;
        *link = shared->next;
    }
    awi_lock_release(awi_process_lock());
    if (!was_last)
        return;
    if (shared->program)
        clReleaseProgram(shared->program);
    awi_lock_free(shared->making);
    free(shared->source);
    free(shared);
}
