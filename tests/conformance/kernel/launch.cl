/* Kernels for launch.c. */

/* Records the flat ids at the place that OpenCL's own ids give. */
AW_KERNEL void ids(AW_VIEW(uint4, out))
{
    const size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    aw_items(out)[row * get_global_size(0) + get_global_id(0)] =
        (uint4)((uint)aw_global_id(), aw_local_id(), (uint)aw_group_id(), (uint)aw_global_count());
}

#ifndef IDS_ONLY
/* Adds `factor` times each item of `in` to `out`, by way of a neighbour's local memory. */
AW_KERNEL void add_scaled(AW_VIEW(const uint, in), AW_VIEW(uint, out), uint factor,
                          local uint *room)
{
    const ulong i = aw_global_id();
    const uint cell = AW_GROUP_SIZE - 1 - aw_local_id();
    room[cell] = i < aw_length(in) ? aw_items(in)[i] : 0;
    aw_group_sync(); /* Only so that the compiler keeps the memory. */
    if (i < aw_length(in) && i < aw_length(out))
        aw_items(out)[i] += factor * room[cell];
}

/* Appends a copy of each item, and counts them in the very word that holds the length. */
AW_KERNEL void duplicate(AW_VIEW(const uint, live), AW_VIEW(uint, all), AW_VIEW(uint, count))
{
    const ulong i = aw_global_id();
    if (i < aw_length(live)) {
        atomic_inc(aw_items(count));
        aw_items(all)[aw_length(live) + i] = aw_items(live)[i];
    }
}

/* Adds up a tree in one launch. Node k has the children 2k and 2k + 1, and each work-item starts at
 * a leaf. Siblings are far apart in the grid, and the later to arrive goes on to their parent. */
AW_KERNEL void sum_tree(AW_VIEW(uint, sums), AW_VIEW(uint, arrivals), uint salt)
{
#if AW_HAS_DEVICE_FENCE
    const uint leaves = aw_length(arrivals), i = aw_global_id();
    global uint *const sums = aw_items(sums);
    if (i >= leaves)
        return;
    uint node = leaves + (i < leaves / 2 ? 2 * i : 2 * (leaves - i) - 1);
    for (sums[node] = node * salt; node > 1; node /= 2) {
        aw_device_fence(); /* This node's sum is stored before its arrival is counted. */
        if (atomic_inc(&aw_items(arrivals)[node / 2]) % 2 == 0)
            return;
        aw_device_fence(); /* The sibling's arrival is seen before its sum is read. */
        sums[node / 2] = sums[node] + sums[node ^ 1];
    }
#else
    aw_items(sums)[0] = 1;
#endif
}

/* `out` has the sum, least and greatest of `in` by global atomics, then the same by way of local
 * ones, then a counter. `tickets[t]` counts the work-items to which that counter returned t. */
#define DEFINE_ATOMICS(real, suffix)                                                          \
    AW_KERNEL void atomics_##suffix(AW_VIEW(const real, in), AW_VIEW(real, out),              \
                                    AW_VIEW(uint, tickets))                                   \
    {                                                                                         \
        local real sum, least, most;                                                          \
        global real *const cells = aw_items(out);                                             \
        if (aw_local_id() == 0) {                                                             \
            sum = 0;                                                                          \
            least = most = NAN;                                                               \
        }                                                                                     \
        aw_group_sync(); /* The cells are set. */                                             \
        if (aw_global_id() < aw_length(in)) {                                                 \
            const real item = aw_items(in)[aw_global_id()], term = isfinite(item) ? item : 0; \
            aw_atomic_add_##suffix(&cells[0], term);                                          \
            aw_atomic_min_##suffix(&cells[1], item);                                          \
            aw_atomic_max_##suffix(&cells[2], item);                                          \
            aw_local_atomic_add_##suffix(&sum, term);                                         \
            aw_local_atomic_min_##suffix(&least, item);                                       \
            aw_local_atomic_max_##suffix(&most, item);                                        \
            atomic_inc(&aw_items(tickets)[(uint)aw_atomic_add_##suffix(&cells[6], 1)]);       \
        }                                                                                     \
        aw_group_sync(); /* All have added to them. */                                        \
        if (aw_local_id() == 0) {                                                             \
            aw_atomic_add_##suffix(&cells[3], sum);                                           \
            aw_atomic_min_##suffix(&cells[4], least);                                         \
            aw_atomic_max_##suffix(&cells[5], most);                                          \
        }                                                                                     \
    }
DEFINE_ATOMICS(float, f32)
#if AW_HAS_F64_ATOMICS
DEFINE_ATOMICS(double, f64)
#endif
#endif
