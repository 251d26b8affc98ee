/* Welds a mesh: turns triangles that each have their own vertices into distinct vertices and
 * indices. Structs sort, and compare equal, member by member. */
#include <anywarp/anywarp.h>

#include <stdio.h>

typedef struct vertex {
    float position[3], uv[2], normal[3];
} vertex;

static const aw_member members[] = {AW_ARRAY_MEMBER(vertex, position, AW_F32),
                                    AW_ARRAY_MEMBER(vertex, uv, AW_F32),
                                    AW_ARRAY_MEMBER(vertex, normal, AW_F32)};
static const aw_layout layout = AW_LAYOUT(vertex, members);

/* A square grid, with two triangles a cell. */
enum { SIDE = 40, CORNERS = 6 * SIDE * SIDE, DISTINCT = (SIDE + 1) * (SIDE + 1) };

static vertex corner(int number)
{
    static const int steps[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    const int cell = number / 6, column = cell % SIDE, row = cell / SIDE;
    const float x = (float)(column + steps[number % 6][0]), y = (float)(row + steps[number % 6][1]);
    return (vertex){{x, y, 0}, {x / SIDE, y / SIDE}, {0, 0, 1}};
}

static aw_status weld(aw_context *aw, aw_view corners, aw_view vertices, aw_view count,
                      aw_view indices)
{
    aw_view distinct, found;
    aw_alloc(aw, aw_view_type(corners), aw_view_capacity(corners), &distinct);
    aw_alloc(aw, AW_U32, 1, &found);

    aw_sort(aw, corners, distinct, NULL);
    aw_unique(aw, distinct, distinct, found, NULL);
    aw_search(aw, aw_take(distinct, found), corners, indices, AW_LOWER_BOUND, NULL);

    aw_copy(aw, aw_take(distinct, found), vertices);
    aw_copy(aw, found, count);
    aw_free(aw, distinct);
    aw_free(aw, found);
    return aw_wait(aw);
}

int main(void)
{
    static vertex corners[CORNERS], vertices[CORNERS];
    static uint32_t indices[CORNERS];
    uint32_t count = 0;
    for (int i = 0; i < CORNERS; i++)
        corners[i] = corner(i);

    const aw_type type = aw_struct(&layout);
    aw_context *aw = NULL;
    aw_status status = aw_open(&aw, NULL);
    if (status == AW_OK)
        status = weld(aw, aw_host(type, corners, CORNERS), aw_host(type, vertices, CORNERS),
                      aw_host(AW_U32, &count, 1), aw_host(AW_U32, indices, CORNERS));
    aw_close(aw);
    if (status != AW_OK) {
        fprintf(stderr, "weld: %s\n", aw_last_error());
        return 1;
    }

    printf("%d corners share %u vertices\n", CORNERS, count);
    bool is_right = count == DISTINCT;
    for (int i = 0; is_right && i < CORNERS; i++)
        is_right = indices[i] < count && vertices[indices[i]].uv[0] == corners[i].uv[0] &&
                   vertices[indices[i]].position[1] == corners[i].position[1];
    return !is_right;
}
