/* Runs splat.h on a made-up frame. */
#include "../example.h"

#include "splat_serial.h"

enum { SPLATS = 20000, ROOM = LIST_ROOM(SPLATS) };

int main(void)
{
    static splat splats[SPLATS];
    static uint32_t listed[ROOM], starts[TILES + 1];
    make_splats(splats, SPLATS);

    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);
    const bins to = {.listed = aw_host(AW_U32, listed, ROOM),
                     .starts = aw_host(AW_U32, starts, TILES + 1),
                     .keys = allocate(aw, AW_U64, ROOM),
                     .owners = allocate(aw, AW_U32, ROOM),
                     .count = allocate(aw, AW_U32, 1)};
    bin_splats(aw, aw_host(SPLAT, splats, SPLATS), &to);
    require(aw_wait(aw) == AW_OK);
    aw_close(aw);

    require(are_right_bins(splats, SPLATS, listed, starts));
    printf("%d splats touch tiles %u times\n", SPLATS, starts[TILES]);
    return EXIT_SUCCESS;
}
