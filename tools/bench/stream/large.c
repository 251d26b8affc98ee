/* Host views of u64 that are eight times the scratch limit. */
#include "parallel_sort.h"
#include "row.h"

#include <pthread.h>
#include <stdlib.h>

enum { LIMIT_SHARE = 8, THREADS = 16, PINNED_BYTES = 256 << 20 };

typedef struct large {
    uint64_t *keys, *sorted;
    uint64_t key_sum, total;
    cl_mem pinned, target;
    void *mapped;
} large;

/* One thread's part of making the keys, or of going through the sorted ones. */
typedef struct part {
    const job *j;
    uint64_t first, end, sum;
    bool is_in_order;
} part;

static void *make_keys(void *opaque)
{
    part *const p = opaque;
    const large *const l = p->j->state;
    for (uint64_t i = p->first; i < p->end; i++)
        p->sum += l->keys[i] = scramble(i);
    return NULL;
}

static void *survey_sorted(void *opaque)
{
    part *const p = opaque;
    const large *const l = p->j->state;
    for (uint64_t i = p->first; i < p->end; i++) {
        p->sum += l->sorted[i];
        p->is_in_order &= i == 0 || l->sorted[i - 1] < l->sorted[i];
    }
    return NULL;
}

static part in_parts(const job *j, void *(*work)(void *))
{
    part parts[THREADS], whole = {.is_in_order = true};
    pthread_t threads[THREADS];
    for (uint64_t i = 0; i < THREADS; i++) {
        parts[i] = (part){j, j->n * i / THREADS, j->n * (i + 1) / THREADS, 0, true};
        if (pthread_create(&threads[i], NULL, work, &parts[i]) != 0)
            abort();
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        whole.sum += parts[i].sum;
        whole.is_in_order &= parts[i].is_in_order;
    }
    return whole;
}

static void prepare(job *j)
{
    large *const l = j->state = must_allocate(1, sizeof *l);
    l->keys = must_allocate(j->n, sizeof *l->keys);
    l->sorted = must_allocate(j->n, sizeof *l->sorted);
    l->key_sum = in_parts(j, make_keys).sum;
    j->bytes = j->n * sizeof *l->keys;
    aw_limit_scratch(j->aw, j->bytes / LIMIT_SHARE > 1 << 20 ? j->bytes / LIMIT_SHARE : 1 << 20);
}

static void finish(job *j)
{
    large *const l = j->state;
    aw_limit_scratch(j->aw, 0);
    if (l->mapped)
        clEnqueueUnmapMemObject(aw_cl_queue(j->aw), l->pinned, l->mapped, 0, NULL, NULL);
    if (l->pinned)
        clReleaseMemObject(l->pinned);
    if (l->target)
        clReleaseMemObject(l->target);
    free(l->keys);
    free(l->sorted);
}

static aw_status run_reduce(job *j)
{
    large *const l = j->state;
    return aw_reduce(j->aw, aw_host_const(AW_U64, l->keys, j->n), aw_host(AW_U64, &l->total, 1),
                     NULL);
}

static bool check_reduce(const job *j)
{
    const large *const l = j->state;
    return l->total == l->key_sum;
}

/* As many bytes, from memory that is pinned already. */
static aw_status upload_pinned(job *j)
{
    large *const l = j->state;
    cl_command_queue queue = aw_cl_queue(j->aw);
    if (!l->pinned) {
        l->pinned =
            clCreateBuffer(aw_cl_context(j->aw), CL_MEM_ALLOC_HOST_PTR, PINNED_BYTES, NULL, NULL);
        l->target =
            clCreateBuffer(aw_cl_context(j->aw), CL_MEM_READ_WRITE, PINNED_BYTES, NULL, NULL);
        l->mapped = clEnqueueMapBuffer(queue, l->pinned, CL_TRUE, CL_MAP_WRITE, 0, PINNED_BYTES, 0,
                                       NULL, NULL, NULL);
    }
    for (uint64_t done = 0; done < j->bytes; done += PINNED_BYTES) {
        const uint64_t bytes = j->bytes - done < PINNED_BYTES ? j->bytes - done : PINNED_BYTES;
        if (clEnqueueWriteBuffer(queue, l->target, CL_FALSE, 0, bytes, l->mapped, 0, NULL, NULL) !=
            CL_SUCCESS)
            return AW_ERROR_DRIVER;
    }
    return AW_OK;
}

static aw_status run_sort(job *j)
{
    const large *const l = j->state;
    return aw_sort(j->aw, aw_host_const(AW_U64, l->keys, j->n), aw_host(AW_U64, l->sorted, j->n),
                   NULL);
}

/* The keys are all different. */
static bool check_sort(const job *j)
{
    const part found = in_parts(j, survey_sorted);
    return found.is_in_order && found.sum == ((const large *)j->state)->key_sum;
}

#ifdef BENCH_HAS_PARALLEL_SORT
/* In place, so its first call is the one to time; see `is_huge`. */
static void sort_on_host(job *j)
{
    parallel_sort(((const large *)j->state)->keys, j->n);
}
#else
#define sort_on_host NULL
#endif

#define LARGE .items = UINT64_C(1) << 31, .is_huge = true, .peer_differs = true, .finish = finish

static const row rows[] = {
    {"large/reduce", prepare, run_reduce, check_reduce, "pinned upload", NULL, LARGE,
     .queue_peer = upload_pinned},
    {"large/sort", prepare, run_sort, check_sort, "libstdc++ parallel sort", NULL, LARGE,
     .host_peer = sort_on_host},
};
ROWS(stream, rows);
