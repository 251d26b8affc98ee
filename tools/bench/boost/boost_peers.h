/* Boost.Compute on the benchmark's own queue and buffers of u32. Each returns whether it worked. */
#ifndef BENCH_BOOST_PEERS_H
#define BENCH_BOOST_PEERS_H

#include <anywarp/base.h>

AW_BEGIN_DECLS

typedef struct boost_call {
    cl_command_queue queue;
    cl_mem in, out, count;
    size_t n;
} boost_call;

typedef enum boost_work { BOOST_REDUCE, BOOST_SCAN, BOOST_SELECT, BOOST_SORT } boost_work;

bool run_boost(boost_work work, const boost_call *call);

AW_END_DECLS

#endif
