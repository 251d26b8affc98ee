/* The host's side of docs/kernels.md. */
#include "../example.h"

#include <math.h>

enum { N = 1000, EACH = 4 };

static void saxpy(aw_context *aw, aw_program program)
{
    float xs[] = {1, 2, 3}, ys[] = {10, 20, 30};
    const aw_view x = aw_host(AW_F32, xs, 3), y = aw_host(AW_F32, ys, 3);

    aw_launch(aw, program, "saxpy", aw_over_items(3, 1, 1), aw_arg_value(aw_f32(2)), aw_arg_in(x),
              aw_arg_out(y));
    require(aw_wait(aw) == AW_OK && ys[0] == 12 && ys[1] == 24 && ys[2] == 36);
}

/* Falling numbers, so that each tile's sort reverses it. */
static void sort_and_sum(aw_context *aw, aw_program program)
{
    float numbers[N];
    for (size_t i = 0; i < N; i++)
        numbers[i] = (float)(N - i);
    const size_t tile = (size_t)program.group_size * EACH;
    require(aw_launch(aw, program, "sort_and_sum", aw_over_groups((N + tile - 1) / tile, 1, 1),
                      aw_arg_out(aw_host(AW_F32, numbers, N))) == AW_OK);
    for (size_t first = 0; first < N; first += tile) {
        const size_t end = first + tile < N ? first + tile : N;
        for (size_t i = first, sum = 0; i < end; i++) {
            sum += N - (end - 1) + (i - first);
            require(numbers[i] == (float)sum);
        }
    }
}

static void farthest_walk(aw_context *aw, aw_program program)
{
    float farthest = 0;

    aw_occupancy occupancy = {.size = sizeof occupancy};
    aw_estimate_occupancy(aw, program, "farthest_walk", 0, &occupancy);
    aw_launch(aw, program, "farthest_walk", aw_over_groups(occupancy.resident_groups, 1, 1),
              aw_arg_value(aw_u32(10000)), aw_arg_value(aw_u32(100)),
              aw_arg_out(aw_host(AW_F32, &farthest, 1)));

    /* A walk of 100 steps has a deviation of 10, and the most of 10,000 is about four of those. */
    require(aw_wait(aw) == AW_OK && farthest > 33 && farthest < 55);
}

static void random_numbers(aw_context *aw)
{
    int32_t rolls[N];
    uint64_t inside = 0;

    aw_random(aw, aw_host(AW_I32, rolls, N), AW_RANDOM(.seed = 7, .least = 1, .choices = 6));

    const aw_view x = aw_random_view(AW_F32, 1000000, AW_RANDOM(.seed = 7, .stream = 1));
    const aw_view y = aw_random_view(AW_F32, 1000000, AW_RANDOM(.seed = 7, .stream = 2));
    aw_reduce(aw, aw_map(AW_U32, aw_expr("a * a + b * b < 1"), x, y), aw_host(AW_U64, &inside, 1),
              NULL);

    require(aw_wait(aw) == AW_OK && fabs(4e-6 * (double)inside - acos(-1)) < 0.01);
    for (size_t i = 0; i < N; i++)
        require(rolls[i] >= 1 && rolls[i] <= 6);
}

int main(void)
{
    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);

    aw_program program;
    if (aw_build(aw, &program, AW_BUILD(.file = SOURCE_DIR "own_kernels.cl")) != AW_OK)
        fprintf(stderr, "%s\n", aw_last_error());

    saxpy(aw, program);
    sort_and_sum(aw, program);
    farthest_walk(aw, program);
    random_numbers(aw);
    aw_close(aw);
    return EXIT_SUCCESS;
}
