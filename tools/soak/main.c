/* anywarp-soak: looks for races, by making calls drawn from a seed many times over. */
#include "common/cli.h"
#include "numbers.h"
#include "scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEED = FIRST_OWN_OPTION, FIRST, DRAWS, SECONDS, REPEATS, MAX_LENGTH };

static const struct option options[] = {{"seed", required_argument, NULL, SEED},
                                        {"first", required_argument, NULL, FIRST},
                                        {"draws", required_argument, NULL, DRAWS},
                                        {"seconds", required_argument, NULL, SECONDS},
                                        {"repeats", required_argument, NULL, REPEATS},
                                        {"max-length", required_argument, NULL, MAX_LENGTH},
                                        COMMON_OPTIONS};

static cli tool = {
    "anywarp-soak",
    "Usage: anywarp-soak [OPTION]...\n"
    "Draws calls, types, options, lengths and distributions from a seed. Repeats each call, in\n"
    "place and out of place, and compares on the device. Exits 1 if any result differs.\n\n"
    "Options:\n"
    "  --seed N              (1)\n"
    "  --first N             the number of the first draw; draws take the calls in turn (0)\n"
    "  --draws N             stop after this many\n"
    "  --seconds N           start no draw after this long (180)\n"
    "  --repeats N           of each call on each input (50)\n"
    "  --max-length N        (2^26, or what the device has room for)\n",
    options};

/* The widest item, and the most that a scene and its calls hold for each item. */
enum { WIDEST_ITEM = 16, BYTES_AN_ITEM = 256, MOST_SCALE = 1 << 20 };

typedef struct soak {
    uint64_t seed, first, draws, seconds, repeats, max_length;
    aw_context *aw, *witness;
    aw_device_info device;
} soak;

static uint64_t least_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static soak parse(int argc, char **argv)
{
    soak s = {.seed = 1, .draws = UINT32_MAX, .seconds = 180, .repeats = 50, .max_length = 1 << 26};
    for (int option; (option = next_option(&tool, argc, argv)) != -1;) {
        if (option == SEED)
            s.seed = parse_number(&tool, "--seed", optarg, 0, UINT32_MAX);
        if (option == FIRST)
            s.first = parse_number(&tool, "--first", optarg, 0, INT32_MAX);
        if (option == DRAWS)
            s.draws = parse_number(&tool, "--draws", optarg, 1, INT32_MAX);
        if (option == SECONDS)
            s.seconds = parse_number(&tool, "--seconds", optarg, 1, UINT32_MAX);
        if (option == REPEATS)
            s.repeats = parse_number(&tool, "--repeats", optarg, 1, MOST_REPEATS);
        if (option == MAX_LENGTH)
            s.max_length = parse_number(&tool, "--max-length", optarg, 16, INT32_MAX);
    }
    if (optind < argc)
        quit(&tool, EXIT_USAGE, "\"%s\" is not an option; see --help", argv[optind]);
    return s;
}

static void open_contexts(soak *s)
{
    s->device.size = sizeof s->device;
    if (aw_open(&s->aw, &tool.open) != AW_OK || aw_describe(s->aw, &s->device) != AW_OK)
        quit(&tool, EXIT_USAGE, "%s", aw_last_error());
    aw_open_options beside = tool.open;
    beside.device = NULL;
    beside.queue = aw_cl_queue(s->aw);
    beside.path = s->device.path == AW_PATH_SERIAL ? AW_PATH_SERIAL : AW_PATH_MULTI_PASS;
    if (aw_open(&s->witness, &beside) != AW_OK)
        quit(&tool, EXIT_USAGE, "%s", aw_last_error());
    /* Half of the device is left for a second process. */
    s->max_length = least_of(s->max_length, least_of(s->device.global_bytes / 2 / BYTES_AN_ITEM,
                                                     s->device.max_buffer_bytes / WIDEST_ITEM / 2));
}

/* From `least` to `most`, with each power of two about as likely. */
static uint64_t any_magnitude(uint64_t *random, uint64_t least, uint64_t most)
{
    uint64_t doublings = 0;
    while (least << (doublings + 1) <= most)
        doublings++;
    const uint64_t floor = least << random_below(random, doublings + 1);
    return least_of(floor + random_below(random, floor), most);
}

typedef struct named_type {
    aw_type type;
    const char *name;
} named_type;

/* Words come up most, as they do for users. Keys are scalars, and f64 is last for devices without.
 */
static named_type any_type(const soak *s, uint64_t *random, bool is_key)
{
    const named_type types[] = {{AW_PACKED_F32X3, "f32x3"},
                                {AW_VECTOR(AW_I32, 4), "i32x4"},
                                {AW_U8, "u8"},
                                {AW_I16, "i16"},
                                {AW_BF16, "bf16"},
                                {AW_U32, "u32"},
                                {AW_U32, "u32"},
                                {AW_I32, "i32"},
                                {AW_F32, "f32"},
                                {AW_U64, "u64"},
                                {AW_I64, "i64"},
                                {AW_F64, "f64"}};
    const size_t first = is_key ? 2 : 0, end = sizeof types / sizeof *types - !s->device.has_f64;
    return types[first + random_below(random, end - first)];
}

/* Plays a long input and one of any length for each distribution. Returns whether all agreed. */
static bool play_draw(const soak *s, uint64_t number, uint64_t *calls)
{
    uint64_t random = s->seed << 32 | number;
    const named_type key = any_type(s, &random, true), value = any_type(s, &random, false);
    scene now = {{&forms[number % form_count], key.type, value.type},
                 .repeats = (uint32_t)s->repeats};
    now.draw.flips = random_below(&random, 2);
    now.draw.has_device_length = !random_below(&random, 4);
    now.draw.offset = random_below(&random, 4) ? 0 : 1 + (uint32_t)random_below(&random, 3);
    printf("[%" PRIu64 "] %s: %s keys, %s values%s%s%s\n", number, now.draw.form->name, key.name,
           value.name, now.draw.flips ? ", flipped" : "",
           now.draw.has_device_length ? ", length on the device" : "",
           now.draw.offset ? ", misaligned" : "");
    fflush(stdout);

    bool agrees = true;
    for (size_t i = 0; i < 2 * distribution_count; i++) {
        now.distribution = &distributions[i / 2];
        now.length = any_magnitude(&random, i % 2 ? 1 : s->max_length * 3 / 4, s->max_length);
        now.scale = any_magnitude(&random, now.distribution->least_scale, MOST_SCALE);
        now.seed = random_bits(&random);
        mismatches found;
        if (play_scene(s->aw, s->witness, &now, &found) != AW_OK)
            quit(&tool, EXIT_WRONG, "%s", aw_last_error());
        *calls += s->repeats * (now.draw.form->traits & ONLY_APART ? 1 : 2);
        if (!found.apart && !found.in_place)
            continue;
        printf("  FAILED on %" PRIu64 " keys, %s, scale %" PRIu64 ": of %" PRIu64
               " calls each, %u wrong in place and %u out of place\n",
               now.length, now.distribution->name, now.scale, s->repeats, found.in_place,
               found.apart);
        agrees = false;
    }
    if (!agrees)
        printf("  reproduce with the same device and --seed %" PRIu64 " --first %" PRIu64
               " --draws 1 --max-length %" PRIu64 "\n",
               s->seed, number, s->max_length);
    return agrees;
}

int main(int argc, char **argv)
{
    soak s = parse(argc, argv);
    if (tool.json)
        quit(&tool, EXIT_USAGE, "--json: the soak reports only as text");
    open_contexts(&s);
    printf("anywarp %s on %s, driver %s: %s path, seed %" PRIu64 "\n", aw_version(), s.device.name,
           s.device.driver, aw_path_name(s.device.path), s.seed);
    const double deadline = seconds_now() + (double)s.seconds;
    uint64_t done = 0, failed = 0, calls = 0;
    for (; done < s.draws && seconds_now() < deadline; done++)
        failed += !play_draw(&s, s.first + done, &calls);
    printf("%" PRIu64 " calls\n%" PRIu64 " passed, %" PRIu64 " failed\n", calls, done - failed,
           failed);
    aw_close(s.witness);
    aw_close(s.aw);
    return failed ? EXIT_WRONG : EXIT_SUCCESS;
}
