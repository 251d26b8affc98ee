/* The core's rows again, with Boost.Compute for a peer: it too runs on any OpenCL device. */
#include "boost_peers.h"
#include "row.h"

#ifdef BENCH_HAS_BOOST
static aw_status run_peer(job *j)
{
    const boost_call call = {aw_cl_queue(j->aw), aw_view_buffer(j->in[0], NULL),
                             aw_view_buffer(j->out[0], NULL), aw_view_buffer(j->out[1], NULL),
                             j->n};
    return run_boost((boost_work)j->parameter, &call) ? AW_OK : AW_ERROR_DRIVER;
}
#define BOOST_PEER run_peer
#else
#define BOOST_PEER NULL
#endif

#define BESIDE_BOOST(work) \
    .peer_name = "Boost.Compute", .parameter = (work), .queue_peer = BOOST_PEER

static const row rows[] = {
    {"boost/reduce", BESIDE_BOOST(BOOST_REDUCE), .draw = "reduce u32"},
    {"boost/scan", BESIDE_BOOST(BOOST_SCAN), .draw = "scan u32 exclusive"},
    {"boost/select", BESIDE_BOOST(BOOST_SELECT), .draw = "select u32"},
    {"boost/sort", BESIDE_BOOST(BOOST_SORT), .draw = "sort u32"},
};
ROWS(boost, rows);
