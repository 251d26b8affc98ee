#include "fixtures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

extern const char launch_source[];

enum { ITEMS = 1001, FACTOR = 7, AXES = 3 };

static aw_program usual_program(trial *t)
{
    aw_program program;
    expect_ok(t, aw_build(t->aw, &program, AW_BUILD(.text = launch_source)));
    return program;
}

static void check_ids(trial *t, aw_program program, const uint32_t groups[AXES])
{
    const uint32_t *const group = program.group;
    const uint32_t n = program.group_size * groups[0] * groups[1] * groups[2];
    cl_uint4 *const expected = host_memory(t, n, sizeof *expected);
    for (uint32_t i = 0; i < n; i++) {
        uint32_t rest = i, local_id = 0, group_id = 0, local_step = 1, group_step = 1;
        for (size_t axis = 0; axis < AXES; axis++) {
            local_id += rest % group[axis] * local_step;
            group_id += rest / group[axis] % groups[axis] * group_step;
            rest /= group[axis] * groups[axis];
            local_step *= group[axis];
            group_step *= groups[axis];
        }
        expected[i] = (cl_uint4){{group_id * program.group_size + local_id, local_id, group_id, n}};
    }
    /* The fewest work-items that round up to these groups. */
    const aw_grid grid =
        aw_over_items((groups[0] - 1) * group[0] + 1, (groups[1] - 1) * group[1] + 1,
                      (groups[2] - 1) * group[2] + 1);
    const aw_view out = device_output(t, AW_VECTOR(AW_U32, 4), n);
    expect_ok(t, aw_launch(t->aw, program, "ids", grid, aw_arg_out(out)));
    expect_items(t, "the ids", out, expected, n);
}

static void flat_ids(trial *t)
{
    static const uint32_t shapes[][AXES] = {{5, 1, 1}, {3, 4, 1}, {2, 3, 2}};
    if (t->device.max_group_size < 12)
        skip_trial(t, "the work-group limit is too low");
    const size_t size = strlen(launch_source) + 32;
    char *const text = host_memory(t, size, 1);
    snprintf(text, size, "#define IDS_ONLY\n%s", launch_source);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        aw_program program;
        expect_ok(t, aw_build(t->aw, &program,
                              AW_BUILD(.text = text,
                                       .group = {shapes[i][0], shapes[i][1], shapes[i][2]})));
        for (size_t j = 0; j < COUNT_OF(shapes); j++)
            check_ids(t, program, shapes[j]);
    }
}

static aw_status add_scaled(trial *t, aw_program program, aw_view in, aw_view out)
{
    return aw_launch(t->aw, program, "add_scaled", aw_over_items(aw_view_capacity(in), 1, 1),
                     aw_arg_in(in), aw_arg_out(out), aw_arg_value(aw_u32(FACTOR)),
                     aw_arg_local(program.group_size * sizeof(uint32_t)));
}

static void memory_views(trial *t)
{
    const aw_program program = usual_program(t);
    const uint32_t *const items = random_items(t, AW_U32, ITEMS, ANY_BITS);
    uint32_t *const expected = index_items(t, ITEMS), *const on_host = index_items(t, ITEMS);
    const aw_view in = device_items_at(t, AW_U32, items, ITEMS, 1);
    const aw_view out = device_items_at(t, AW_U32, expected, ITEMS, 3);
    for (uint32_t i = 0; i < ITEMS; i++)
        expected[i] += FACTOR * items[i];
    expect_ok(t, add_scaled(t, program, in, out));
    expect_ok(t, add_scaled(t, program, aw_slice(in, 5, 0), out));
    expect_ok(t, add_scaled(t, program, in, aw_host(AW_U32, NULL, 0)));
    expect_items(t, "on the device", out, expected, ITEMS);
    expect_ok(t, add_scaled(t, program, aw_host_const(AW_U32, items, ITEMS),
                            aw_host(AW_U32, on_host, ITEMS)));
    expect_same(t, "on the host", AW_U32, on_host, expected, ITEMS);

    expect_ok(t, add_scaled(t, program, out, out));
    for (uint32_t i = 0; i < ITEMS; i++)
        expected[i] *= FACTOR + 1;
    expect_items(t, "in place", out, expected, ITEMS);
}

static void other_views(trial *t)
{
    uint32_t *const expected = random_items(t, AW_U32, ITEMS, ANY_BITS);
    const aw_view out = device_items(t, AW_U32, expected, ITEMS);
    for (uint32_t i = 0; i < ITEMS; i += 2)
        expected[i] += FACTOR * (i / 2);
    expect_ok(t, add_scaled(t, usual_program(t), aw_counting(AW_U32, 0, ITEMS), aw_stride(out, 2)));
    expect_items(t, "every other item", out, expected, ITEMS);
}

static void lengths_on_the_device(trial *t)
{
    const aw_program program = usual_program(t);
    const uint32_t start = 100;
    uint32_t *const expected = random_items(t, AW_U32, ITEMS, ANY_BITS);
    const aw_view all = device_items(t, AW_U32, expected, ITEMS);
    const aw_view count = device_items(t, AW_U32, &start, 1);
    for (int turn = 0; turn < 3; turn++)
        expect_ok(t, aw_launch(t->aw, program, "duplicate", aw_over_items(ITEMS, 1, 1),
                               aw_arg_in(aw_take(all, count)), aw_arg_out(all), aw_arg_out(count)));
    for (uint32_t i = start; i < 8 * start; i++)
        expected[i] = expected[i % start];
    expect_number(t, "the count", count, 8 * start);
    expect_items(t, "the copies", all, expected, ITEMS);

    const aw_view few = device_items(t, AW_U32, expected, start);
    expect_ok(t, add_scaled(t, program, all, aw_take(few, count)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "aw_launch: argument 2: a length");
    for (uint32_t i = 0; i < start; i++)
        expected[i] *= FACTOR + 1;
    expect_items(t, "what fits", few, expected, start);
}

static void wrong_arguments(trial *t)
{
    const aw_program program = usual_program(t);
    const aw_view words = device_output(t, AW_U32, ITEMS), reals = device_output(t, AW_F32, ITEMS);
    const aw_argument in = aw_arg_in(words), out = aw_arg_out(words);
    const aw_argument factor = aw_arg_value(aw_u32(1)), room = aw_arg_local(4096);
    const struct {
        aw_argument arguments[5];
        size_t count;
        aw_status status;
        const char *words;
    } mistakes[] = {
        {{in, out, factor}, 3, AW_ERROR_ARGUMENT, "takes more than these 3"},
        {{in, out, factor, room, room}, 5, AW_ERROR_ARGUMENT, "takes fewer than these 5"},
        {{in, aw_arg_value(aw_u64(8)), out, room},
         4,
         AW_ERROR_ARGUMENT,
         "2: the kernel takes aw_arg_in"},
        {{in, out, room, factor}, 4, AW_ERROR_ARGUMENT, "3: the kernel takes aw_arg_value"},
        {{in, aw_arg_out(reals), factor, room},
         4,
         AW_ERROR_TYPE,
         "2: is f32, but the kernel takes"},
        {{in, out, aw_arg_value(aw_f32(1)), room}, 4, AW_ERROR_TYPE, "3: is f32"},
        {{in, out, aw_arg_value(words), room}, 4, AW_ERROR_ARGUMENT, "3: is not a value"},
        {{in, aw_arg_out(aw_u32(1)), factor, room}, 4, AW_ERROR_ARGUMENT, "cannot be written"},
        {{out, out, factor, room}, 4, AW_ERROR_OVERLAP, "overlaps"},
        {{in, out, factor, aw_arg_local(UINT64_MAX)}, 4, AW_ERROR_LIMIT, "4: needs"},
        {{in, out, factor}, 4, AW_ERROR_ARGUMENT, "4: was not made by"},
        {{in}, AW_MAX_ARGUMENTS + 1, AW_ERROR_LIMIT, "the limit is 32"},
    };
    const aw_grid grid = aw_over_items(ITEMS, 1, 1);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        expect_error(t,
                     aw_launch_n(t->aw, program, "add_scaled", grid, mistakes[i].arguments,
                                 mistakes[i].count),
                     mistakes[i].status, mistakes[i].words);
    expect_error(t, aw_launch(t->aw, program, "absent", grid, out), AW_ERROR_ARGUMENT,
                 "no kernel \"absent\"");
    expect_error(t, aw_launch(t->aw, (aw_program){0}, "ids", grid, out), AW_ERROR_ARGUMENT,
                 "program: was not built");
    expect_error(t, aw_launch(t->aw, program, "ids", aw_over_items(UINT64_MAX, 1, 1), out),
                 AW_ERROR_LIMIT, "grid:");
    expect_error(t,
                 aw_launch(t->aw, program, "ids", aw_over_groups(1 << 20, 1 << 20, 1 << 20), out),
                 AW_ERROR_LIMIT, "grid:");
    expect_untouched(t, "the output", words);
}

static void wrong_sources(trial *t)
{
    aw_program program = usual_program(t);
    expect_error(t, aw_build(t->aw, &program, NULL), AW_ERROR_ARGUMENT, "give `text`, `file`");
    expect(t, program.key == 0 && program.group_size == 0);
    expect_error(t, aw_build(t->aw, &program, AW_BUILD(.file = "no such/file.cl")),
                 AW_ERROR_ARGUMENT, "file: \"no such/file.cl\": No such file");
    expect_error(t,
                 aw_build(t->aw, &program, AW_BUILD(.text = "", .group = {1ULL << 32, 1ULL << 32})),
                 AW_ERROR_LIMIT, "group:");
    expect_error(t, aw_build(t->aw, &program, AW_BUILD(.text = "", .types = TYPES(31))),
                 AW_ERROR_TYPE, "types:");
    if (!t->rehearses)
        expect_error(t, aw_build(t->aw, &program, AW_BUILD(.text = "\r\n\r\nconstant int x = y;")),
                     AW_ERROR_BUILD, "text:3:");
}

static void builds_once(trial *t)
{
    aw_statistics before = {.size = sizeof before}, after = before;
    const aw_program first = usual_program(t);
    expect_ok(t, aw_get_statistics(t->aw, &before));
    expect(t, usual_program(t).key == first.key);
    expect_ok(t, aw_get_statistics(t->aw, &after));
    expect(t, after.programs_compiled + after.programs_loaded ==
                  before.programs_compiled + before.programs_loaded);
}

static void occupancy(trial *t)
{
    const aw_program program = usual_program(t);
    const uint64_t most = t->device.local_bytes - 1024;
    aw_occupancy light = {.size = sizeof light}, heavy = light;
    const aw_view words = device_output(t, AW_U32, 1);
    expect_ok(t, add_scaled(t, program, words, words));
    expect_ok(t, aw_estimate_occupancy(t->aw, program, "add_scaled", 0, &light));
    expect_ok(t, aw_estimate_occupancy(t->aw, program, "add_scaled", most, &heavy));
    expect(t, light.local_bytes < 64 && heavy.local_bytes == light.local_bytes + most);
    expect(t, light.resident_groups == light.groups_per_unit * t->device.compute_units);
    expect(t, heavy.groups_per_unit >= 1 && heavy.groups_per_unit <= 4);
    expect(t, t->device.device_class == AW_DEVICE_CPU ||
                  light.groups_per_unit > heavy.groups_per_unit);
    expect(t, light.suggested_group_size % t->device.lane_width == 0);
    expect(t, light.suggested_group_size <= heavy.suggested_group_size);
    expect(t, heavy.suggested_group_size <= t->device.max_group_size);
    expect_error(t, aw_estimate_occupancy(t->aw, program, "add_scaled", UINT64_MAX, &heavy),
                 AW_ERROR_LIMIT, "local_bytes: needs");
}

/* `extremes` are the least and the greatest of `items`. */
static void check_atomics(trial *t, const void *items, uint64_t n, const long double extremes[2])
{
    enum { CELLS = 7, COUNTER = 6 };
    void *const cells = host_items(t, t->type, CELLS), *const expected =
                                                           host_items(t, t->type, CELLS);
    long double sum = 0;
    uint32_t *const ones = host_items(t, AW_U32, n);
    const aw_view tickets = device_items(t, AW_U32, ones, n);
    for (uint64_t i = 0; i < n; i++) {
        sum += isfinite(number_at(t->type, items, i)) ? number_at(t->type, items, i) : 0;
        ones[i] = 1;
    }
    for (uint64_t i = 0; i < COUNTER; i++) {
        set_number(t->type, cells, i, i % 3 ? NAN : 0);
        set_number(t->type, expected, i, i % 3 ? extremes[i % 3 - 1] : sum);
    }
    set_number(t->type, expected, COUNTER, n);
    const aw_view out = device_items(t, t->type, cells, CELLS);
    expect_ok(t,
              aw_launch(t->aw, usual_program(t), t->type == AW_F32 ? "atomics_f32" : "atomics_f64",
                        aw_over_items(n, 1, 1), aw_arg_in(device_items(t, t->type, items, n)),
                        aw_arg_out(out), aw_arg_out(tickets)));
    expect_items(t, "the cells", out, expected, CELLS);
    expect_items(t, "the tickets", tickets, ones, n);
}

static void atomics(trial *t)
{
    if (t->type == AW_F64 && !(t->device.has_f64 && t->device.has_atomics64))
        skip_trial(t, "the device has no f64 atomics");
    const uint64_t n = long_length(t) / 10 + 4;
    void *const items = random_items(t, t->type, n, SMALL_NUMBERS);
    set_number(t->type, items, 0, NAN);
    set_number(t->type, items, n / 2, -4.5L);
    set_number(t->type, items, n - 1, INFINITY);
    check_atomics(t, items, n, (const long double[]){-4.5L, INFINITY});
    for (uint64_t i = 0; i < n; i++)
        set_number(t->type, items, i, i % 3 == 0 ? NAN : i % 3 == 1 ? 0.0L : -0.0L);
    check_atomics(t, items, n, (const long double[]){-0.0L, 0.0L});
}

/* Each launch finds the last one's sums in memory, and perhaps in the caches. */
static void fence(trial *t)
{
    enum { LAUNCHES = 20 };
    if (strstr(t->device.name, "Oclgrind"))
        skip_trial(t, "Oclgrind takes all that passes between work-groups for a race");
    const aw_program program = usual_program(t);
    const uint64_t leaves = (long_length(t) / 16 + 1) * 2;
    uint32_t *const expected = host_items(t, AW_U32, 2 * leaves);
    const aw_view sums = device_items(t, AW_U32, expected, 2 * leaves);
    const aw_view arrivals = device_items(t, AW_U32, expected, leaves);
    for (int launch = 0; launch < LAUNCHES; launch++) {
        const uint32_t salt = (uint32_t)random_bits(&t->random);
        expect_ok(t, aw_launch(t->aw, program, "sum_tree", aw_over_items(leaves, 1, 1),
                               aw_arg_out(sums), aw_arg_out(arrivals), aw_arg_value(aw_u32(salt))));
        if (launch == 0 && *(const uint32_t *)download(t, sums) == 1)
            skip_trial(t, "the device has no fence between work-groups");
        for (uint64_t node = 2 * leaves - 1; node > 0; node--)
            expected[node] = node >= leaves ? (uint32_t)node * salt
                                            : expected[2 * node] + expected[2 * node + 1];
        expect_items(t, "the sums", sums, expected, 2 * leaves);
    }
}

static const conformance_case cases[] = {
    {"kernel/flat-ids", flat_ids, ANY_SETTING},
    {"kernel/memory-views", memory_views, FIRST_SETTING},
    {"kernel/other-views", other_views, FIRST_SETTING},
    {"kernel/device-lengths", lengths_on_the_device, ANY_SETTING},
    {"kernel/wrong-arguments", wrong_arguments, FIRST_SETTING},
    {"kernel/wrong-sources", wrong_sources, FIRST_SETTING},
    {"kernel/builds-once", builds_once, FIRST_SETTING},
    {"kernel/occupancy", occupancy, FIRST_SETTING},
    {"kernel/atomics", atomics, ANY_SETTING, TYPES(AW_F32, AW_F64)},
    {"kernel/fence", fence, EVERY_SETTING},
};
SUITE(launch, cases);
