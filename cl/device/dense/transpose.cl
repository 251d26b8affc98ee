/* Copies a matrix that is stored by rows, a square of TRANSPOSE_SIDE at a time, to one that is
 * stored by columns if TRANSPOSE_TURNS. Local memory lets both sides be accessed along their own
 * grain. Slots: in, out. */
#include <anywarp/port/port.cl>

#define TRANSPOSE_TURN_COUNT AW_DIVIDE_UP(TRANSPOSE_SIDE *TRANSPOSE_SIDE, AW_GROUP_SIZE)

AW_INLINE uint transpose_line(uint turn)
{
    return (turn * AW_GROUP_SIZE + aw_local_id()) / TRANSPOSE_SIDE;
}

AW_INLINE uint transpose_along(uint turn)
{
    return (turn * AW_GROUP_SIZE + aw_local_id()) % TRANSPOSE_SIDE;
}

AW_KERNEL void transpose(AW_BINDINGS, ulong rows, ulong columns, ulong in_leading,
                         ulong out_leading)
{
    AW_OPEN_ENVIRONMENT(env);
    local in_t square[TRANSPOSE_SIDE][TRANSPOSE_SIDE + 1]; /* A column then spans all banks. */
    /* Neighbouring work-groups write neighbouring memory. */
    const uint squares_down = AW_DIVIDE_UP(rows, TRANSPOSE_SIDE), number = get_group_id(0);
    const ulong top = (ulong)(number % squares_down) * TRANSPOSE_SIDE;
    const ulong left = (ulong)(number / squares_down) * TRANSPOSE_SIDE;
    const uint height = min(rows - top, (ulong)TRANSPOSE_SIDE);
    const uint width = min(columns - left, (ulong)TRANSPOSE_SIDE);

    in_t items[TRANSPOSE_TURN_COUNT];
    AW_EACH(turn, TRANSPOSE_TURN_COUNT)
        if (transpose_line(turn) < height && transpose_along(turn) < width)
            items[turn] = in_load(env, (top + transpose_line(turn)) * in_leading + left +
                                           transpose_along(turn));
    AW_EACH(turn, TRANSPOSE_TURN_COUNT)
        if (transpose_line(turn) < height && transpose_along(turn) < width)
            square[transpose_line(turn)][transpose_along(turn)] = items[turn];
    aw_group_sync(); /* The square is whole. */
    const ulong corner = TRANSPOSE_TURNS ? left * out_leading + top : top * out_leading + left;
    AW_EACH(turn, TRANSPOSE_TURN_COUNT) {
        const uint line = transpose_line(turn), along = transpose_along(turn);
        const uint row = TRANSPOSE_TURNS ? along : line, column = TRANSPOSE_TURNS ? line : along;
        if (row < height && column < width)
            out_store(env, corner + line * out_leading + along, square[row][column]);
    }
}
