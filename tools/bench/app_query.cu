#include "app_query.h"

#include "peers.h"

#include "items.cuh"

#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_topk.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <climits>

namespace
{

/* The flags have few values, so one reduction can keep a summary for each pair of them. */
struct summaries {
    summary of[GROUPS];
};

__host__ __device__ summary no_rows()
{
    return {0, 0, 0, 0, 0, 0, INT_MAX, INT_MIN};
}

struct join_summaries {
    __device__ summary operator()(const summary &a, const summary &b) const
    {
        return {a.quantity + b.quantity,     a.price + b.price,        a.discounted + b.discounted,
                a.charged + b.charged,       a.discount + b.discount,  a.rows + b.rows,
                min(a.cheapest, b.cheapest), max(a.dearest, b.dearest)};
    }

    __device__ summaries operator()(summaries a, const summaries &b) const
    {
#pragma unroll
        for (int group = 0; group < GROUPS; group++)
            a.of[group] = (*this)(a.of[group], b.of[group]);
        return a;
    }
};

struct summaries_of_row {
    const u8 *flags;
    const u16 *days;
    const i32 *measures;
    size_t n;

    __device__ summaries operator()(u32 i) const
    {
        const i32 price = measures[PRICE * n + i], discount = measures[DISCOUNT * n + i];
        const i64 discounted = i64{price} * (100 - discount);
        const summary own = {measures[QUANTITY * n + i],
                             price,
                             discounted,
                             discounted * (100 + measures[TAX * n + i]),
                             discount,
                             1,
                             price,
                             price};
        const int own_group = flags[i] * STATUSES + flags[n + i];
        const bool is_due = days[i] <= LAST_DAY;
        summaries all;
#pragma unroll
        for (int group = 0; group < GROUPS; group++)
            all.of[group] = is_due && group == own_group ? own : no_rows();
        return all;
    }
};

struct list_groups {
    const summaries *all;
    uchar2 *flags;
    summary *listed;
    u32 *count;

    __device__ void operator()(int) const
    {
        u32 found = 0;
        for (int group = 0; group < GROUPS; group++)
            if (all->of[group].rows) {
                flags[found] = make_uchar2(group / STATUSES, group % STATUSES);
                listed[found++] = all->of[group];
            }
        *count = found;
    }
};

/* CUB has no hash table, so this is a plain one, with linear probing. A slot has a part's size,
 * which is never 0, above its key. */
struct size_table {
    unsigned long long *slots;
    u32 slot_count;

    __device__ u32 home(u32 key) const
    {
        key *= 0x85ebca6b;
        return __umulhi((key ^ key >> 15) * 0xc2b2ae35, slot_count);
    }

    __device__ u32 after(u32 at) const
    {
        return at + 1 < slot_count ? at + 1 : 0;
    }
};

struct insert_part {
    size_table table;
    const u32 *parts;
    size_t m;

    __device__ void operator()(u32 i) const
    {
        if (parts[PART_KIND * m + i] != 0)
            return;
        const u32 key = parts[PART_KEY * m + i];
        const u64 slot = u64{parts[PART_SIZE * m + i]} << 32 | key;
        for (u32 at = table.home(key); atomicCAS(&table.slots[at], 0, slot);)
            at = table.after(at);
    }
};

/* A row's rank and number. The rank is 0 if the table lacks its part. */
struct probe_row {
    size_table table;
    const u32 *sold, *prices;

    __device__ cuda::std::tuple<u64, u32> operator()(u32 i) const
    {
        const u32 key = sold[i], price = prices[i];
        u64 slot;
        for (u32 at = table.home(key); (slot = table.slots[at]) && u32(slot) != key;)
            at = table.after(at);
        return {slot ? slot >> 32 << 32 | price : 0, i};
    }
};

struct has_rank {
    __device__ bool operator()(const cuda::std::tuple<u64, u32> &row) const
    {
        return cuda::std::get<0>(row) != 0;
    }
};

} // namespace

void cub_query(peer_call *call)
{
    const size_t n = call->n, m = call->numbers[0];
    const auto rows = thrust::make_counting_iterator(u32{0});
    scratch_parts scratch(call);
    summaries *const all = scratch.take<summaries>(1), none;
    const size_table table{scratch.take<unsigned long long>(m + 1), u32(m + 1)};
    u64 *const ranks = scratch.take<u64>(n), *const best_ranks = scratch.take<u64>(BEST);
    u32 *const joined = scratch.take<u32>(n), *const best_rows = scratch.take<u32>(BEST);
    u32 *const found = scratch.take<u32>(1);

    std::fill_n(none.of, GROUPS, no_rows());
    const summaries_of_row of_row{input<u8>(call, FLAGS), input<u16>(call, DAYS),
                                  input<i32>(call, MEASURES), n};
    cub::DeviceReduce::TransformReduce(CUB_REST(scratch), rows, all, count(call), join_summaries{},
                                       of_row, none);
    if (call->scratch) {
        cub::DeviceFor::Bulk(1,
                             list_groups{all, output<uchar2>(call, GROUP_FLAGS),
                                         output<summary>(call, SUMMARIES), out(call, GROUP_COUNT)});
        cudaMemsetAsync(table.slots, 0, table.slot_count * sizeof *table.slots);
        cub::DeviceFor::Bulk(u32(m), insert_part{table, in(call, PARTS), m});
    }
    const probe_row probe{table, in(call, PARTS_SOLD), in(call, MEASURES) + PRICE * n};
    cub::DeviceSelect::If(CUB_REST(scratch), thrust::make_transform_iterator(rows, probe),
                          thrust::make_zip_iterator(ranks, joined), found, count(call), has_rank{});

    /* Top-k takes its length from the host, and leaves its results in no order. */
    u32 matches = n;
    if (call->scratch)
        cudaMemcpy(&matches, found, sizeof matches, cudaMemcpyDeviceToHost);
    const u32 kept = std::min<u32>(matches, BEST);
    using namespace cuda::execution;
    cub::DeviceTopK::MaxPairs(CUB_REST(scratch), ranks, best_ranks, joined, best_rows, matches,
                              kept,
                              require(determinism::not_guaranteed, output_ordering::unsorted));
    cub::DeviceRadixSort::SortPairsDescending(CUB_REST(scratch), best_ranks,
                                              output<u64>(call, BEST_RANKS), best_rows,
                                              out(call, BEST_ROWS), kept);
}
