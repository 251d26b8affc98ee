#include "sum_forms.h"

const char *name_of_form(sum_form form)
{
    static const char *const names[SUM_FORMS] = {"reduce",
                                                 "scan",
                                                 "reproducible reduce",
                                                 "reproducible scan",
                                                 "segmented reduce",
                                                 "segmented scan",
                                                 "even reduce",
                                                 "scan by key",
                                                 "reduce by group",
                                                 "reduce by key",
                                                 "group-by",
                                                 "histogram",
                                                 "atomic histogram",
                                                 "sparse row"};
    return names[form];
}

uint64_t outputs_of_form(sum_form form, uint64_t count)
{
    const bool scans = form == BY_SCAN || form == BY_FIXED_SCAN || form == BY_SEGMENTED_SCAN ||
                       form == BY_KEYED_SCAN;
    return scans ? count : 1;
}

aw_status sum_by(aw_context *aw, sum_form form, aw_view in, aw_view out,
                 const aw_reduce_options *options)
{
    const uint64_t n = aw_view_capacity(in);
    const aw_view zeros = aw_constant(aw_u32(0), n), even = aw_even_offsets(1, n);
    /* The map hides from the planner that the segments are even. */
    const aw_view offsets = form == BY_EVEN_REDUCE ? even : aw_map(AW_U64, aw_expr("a"), even);
    const aw_function op = options->op;
    const aw_view init = options->init;
    switch (form) {
    case BY_REDUCE:
    case BY_FIXED_REDUCE:
        return aw_reduce(aw, in, out,
                         AW_REDUCE(.op = op, .init = init, .reproducible = form != BY_REDUCE));
    case BY_SCAN:
    case BY_FIXED_SCAN:
        return aw_scan(aw, in, out,
                       AW_SCAN(.op = op, .init = init, .reproducible = form != BY_SCAN));
    case BY_SEGMENTED_REDUCE:
    case BY_EVEN_REDUCE:
        return aw_segmented_reduce(aw, in, offsets, out,
                                   AW_SEGMENTED_REDUCE(.op = op, .init = init));
    case BY_SEGMENTED_SCAN:
        return aw_segmented_scan(aw, in, offsets, out, AW_SEGMENTED_SCAN(.op = op, .init = init));
    case BY_KEYED_SCAN:
        return aw_scan_by_key(aw, zeros, in, out, AW_SCAN_BY_KEY(.op = op, .init = init));
    case BY_KEYED_REDUCE:
        return aw_reduce_by_key(aw, zeros, in, aw_discard(AW_U32, 1), out, aw_discard(AW_U64, 1),
                                AW_REDUCE_BY_KEY(.op = op));
    case BY_NUMBERED_GROUP:
        return aw_reduce_by_group(aw, zeros, in, out, AW_REDUCE_BY_GROUP(.op = op, .init = init));
    case BY_KEYED_GROUP:
        return aw_group_by(aw, zeros, in, aw_discard(AW_U32, 1), out, aw_discard(AW_U64, 1),
                           AW_GROUP_BY(.op = op));
    case BY_SPARSE_ROW:
        return aw_csr_multiply(aw, (aw_csr){offsets, zeros, in}, aw_f32(1), out, NULL);
    default:
        return aw_histogram(aw, zeros, out,
                            AW_HISTOGRAM(.weights = in, .atomic = form != BY_HISTOGRAM));
    }
}
