/* AW_ITEMS reductions at once. A template; see instance.cl. */

/* Each of the first `count` lanes brings one item to each reduction, in `items[r]`. The results are
 * striped: that of reduction r goes to lane r % AW_LANES, in `items[r / AW_LANES]`.
 *
 * It is a butterfly in which each of two partner lanes keeps half of the reductions and sends the
 * other half. So all steps together take about as many shuffles as there are reductions. */
AW_INLINE void AW_NAMED(warp_reduce_batched)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                             AW_TYPE *items, uint count)
{
    AW_UNROLL
    for (uint distance = 1; distance < AW_LANES; distance *= 2) {
        const uint span = 2 * distance, place = aw_lane() % span;
        const bool is_upper = place >= distance, has_upper = aw_lane() - place + distance < count;
        AW_EACH(k, AW_DIVIDE_UP(AW_ITEMS, span)) {
            const AW_TYPE even = items[2 * k], odd = items[min(2 * k + 1, (uint)(AW_ITEMS)-1)];
            const AW_TYPE sent = AW_NAMED(choose)(is_upper, even, odd);
            const AW_TYPE given = AW_NAMED(shuffle)(lanes, sent, aw_lane() ^ distance);
            const AW_TYPE lower = AW_NAMED(choose)(is_upper, given, even);
            const AW_TYPE upper = AW_NAMED(choose)(is_upper, odd, given);
            items[k] = lower;
            if (has_upper && k * span + place < (AW_ITEMS))
                items[k] = AW_OP(lower, upper);
        }
    }
}
