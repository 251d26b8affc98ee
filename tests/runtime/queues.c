/* The migration of a new buffer discards its contents, so no queue may touch the buffer until that
 * has ended. And NVIDIA's driver crashes on a migration behind the caller's user event. */
#include "runner.h"

#include "../devices/pretend.h"

enum { MAX_MIGRATIONS = 1024 };

/* Those that no clFinish() has followed. */
static struct {
    cl_command_queue queue;
    cl_mem buffer;
} migrations[MAX_MIGRATIONS];
static size_t migration_count, writes, early_writes;
static cl_command_queue migrated_in;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers,
                                  cl_mem_migration_flags flags, cl_uint waits,
                                  const cl_event *wait_list, cl_event *event)
{
    migrated_in = queue;
    for (cl_uint i = 0; i < count && migration_count < MAX_MIGRATIONS; i++) {
        migrations[migration_count].queue = queue;
        migrations[migration_count++].buffer = buffers[i];
    }
    return LOADERS(clEnqueueMigrateMemObjects)(queue, count, buffers, flags, waits, wait_list,
                                               event);
}

cl_int clFinish(cl_command_queue queue)
{
    for (size_t i = migration_count; i-- > 0;)
        if (migrations[i].queue == queue)
            migrations[i] = migrations[--migration_count];
    return LOADERS(clFinish)(queue);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t size, const void *host, cl_uint waits, const cl_event *wait_list,
                            cl_event *event)
{
    writes++;
    for (size_t i = 0; i < migration_count; i++)
        early_writes += migrations[i].buffer == buffer && migrations[i].queue != queue;
    return LOADERS(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, size, host, waits,
                                         wait_list, event);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void sort_waits_for_fresh_scratch(trial *t)
{
    enum { N = 70001 };
    uint32_t *const keys = host_items(t, AW_U32, N), *const values = host_items(t, AW_U32, N);
    for (uint32_t i = 0; i < N; i++) {
        keys[i] = N - 1 - i;
        values[i] = i;
    }
    const aw_view key_view = aw_host(AW_U32, keys, N), value_view = aw_host(AW_U32, values, N);
    expect_ok(t, aw_limit_scratch(t->aw, 1 << 20));
    expect_ok(t, aw_sort(t->aw, key_view, key_view,
                         AW_SORT(.values_in = value_view, .values_out = value_view)));
    expect(t, writes > 0 && early_writes == 0);
    for (uint32_t i = 0; i < N; i++)
        expect(t, keys[i] == i && values[i] == N - 1 - i);
}

static void scratch_migrates_aside(trial *t)
{
    const aw_view data = device_output(t, AW_U32, long_length(t));
    expect_ok(t, aw_trim_scratch(t->aw));
    migrated_in = NULL;
    expect_ok(t, aw_sort(t->aw, data, data, NULL));
    expect(t, migrated_in && migrated_in != aw_cl_queue(t->aw));
}

static const conformance_case cases[] = {
    {"queues/sort", sort_waits_for_fresh_scratch, FIRST_SETTING},
    {"queues/scratch", scratch_migrates_aside, FIRST_SETTING},
};
SUITE(runtime, cases);
