/* Sums rows of short items by patches; see cl/device/segments/row_reduce.cl. */
#include "primitives/segments/matrix.h"

#include "expr/known.h"
#include "primitives/segments/patch.h"
#include "support/numbers.h"

enum {
    SPARE_CELLS = AWI_WIDEST_WORD, /* That the kernel may read after the last row. */
    LONG_ROW_BYTES = 1024,
    /* Rows that start a multiple of this apart would be in the same few banks. */
    CROWDED_BYTES = 128
};

/* The kernel's `rows_layout`. */
typedef struct layout {
    uint32_t length, height, team;
} layout;

/* Whether the items are short numbers that plain assignment makes into sums. */
static bool are_short(aw_type item, aw_type sum)
{
    return awi_size_of(item) <= AWI_BANK_BYTES &&
           (awi_is_integer(item) ? awi_is_integer(sum) || sum == AW_F32
                                 : awi_is_float(item) && sum == AW_F32);
}

/* Whether the teams of even_reduce.c are as fast. The shorter the items, the fewer rows are. */
static bool suits_teams(uint64_t bytes, uint64_t length, awi_lines lines)
{
    const uint64_t leading = lines.count && !lines.are_columns ? lines.leading : length;
    const bool has_gaps = leading > length;
    const bool is_one_packet = !has_gaps && AWI_WIDEST_WORD % (length * bytes) == 0;
    const bool is_whole_packets = (leading | length) * bytes % AWI_WIDEST_WORD == 0;
    const bool has_long_runs = has_gaps && length * bytes >= LONG_ROW_BYTES;
    return is_one_packet || (bytes >= 2 && (is_whole_packets || has_long_runs)) ||
           (bytes >= 4 && !has_gaps);
}

static void launch(awi_call *call, awi_patches p, awi_reduction sum, awi_even even)
{
    const uint32_t stride = p.layout.stride, group = p.tile.group_size;
    const uint64_t size = awi_patch_size(&p, even.each->capacity * stride);
    layout l = {(uint32_t)even.length,
                (uint32_t)awi_max(1, awi_what_is_left(size, SPARE_CELLS) / stride)};
    if (l.height > 4 * group)
        l.height -= l.height % group;
    const bool is_aligned =
        p.tile.packet * p.cell_bytes == AWI_WIDEST_WORD && awi_rows_start_at(&p, AWI_WIDEST_WORD);
    p.layout.each = awi_odd_share(&p, l.length, awi_max(1, group / l.height),
                                  is_aligned ? AWI_WIDEST_WORD : AWI_BANK_BYTES);
    l.team = (uint32_t)awi_divide_up(l.length, p.layout.each);

    awi_program *const program =
        awi_whole_rows_program(call, "device/segments/row_reduce.cl", &p, sum.op, even.each);
    awi_result_slots(program, sum);
    awi_define(program, "ROWS_ARE_ALIGNED", is_aligned);
    awi_define(program, "ROWS_HAVE_TEAMS", l.team > 1);
    AWI_LAUNCH(program, "row_reduce", awi_divide_up(even.each->capacity, l.height),
               AWI_ARG_COPY(call, l), AWI_ARG_COPY(call, p.layout));
}

bool awi_plan_row_reduce(awi_call *call, awi_reduction sum, awi_even even, awi_lines lines)
{
    if (!awi_ok(call) || !are_short(sum.in->type, sum.out->type) ||
        awi_facts_of(call)->info.path == AW_PATH_SERIAL ||
        suits_teams(awi_size_of(sum.in->type), even.length, lines))
        return false;
    const awi_even_rows in = awi_even_rows_of(call, even, sum.in);
    if (!awi_is_contiguous(in.items))
        return false;
    awi_patches p = awi_patches_to_read(call, in, sum.out->type);
    if (even.length + AWI_SECTOR_BYTES + SPARE_CELLS >
        awi_patch_size(&p, even.each->capacity * even.length))
        return false;
    /* Gaps of less than a sector are read with the rows, and not used. */
    if ((in.leading - even.length) * p.cell_bytes >= AWI_SECTOR_BYTES ||
        in.leading * p.cell_bytes % CROWDED_BYTES == 0) {
        awi_cut_into_runs(&p, even.length, (uint32_t)even.length);
        p.layout.stride += p.layout.stride * p.cell_bytes % CROWDED_BYTES ? 0 : p.tile.packet;
    }
    launch(call, p, sum, even);
    return true;
}
