/* Draws the Mandelbrot set by recursive subdivision. Where CUDA would launch kernels from a kernel,
 * each level leaves a list whose length only the device knows, and the host queues all the levels
 * at once. Writes subdivision.pgm. */
#include "../example.h"

#include "escape.h"

/* The first level is split already: the whole picture's border says nothing of the set inside. */
enum { LEVELS = 6, FIRST_SIDE = SIDE / 4, FIRST_SQUARES = 16, PIXELS = SIDE * SIDE };
enum { MAX_SQUARES = FIRST_SQUARES << 2 * (LEVELS - 1) };

#define CORNER AW_VECTOR(AW_I32, 2)

static void draw(aw_context *aw, aw_view counts, aw_view picture)
{
    aw_program program;
    aw_build(aw, &program, AW_BUILD(.file = SOURCE_DIR "subdivision.cl"));
    aw_occupancy occupancy = {.size = sizeof occupancy};
    aw_estimate_occupancy(aw, program, "subdivide", 0, &occupancy);

    const aw_view lists[2] = {allocate(aw, CORNER, MAX_SQUARES), allocate(aw, CORNER, MAX_SQUARES)};
    aw_transform(aw, aw_counting(AW_I32, 0, FIRST_SQUARES), lists[0],
                 aw_bind(aw_expr("(int2)(a % 4, a / 4) * side"), "side", aw_i32(FIRST_SIDE)), NULL);

    for (uint32_t level = 0; level < LEVELS; level++)
        aw_launch(aw, program, "subdivide", aw_over_groups(occupancy.resident_groups, 1, 1),
                  aw_arg_in(aw_take(lists[level % 2], aw_slice(counts, level, 1))),
                  aw_arg_value(aw_i32(FIRST_SIDE >> level)),
                  aw_arg_value(aw_i32(level + 1 < LEVELS)), aw_arg_out(lists[(level + 1) % 2]),
                  aw_arg_out(aw_slice(counts, level + 1, 1)), aw_arg_out(picture));
}

/* The method misses a speck that touches no border, so a few pixels may differ. */
static void check(const uint8_t *pixels, const uint32_t *squares)
{
    uint32_t different = 0;
    for (int i = 0; i < PIXELS; i++) {
        require(pixels[i] != 0);
        different += pixels[i] != escape_time(i % SIDE, i / SIDE);
    }
    printf("%u of %d pixels differ from a full drawing\n", different, PIXELS);
    require(different < PIXELS / 2000);
    require(squares[LEVELS - 1] > 0 && squares[LEVELS - 1] < MAX_SQUARES / 2);
}

int main(void)
{
    static uint8_t pixels[PIXELS];
    uint32_t squares[LEVELS + 1] = {FIRST_SQUARES};

    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);
    const aw_view counts = allocate(aw, AW_U32, LEVELS + 1), picture = allocate(aw, AW_U8, PIXELS);
    aw_copy(aw, aw_host(AW_U32, squares, LEVELS + 1), counts);
    aw_copy(aw, aw_host(AW_U8, pixels, PIXELS), picture);
    draw(aw, counts, picture);
    aw_copy(aw, counts, aw_host(AW_U32, squares, LEVELS + 1));
    aw_copy(aw, picture, aw_host(AW_U8, pixels, PIXELS));
    require(aw_wait(aw) == AW_OK);
    aw_close(aw);

    printf("side  squares\n");
    for (size_t level = 0; level < LEVELS; level++)
        printf("%4d %8u\n", FIRST_SIDE >> level, squares[level]);
    check(pixels, squares);
    for (size_t i = 0; i < PIXELS; i++)
        pixels[i] = (uint8_t)(pixels[i] == MAX_TURNS ? 0 : 60 + pixels[i] * 24 % 192);
    write_picture("subdivision.pgm", pixels, SIDE, SIDE, GREY);
    return EXIT_SUCCESS;
}
