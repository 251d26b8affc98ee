#include "boost_peers.h"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/lambda.hpp>

namespace compute = boost::compute;

bool run_boost(boost_work work, const boost_call *call)
try {
    compute::command_queue queue(call->queue);
    const compute::buffer in_buffer(call->in), out_buffer(call->out);
    const auto in = compute::make_buffer_iterator<cl_uint>(in_buffer), end = in + call->n;
    const auto out = compute::make_buffer_iterator<cl_uint>(out_buffer);
    if (work == BOOST_REDUCE) {
        compute::reduce(in, end, out, queue);
    } else if (work == BOOST_SCAN) {
        compute::exclusive_scan(in, end, out, queue);
    } else if (work == BOOST_SELECT) {
        const cl_uint kept = compute::copy_if(in, end, out, compute::_1 < (1U << 31), queue) - out;
        queue.enqueue_write_buffer(compute::buffer(call->count), 0, sizeof kept, &kept);
    } else {
        /* It sorts only in place. */
        compute::copy(in, end, out, queue);
        compute::sort(out, out + call->n, queue);
    }
    return true;
} catch (const std::exception &) {
    return false;
}
