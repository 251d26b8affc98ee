/* The core's rows again, with Boost.Compute for a peer: it too runs on any OpenCL device. */
#include "boost_peers.h"
#include "row.h"

#ifdef BENCH_HAS_BOOST
static aw_status run_peer(job *j)
{
    const boost_call call = {aw_cl_queue(j->aw), aw_view_buffer(j->in[0], NULL),
                             aw_view_buffer(j->out[0], NULL), aw_view_buffer(j->out[1], NULL),
                             j->n};
    return run_boost((boost_work)j->numbers[0], &call) ? AW_OK : AW_ERROR_DRIVER;
}
#define BOOST_PEER run_peer
#else
#define BOOST_PEER NULL
#endif

static const char *const models[] = {"reduce/u32", "scan/u32", "select/half", "sort/u32"};

static const row *model_of(const job *j)
{
    return row_named(models[j->numbers[0]]);
}

static void prepare(job *j)
{
    j->numbers[0] = (uint64_t)j->parameter;
    j->parameter = model_of(j)->parameter;
    model_of(j)->prepare(j);
}

static aw_status run(job *j)
{
    return model_of(j)->run(j);
}

static bool check(const job *j)
{
    return model_of(j)->check(j);
}

#define BESIDE_BOOST(work) \
    prepare, run, check, "Boost.Compute", NULL, 1.0, work, .queue_peer = BOOST_PEER

static const row rows[] = {
    {"boost/reduce", BESIDE_BOOST(BOOST_REDUCE)},
    {"boost/scan", BESIDE_BOOST(BOOST_SCAN)},
    {"boost/select", BESIDE_BOOST(BOOST_SELECT)},
    {"boost/sort", BESIDE_BOOST(BOOST_SORT)},
};
ROWS(boost, rows);
