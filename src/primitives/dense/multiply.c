#include "primitives/dense/matrix.h"
#include "primitives/engine/tile.h"
#include "support/numbers.h"

enum { SHARE = 8, LARGEST_SIDE = 16, PANELS = 4, PANEL_PADDING = 4, LARGEST_PACKET = 4 };

typedef struct product {
    awi_matrix a, b, c;
    const awi_range *alpha, *beta;
} product;

/* The work-group is a square, and need not be a whole number of warps. */
static awi_tile choose_tile(awi_call *call, uint32_t bytes, uint32_t *side)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_MULTIPLY, (awi_demand){.item_bytes = bytes, .max_packet = LARGEST_PACKET});
    for (*side = LARGEST_SIDE; *side * *side > tile.group_size;)
        *side /= 2;
    tile.group_size = *side * *side;
    const uint32_t row_bytes = PANELS * tile.packet * (SHARE * *side + PANEL_PADDING) * bytes;
    tile.rows = (uint32_t)awi_min(tile.rows, device->local_bytes / row_bytes);
    return tile;
}

static void plan_multiply(awi_call *call, product p)
{
    if (p.c.by_columns)
        p = (product){awi_transposed(p.b), awi_transposed(p.a), awi_transposed(p.c), p.alpha,
                      p.beta};
    const aw_type type = p.c.items->type;
    uint32_t side;
    const awi_tile tile = choose_tile(call, awi_size_of(type), &side);
    awi_program *const program = awi_program_new(call, "device/dense/multiply.cl", tile);
    awi_range_slot(program, "a", awi_convert(call, p.a.items, type));
    awi_range_slot(program, "b", awi_convert(call, p.b.items, type));
    awi_range_slot(program, "c", p.c.items);
    awi_range_slot(program, "alpha", p.alpha ? p.alpha : awi_counting(call, type, 1, 1));
    if (p.beta)
        awi_range_slot(program, "beta", p.beta);
    awi_define(program, "UPDATE_HAS_BETA", p.beta != NULL);
    awi_define(program, "MULTIPLY_IS_F64", type == AW_F64);
    awi_define(program, "MULTIPLY_SIDE", side);
    awi_define(program, "MULTIPLY_A_RUNS_DOWN", !p.a.by_columns);
    awi_define(program, "MULTIPLY_B_RUNS_DOWN", p.b.by_columns);
    awi_keep_resident(call, program, tile);
    AWI_LAUNCH(program, "multiply", awi_square_count(call, &p.c, (uint64_t)SHARE * side),
               awi_arg_u64(p.c.rows), awi_arg_u64(p.c.columns), awi_arg_u64(p.a.columns),
               awi_arg_u64(p.a.leading), awi_arg_u64(p.b.leading), awi_arg_u64(p.c.leading));
}

aw_status aw_multiply(aw_context *context, aw_matrix a, aw_matrix b, aw_matrix c,
                      const aw_multiply_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_multiply_options *const own = AWI_OPTIONS(&call, options);
    product p = {.a = awi_matrix_input(&call, "a", &a)};
    p.b = awi_matrix_input(&call, "b", &b);
    p.c = awi_matrix_output(&call, "c", &c);
    awi_require_reals(&call, p.c.items);
    p.alpha = awi_optional_item(&call, "alpha", &own->alpha, p.c.items->type);
    p.beta = awi_optional_item(&call, "beta", &own->beta, p.c.items->type);
    awi_require_shape(&call, &p.b, p.a.columns, p.b.columns);
    awi_require_shape(&call, &p.c, p.a.rows, p.b.columns);
    if (!p.beta)
        awi_fills_matrix(&call, &p.c);
    else if (!p.c.items->readable)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "c: can only be written, but `beta` is given");
    if (awi_accept(&call))
        plan_multiply(&call, p);
    return awi_finish(&call);
}
