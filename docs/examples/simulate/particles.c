/* A firework: particles start at random, fall, and are removed when they die. How many are alive is
 * known only to the device until the last step. Writes particles.pgm, a long exposure. */
#include "../example.h"

#include <math.h>

enum { PARTICLES = 20000, STEPS = 60, SIDE = 256, SEED = 2024 };

typedef struct particle {
    float x, y, speed_x, speed_y;
    int32_t life; /* In steps. */
} particle;

static const aw_member members[] = {
    AW_MEMBER(particle, x, AW_F32),       AW_MEMBER(particle, y, AW_F32),
    AW_MEMBER(particle, speed_x, AW_F32), AW_MEMBER(particle, speed_y, AW_F32),
    AW_MEMBER(particle, life, AW_I32),
};
static const aw_layout layout = AW_LAYOUT(particle, members);
static const float gravity = 0.04F;

static void start(aw_context *aw, aw_view all)
{
    const aw_view speed_x = aw_random_view(
        AW_F32, PARTICLES, AW_RANDOM(.seed = SEED, .stream = 1, .normal = true, .deviation = 0.7));
    const aw_view speed_y = aw_random_view(
        AW_F32, PARTICLES, AW_RANDOM(.seed = SEED, .stream = 2, .low = -4, .high = -1));
    const aw_function launch = aw_body("return (particle){128, 230, a, b, 0};");
    aw_copy(aw, aw_map(aw_struct(&layout), launch, speed_x, speed_y), all);
    aw_random(aw, aw_field(all, "life"), AW_RANDOM(.seed = SEED, .least = 10, .choices = 70));
}

/* Moves a particle, and leaves a mark on the film. */
static aw_function advance(aw_view film)
{
    const aw_function move = aw_body("a.speed_y += gravity;"
                                     "a.x += a.speed_x;"
                                     "a.y += a.speed_y;"
                                     "a.life--;"
                                     "if (a.x >= 0 && a.x < side && a.y >= 0 && a.y < side)"
                                     "    atomic_inc(&film[(int)a.y * side + (int)a.x]);"
                                     "return a;");
    return aw_bind_writable(
        aw_bind(aw_bind(move, "gravity", aw_f32(gravity)), "side", aw_i32(SIDE)), "film", film);
}

/* The survivors keep their order, and are where the closed form puts them. */
static void check(const particle *first, const particle *last, const uint32_t *alive)
{
    for (int32_t step = 1; step <= STEPS; step++) {
        uint32_t expected = 0;
        for (size_t i = 0; i < PARTICLES; i++)
            expected += first[i].life > step;
        require(alive[step] == expected);
    }
    const float fall = gravity * STEPS * (STEPS + 1) / 2;
    for (const particle *p = first; p < first + PARTICLES; p++)
        if (p->life > STEPS) {
            require(fabsf(last->x - (p->x + STEPS * p->speed_x)) < 0.01F);
            require(fabsf(last->y - (p->y + STEPS * p->speed_y + fall)) < 0.01F);
            last++;
        }
    require(alive[STEPS] > PARTICLES / 5 && alive[STEPS] < PARTICLES / 3);
}

int main(void)
{
    static particle first[PARTICLES], last[PARTICLES];
    static uint32_t alive[STEPS + 1] = {PARTICLES}, marks[SIDE * SIDE];
    static uint8_t pixels[SIDE * SIDE];
    const aw_type type = aw_struct(&layout);

    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);
    const aw_view all = allocate(aw, type, PARTICLES), counts = allocate(aw, AW_U32, STEPS + 1);
    const aw_view film = allocate(aw, AW_U32, sizeof pixels);
    aw_copy(aw, aw_host(AW_U32, marks, sizeof pixels), film);
    aw_copy(aw, aw_host(AW_U32, alive, STEPS + 1), counts);
    start(aw, all);
    aw_copy(aw, all, aw_host(type, first, PARTICLES));

    for (uint64_t step = 0; step < STEPS; step++) {
        const aw_view live = aw_take(all, aw_slice(counts, step, 1));
        aw_transform(aw, live, all, advance(film), NULL);
        aw_select(aw, live, all, aw_slice(counts, step + 1, 1), aw_expr("a.life > 0"), NULL);
    }

    aw_copy(aw, all, aw_host(type, last, PARTICLES));
    aw_copy(aw, counts, aw_host(AW_U32, alive, STEPS + 1));
    aw_transform(aw, film, aw_host(AW_U8, pixels, sizeof pixels),
                 aw_expr("fmin(255, 28 * log2(1.0f + a))"), NULL);
    require(aw_wait(aw) == AW_OK);
    aw_close(aw);

    printf("step  alive\n");
    for (size_t step = 0; step <= STEPS; step += 10)
        printf("%4zu %6u\n", step, alive[step]);
    write_picture("particles.pgm", pixels, SIDE, SIDE, GREY);
    check(first, last, alive);
    return EXIT_SUCCESS;
}
