/* A ray tracer as a user's kernel, over a grid of two dimensions. Writes ray_tracer.ppm. */
#include "../example.h"

#include <math.h>

enum { WIDTH = 400, HEIGHT = 250, FOCAL_LENGTH = 300, SPHERES = 4 };

typedef struct sphere {
    cl_float3 centre, colour;
    float radius, mirror;
} sphere;

static const aw_member members[] = {
    AW_MEMBER(sphere, centre, AW_VECTOR(AW_F32, 3)),
    AW_MEMBER(sphere, colour, AW_VECTOR(AW_F32, 3)),
    AW_MEMBER(sphere, radius, AW_F32),
    AW_MEMBER(sphere, mirror, AW_F32),
};
static const aw_layout layout = AW_LAYOUT(sphere, members);

/* The first is straight ahead with nothing in front of it. The last is the ground. */
static const sphere spheres[SPHERES] = {
    {{{0, 0, 5}}, {{0.9F, 0.1F, 0.1F}}, 1, 0},
    {{{-2.4F, 0, 6}}, {{0.8F, 0.8F, 0.8F}}, 1, 0.8F},
    {{{2.3F, -0.3F, 6.5F}}, {{0.1F, 0.3F, 0.9F}}, 0.7F, 0.2F},
    {{{0, -501, 5}}, {{0.4F, 0.6F, 0.3F}}, 500, 0},
};

static uint8_t pixels[HEIGHT][WIDTH][RGB];

static const uint8_t *pixel_of(double x, double y, double z)
{
    return pixels[HEIGHT / 2 - lround(y * FOCAL_LENGTH / z)]
                 [WIDTH / 2 + lround(x * FOCAL_LENGTH / z)];
}

static void check(float area)
{
    /* A sphere of radius 1 at a distance of 5 looks like a disc of radius 1 / sqrt(24). */
    const double expected = acos(-1) * FOCAL_LENGTH * FOCAL_LENGTH / 24;
    printf("the red sphere covers %.0f pixels; in theory, %.0f\n", area, expected);
    require(fabs(area / expected - 1) < 0.005);

    const uint8_t *const red = pixel_of(0, 0, 4);
    require(red[0] > 2 * red[1]);
    const uint8_t *const shadow = pixel_of(1.1, -1, 5.4), *const sunlit = pixel_of(-1, -1, 3);
    require(sunlit[1] > 2 * shadow[1]);
}

int main(void)
{
    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);

    const aw_type types[] = {aw_struct(&layout), 0};
    aw_program program;
    aw_build(aw, &program,
             AW_BUILD(.file = SOURCE_DIR "ray_tracer.cl", .group = {8, 8}, .types = types));

    float area = 0;
    aw_launch(aw, program, "render", aw_over_items(WIDTH, HEIGHT, 1),
              aw_arg_in(aw_host_const(types[0], spheres, SPHERES)), aw_arg_value(aw_i32(WIDTH)),
              aw_arg_value(aw_i32(HEIGHT)), aw_arg_value(aw_f32(FOCAL_LENGTH)),
              aw_arg_out(aw_host(AW_U8, pixels, sizeof pixels)),
              aw_arg_out(aw_host(AW_F32, &area, 1)));
    require(aw_wait(aw) == AW_OK);
    aw_close(aw);

    write_picture("ray_tracer.ppm", pixels, WIDTH, HEIGHT, RGB);
    check(area);
    return EXIT_SUCCESS;
}
