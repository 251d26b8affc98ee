/* anywarp-info: the devices, which one anywarp chooses and why, and how it would use each. */
#include "common/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct option options[] = {COMMON_OPTIONS};

static cli tool = {
    "anywarp-info",
    "Usage: anywarp-info [OPTION]...\n"
    "Lists the OpenCL devices, which one anywarp chooses and why, and how it uses each. The "
    "chosen\n"
    "device is opened and probed; the others are described from their drivers' answers. Exits 2\n"
    "if no device can be opened, and says what to do.\n\n"
    "Options:\n",
    options};

/* The device that aw_open() gave, or why it gave none. */
typedef struct choice {
    aw_context *aw;
    uint32_t index;
    const char *reason;
    char error[2048];
} choice;

static choice choose(void)
{
    choice made = {0};
    if (aw_open(&made.aw, &tool.open) != AW_OK ||
        aw_device_choose(tool.open.device, &made.index, &made.reason) != AW_OK)
        snprintf(made.error, sizeof made.error, "%s", aw_last_error());
    return made;
}

static bool is_chosen(const choice *made, uint32_t index)
{
    return !*made->error && made->index == index;
}

static aw_device_info describe(const choice *made, uint32_t index)
{
    aw_device_info device = {.size = sizeof device};
    if ((is_chosen(made, index) ? aw_describe(made->aw, &device)
                                : aw_device_query(index, &device)) != AW_OK)
        quit(&tool, EXIT_WRONG, "%s", aw_last_error());
    return device;
}

static aw_tuning_info describe_tuning(const choice *made)
{
    aw_tuning_info tuning = {.size = sizeof tuning};
    if (made->aw && aw_describe_tuning(made->aw, &tuning) != AW_OK)
        quit(&tool, EXIT_WRONG, "%s", aw_last_error());
    return tuning;
}

static const char *yes_or_no(aw_flag flag)
{
    return flag ? "yes" : "no";
}

static void print_device(uint32_t index, const aw_device_info *device)
{
    printf("\nDevice %" PRIu32 ": %s\n", index, device->name);
    printf("  kind         %s, %s%s%s\n", aw_device_class_name(device->device_class),
           device->vendor, *device->architecture ? ", " : "", device->architecture);
    printf("  driver       %s, %s\n", device->platform, device->driver);
    printf("  lane width   %" PRIu32 " (%s)\n", device->lane_width, device->width_source);
    printf("  back end     %s\n", aw_backend_name(device->backend));
    printf("  path         %s\n", aw_path_name(device->path));
    printf("  work-groups  up to %" PRIu32 " work-items and %" PRIu64 " KiB, on %" PRIu32
           " compute units\n",
           device->max_group_size, device->local_bytes >> 10, device->compute_units);
    printf("  memory       %" PRIu64 " MiB, of which %" PRIu64 " MiB in one buffer\n",
           device->global_bytes >> 20, device->max_buffer_bytes >> 20);
    printf("  features     f64: %s, 64-bit atomics: %s, denormals: %s\n",
           yes_or_no(device->has_f64), yes_or_no(device->has_atomics64),
           yes_or_no(device->keeps_denormals));
}

static void print_report(const choice *made, uint32_t count)
{
    printf("anywarp %s\n", aw_version());
    for (uint32_t i = 0; i < count; i++) {
        const aw_device_info device = describe(made, i);
        print_device(i, &device);
    }
    if (*made->error)
        return;
    const char *const kernel_dir = aw_kernel_dir(made->aw);
    const char *const cache_dir = aw_cache_dir(made->aw);
    const char *const advice = aw_device_advice();
    printf("\nChosen:  device %" PRIu32 " (%s)\n", made->index, made->reason);
    printf("Kernels: %s\n", kernel_dir ? kernel_dir : "built into the library");
    printf("Cache:   %s\n", cache_dir ? cache_dir : "none but the driver's own");
    const aw_tuning_info tuning = describe_tuning(made);
    if (tuning.problem)
        printf("Tuning:  %s\n", tuning.problem);
    else if (tuning.path && access(tuning.path, F_OK) == 0)
        printf("Tuning:  %s\n", tuning.path);
    else
        printf("Tuning:  built in\n");
    if (advice)
        printf("\nNote: %s.\n", advice);
}

/* These three print a member that follows another. */
static void print_json_text(const char *key, const char *text)
{
    printf(", \"%s\": ", key);
    if (text)
        print_json_string(text);
    else
        printf("null");
}

static void print_json_number(const char *key, uint64_t number)
{
    printf(", \"%s\": %" PRIu64, key, number);
}

static void print_json_flag(const char *key, aw_flag flag)
{
    printf(", \"%s\": %s", key, flag ? "true" : "false");
}

static void print_json_device(uint32_t index, const aw_device_info *device)
{
    printf("%s\n  {\"index\": %" PRIu32, index ? "," : "", index);
    print_json_text("name", device->name);
    print_json_text("vendor", device->vendor);
    print_json_text("platform", device->platform);
    print_json_text("driver", device->driver);
    print_json_text("architecture", device->architecture);
    print_json_text("class", aw_device_class_name(device->device_class));
    print_json_text("backend", aw_backend_name(device->backend));
    print_json_text("path", aw_path_name(device->path));
    print_json_number("lane_width", device->lane_width);
    print_json_text("width_source", device->width_source);
    print_json_number("compute_units", device->compute_units);
    print_json_number("max_group_size", device->max_group_size);
    print_json_number("local_bytes", device->local_bytes);
    print_json_number("global_bytes", device->global_bytes);
    print_json_number("max_buffer_bytes", device->max_buffer_bytes);
    print_json_flag("has_f64", device->has_f64);
    print_json_flag("has_atomics64", device->has_atomics64);
    print_json_flag("keeps_denormals", device->keeps_denormals);
    putchar('}');
}

static void print_json_report(const choice *made, uint32_t count)
{
    printf("{\"version\": \"%s\", \"devices\": [", aw_version());
    for (uint32_t i = 0; i < count; i++) {
        const aw_device_info device = describe(made, i);
        print_json_device(i, &device);
    }
    printf("\n]");
    if (*made->error)
        print_json_text("chosen", NULL);
    else
        print_json_number("chosen", made->index);
    print_json_text("reason", made->reason);
    print_json_text("kernel_dir", aw_kernel_dir(made->aw));
    print_json_text("cache_dir", aw_cache_dir(made->aw));
    const aw_tuning_info tuning = describe_tuning(made);
    print_json_text("tuning_file", tuning.path);
    print_json_text("tuning_problem", tuning.problem);
    print_json_text("advice", aw_device_advice());
    print_json_text("error", *made->error ? made->error : NULL);
    puts("}");
}

int main(int argc, char **argv)
{
    next_option(&tool, argc, argv);
    if (optind < argc)
        quit(&tool, EXIT_USAGE, "\"%s\" is not an option; see --help", argv[optind]);
    uint32_t count = 0;
    if (aw_device_count(&count) != AW_OK)
        quit(&tool, EXIT_USAGE, "%s", aw_last_error());

    const choice made = choose();
    if (tool.json)
        print_json_report(&made, count);
    else
        print_report(&made, count);
    aw_close(made.aw);
    if (*made.error)
        quit(&tool, EXIT_USAGE, "%s", made.error);
    return EXIT_SUCCESS;
}
