/* Builds the hierarchy and fits its boxes in one pass from the leaves up (Apetrei, 2014).
 * Node k parts leaf k from leaf k + 1, and its children are branches 2k and 2k + 1. */

/* As in bvh.h, but aligned for wide loads and stores. */
typedef struct box {
    float low[3], high[3];
} __attribute__((aligned(8))) box;

typedef struct branch {
    box bounds;
    uint target, leaves;
} __attribute__((aligned(32))) branch;

/* How far apart leaves k and k + 1 are. Where their codes are equal, their places decide. */
ulong gap_after(global const uint *codes, uint k)
{
    return upsample(codes[k] ^ codes[k + 1], k ^ (k + 1));
}

AW_KERNEL void grow(AW_VIEW(const box, boxes), AW_VIEW(const uint, codes),
                    AW_VIEW(const uint, order), AW_VIEW(uint, arrivals), AW_VIEW(branch, branches))
{
    const uint count = aw_length(boxes);
    if (aw_global_id() >= count)
        return;
    uint first = aw_global_id();
    const uint leaf = aw_items(order)[first];
    branch subtree = {aw_items(boxes)[leaf], leaf, 1};

    while (subtree.leaves < count) {
        /* A subtree joins the nearer of its two neighbours. */
        const uint last = first + subtree.leaves - 1;
        const bool is_left =
            first == 0 || (last < count - 1 && gap_after(aw_items(codes), last) <
                                                   gap_after(aw_items(codes), first - 1));
        const uint node = is_left ? last : first - 1;
        global branch *const own = &aw_items(branches)[2 * node + !is_left];
        global branch *const sibling = &aw_items(branches)[2 * node + is_left];

        *own = subtree;
        aw_device_fence(); /* The branch is written before its arrival is counted. */
        if (atomic_inc(&aw_items(arrivals)[node]) == 0)
            return;
        aw_device_fence(); /* The sibling's arrival is seen before its branch is read. */
        const branch other = *sibling;

        AW_EACH(axis, 3) {
            subtree.bounds.low[axis] = fmin(subtree.bounds.low[axis], other.bounds.low[axis]);
            subtree.bounds.high[axis] = fmax(subtree.bounds.high[axis], other.bounds.high[axis]);
        }
        subtree.target = node;
        subtree.leaves += other.leaves;
        first -= is_left ? 0 : other.leaves;
    }
    aw_items(branches)[2 * (count - 1)] = subtree;
}
