/* Binning Gaussian splats into the tiles of a frame. */
#include "apps.h"
#include "row.h"

#include "examples/process_geometry/splat_serial.h"

static void prepare(job *j)
{
    const uint64_t room = j->numbers[SPLAT_ROOM] = LIST_ROOM(j->n);
    make_splats(add_input(j, SPLAT, j->n), (uint32_t)j->n);
    add_output(j, AW_U32, room);
    add_output(j, AW_U32, TILES + 1);
    bins *const to = j->state = must_allocate(1, sizeof *to);
    *to = (bins){j->out[SPLAT_LISTED], j->out[SPLAT_STARTS]};
    to->keys = add_scratch(j, AW_U64, room);
    to->owners = add_scratch(j, AW_U32, room);
    to->count = add_scratch(j, AW_U32, 1);
}

static aw_status run(job *j)
{
    return bin_splats(j->aw, j->in[0], j->state);
}

static bool check(const job *j)
{
    return are_right_bins(j->host_in[0], (uint32_t)j->n, j->host_out[SPLAT_LISTED],
                          j->host_out[SPLAT_STARTS]);
}

static const row rows[] = {
    {"app/splat", prepare, run, check, "CUB", PEER(cub_splat), .items = 2000000},
};
ROWS(app_splat, rows);
