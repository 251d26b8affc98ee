#include "peers.h"

#include "items.cuh"

#include <cub/device/device_histogram.cuh>

template <typename T, typename> static void histogram(peer_call *call)
{
    const int bins = setting_of(call, SET_BINS);
    using level = std::conditional_t<std::is_integral_v<T>, int, T>;
    const level upper = std::is_integral_v<T> ? level(bins) : level(1);
    cub::DeviceHistogram::HistogramEven(CUB_SCRATCH(call), input<T>(call), out(call), bins + 1,
                                        level(0), upper, count(call));
}

/* CUB keeps a copy of the bins for each block, which for more than these takes gigabytes. */
peer_function cub_histogram(const draw *d)
{
    return d->of[SET_BINS] > 1 << 18 ? nullptr : FOR_TYPES(d, HISTOGRAM_TYPES, histogram);
}
