/* Cleans a dull, noisy picture with a median filter, then spreads its greys by histogram
 * equalisation. Writes denoise.pgm: the noisy, filtered and equalised pictures, top to bottom. */
#include "../example.h"

#include <math.h>

enum { WIDTH = 300, HEIGHT = 150, PIXELS = WIDTH * HEIGHT, GREYS = 256 };
enum { NOISY, FILTERED, EQUALISED, STAGES };

static uint8_t clean[PIXELS], stages[STAGES][PIXELS];

/* Rings over a ramp, within a quarter of the range of greys. */
static void draw_clean(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            clean[y * WIDTH + x] = (uint8_t)(110 + x / 10.0 + 15 * cos(hypot(x - 110, y - 70) / 6));
}

/* Grain everywhere, and one pixel in ten stuck at black or white. */
static aw_view with_noise(aw_view picture)
{
    const aw_view grain = aw_random_view(AW_F32, PIXELS, AW_RANDOM(.normal = true, .deviation = 2));
    const aw_view fault = aw_random_view(AW_U32, PIXELS, AW_RANDOM(.stream = 1, .choices = 20));
    return aw_map(AW_U8, aw_expr("c == 0 ? 0 : c == 1 ? 255 : round(a + b)"), picture, grain,
                  fault);
}

/* A pixel's new grey is the share of pixels that are no brighter. */
static void equalise(aw_context *aw, aw_view in, aw_view out)
{
    const aw_view counts = allocate(aw, AW_U32, GREYS);
    aw_histogram(aw, in, counts, NULL);
    aw_scan(aw, counts, counts, NULL);
    aw_transform(aw, aw_gather(counts, in), out,
                 aw_bind(aw_expr("a * 255 / pixels"), "pixels", aw_u32(PIXELS)), NULL);
}

static double error_of(const uint8_t *picture)
{
    double sum = 0;
    for (size_t i = 0; i < PIXELS; i++)
        sum += pow(picture[i] - clean[i], 2);
    return sqrt(sum / PIXELS);
}

static void check(void)
{
    const double before = error_of(stages[NOISY]), after = error_of(stages[FILTERED]);
    printf("root mean square error: %.1f noisy, %.1f filtered\n", before, after);
    require(before > 30 && after < 3);

    uint32_t no_brighter[GREYS] = {0};
    for (size_t i = 0; i < PIXELS; i++)
        no_brighter[stages[FILTERED][i]]++;
    for (size_t grey = 1; grey < GREYS; grey++)
        no_brighter[grey] += no_brighter[grey - 1];
    for (size_t i = 0; i < PIXELS; i++)
        require(stages[EQUALISED][i] == no_brighter[stages[FILTERED][i]] * 255 / PIXELS);
}

int main(void)
{
    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);
    aw_program program;
    aw_build(aw, &program, AW_BUILD(.file = SOURCE_DIR "denoise.cl", .group = {16, 4}));

    const aw_view all = allocate(aw, AW_U8, sizeof stages);
    aw_view stage[STAGES];
    for (uint64_t k = 0; k < STAGES; k++)
        stage[k] = aw_slice(all, k * PIXELS, PIXELS);

    draw_clean();
    aw_copy(aw, with_noise(aw_host(AW_U8, clean, PIXELS)), stage[NOISY]);
    aw_launch(aw, program, "median", aw_over_items(WIDTH, HEIGHT, 1), aw_arg_in(stage[NOISY]),
              aw_arg_out(stage[FILTERED]), aw_arg_value(aw_i32(WIDTH)),
              aw_arg_value(aw_i32(HEIGHT)));
    equalise(aw, stage[FILTERED], stage[EQUALISED]);
    aw_copy(aw, all, aw_host(AW_U8, stages, sizeof stages));
    require(aw_wait(aw) == AW_OK);
    aw_close(aw);

    write_picture("denoise.pgm", stages, WIDTH, (size_t)STAGES * HEIGHT, GREY);
    check();
    return EXIT_SUCCESS;
}
