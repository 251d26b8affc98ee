/* The disk cache, kernel directories and dumped source. */
#include "../devices/pretend.h"
#include "runner.h"
#include "runtime/disk_cache.h"
#include "runtime/source.h"
#include "support/os.h"

#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Text that would break a build option, a #line or a format if it were pasted in. */
#define ODD_DIR "a b \"%s\" ?\?/ -I'\\"

typedef struct use {
    uint64_t compiled, loaded, warnings;
} use;

static void count_warnings(void *count, aw_log_level level, const char *message)
{
    (void)message;
    *(uint64_t *)count += level == AW_LOG_WARNING;
}

/* Opens a context, and runs one program on it. */
static use use_context(trial *t, aw_open_options options)
{
    uint64_t *const warnings = host_items(t, AW_U64, 1);
    options.log = count_warnings;
    options.log_data = warnings;
    options.backend = AW_BACKEND_PLAIN;
    aw_context *const aw = open_context(t, options);
    uint32_t items[3] = {0};
    expect_ok(t, aw_copy(aw, aw_counting(AW_U32, 5, 3), aw_host(AW_U32, items, 3)));
    expect_same(t, "the copy", AW_U32, items, (const uint32_t[]){5, 6, 7}, 3);
    aw_statistics statistics = {.size = sizeof statistics};
    expect_ok(t, aw_get_statistics(aw, &statistics));
    return (use){statistics.programs_compiled, statistics.programs_loaded, *warnings};
}

static use use_cache(trial *t, const char *dir)
{
    return use_context(t, (aw_open_options){.cache_dir = dir});
}

static size_t count_files(const char *pattern)
{
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static const char *only_file(trial *t, const char *pattern)
{
    enum { PATH_SIZE = 256 };
    char *const path = host_memory(t, PATH_SIZE, 1);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc == 1)
        snprintf(path, PATH_SIZE, "%s", found.gl_pathv[0]);
    globfree(&found);
    expect(t, *path);
    return path;
}

static struct stat facts_of(trial *t, const char *path)
{
    struct stat facts = {0};
    expect(t, stat(path, &facts) == 0);
    return facts;
}

static void damage_is_a_miss(trial *t)
{
    expect(t, use_cache(t, "cache").compiled == 1);
    const char *const entry = only_file(t, "cache/*");
    const off_t lengths[] = {facts_of(t, entry).st_size / 2, 0};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        expect(t, truncate(entry, lengths[i]) == 0);
        expect(t, use_cache(t, "cache").compiled == 1);
        const use again = use_cache(t, "cache");
        expect(t, again.loaded == 1 && again.compiled == 0);
    }
}

static void a_new_driver_is_a_miss(trial *t)
{
    static awi_answers answers;
    expect_ok(t, awi_ask_device(t->device.id, &answers));
    expect(t, use_cache(t, "cache").compiled == 1);
    answers.driver[0]++;
    pretend_to_be(&answers);
    const use with_newer = use_cache(t, "cache");
    answers.driver[0]--;
    pretend_to_be(&answers);
    expect(t, with_newer.compiled == 1 && use_cache(t, "cache").loaded == 1);
}

static void is_private(trial *t)
{
    const mode_t mask = umask(0);
    use_cache(t, "new/cache");
    umask(mask);
    expect(t, !(facts_of(t, "new/cache").st_mode & (S_IRWXG | S_IRWXO)));
    expect(t, !(facts_of(t, only_file(t, "new/cache/*")).st_mode & (S_IRWXG | S_IRWXO)));
    expect(t, chmod("new/cache", S_IRWXU | S_IRWXO) == 0);
    const use shared = use_cache(t, "new/cache");
    expect(t, shared.loaded == 0 && shared.warnings == 1);
}

static void unwritable_is_no_error(trial *t)
{
    write_file(t, "file", "", 0);
    expect(t, use_cache(t, "file/cache").warnings == 1);
    expect(t, mkdir("read-only", S_IRUSR | S_IXUSR) == 0);
    expect(t, use_cache(t, "read-only").warnings == (access("read-only", W_OK) != 0));
}

static bool is_cached(uint64_t key)
{
    awi_text binary = {0};
    const bool found = awi_cache_load("cache", key, &binary);
    awi_text_free(&binary);
    return found;
}

static void drops_the_least_recently_used(trial *t)
{
    enum { ENTRY_BYTES = 1000, LIMIT = 3500, OVERSIZE = 2 * LIMIT };
    const void *const binary = host_memory(t, OVERSIZE, 1);
    for (uint64_t key = 1; key <= 3; key++) {
        char path[32];
        snprintf(path, sizeof path, "cache/%016d.bin", (int)key);
        const struct timeval long_ago = {.tv_sec = (time_t)key};
        expect(t, awi_cache_store("cache", LIMIT, key, binary, ENTRY_BYTES));
        expect(t, utimes(path, (const struct timeval[]){long_ago, long_ago}) == 0);
    }
    write_file(t, "cache/notes.bin", binary, OVERSIZE);
    expect(t, is_cached(1));
    expect(t, awi_cache_store("cache", LIMIT, 4, binary, ENTRY_BYTES));
    expect(t, awi_cache_store("cache", LIMIT, 5, binary, OVERSIZE));
    expect(t, is_cached(1) && !is_cached(2) && is_cached(3) && is_cached(4) && !is_cached(5));
    expect(t, count_files("cache/notes.bin") == 1);

    use_context(t, (aw_open_options){.cache_dir = "tiny", .cache_limit = 1});
    expect(t, count_files("tiny/*") == 0);
}

/* What each process of the next case runs. Alone, it uses the cache that the environment names. */
static void one_process(trial *t)
{
    const use used = use_cache(t, NULL);
    expect(t, used.compiled + used.loaded == 1 && !used.warnings);
}

static void processes_start_cold_together(trial *t)
{
    enum { PROCESSES = 8 };
    char *const here = getcwd(host_memory(t, 256, 1), 256);
    expect(t, here && setenv("ANYWARP_CACHE_DIR", here, 1) == 0);
    char program[] = "/proc/self/exe", name[] = "one-process";
    int started = 0, succeeded = 0;
    for (pid_t child; started < PROCESSES; started++)
        if (posix_spawn(&child, program, NULL, NULL, (char *[]){program, name, NULL}, environ))
            break;
    unsetenv("ANYWARP_CACHE_DIR");
    for (int status; started-- && wait(&status) > 0;)
        succeeded += status == 0;
    expect(t, succeeded == PROCESSES && count_files("*") == 1 && use_cache(t, here).loaded == 1);
}

static void copy_kernels(trial *t, const char *dir)
{
    for (size_t i = 0; i < awi_embedded_file_count; i++) {
        const awi_embedded_file *const file = &awi_embedded_files[i];
        char path[256];
        snprintf(path, sizeof path, "%s/%s", dir, file->name);
        char *const slash = strrchr(path, '/');
        *slash = '\0';
        expect(t, awi_make_directories(path));
        *slash = '/';
        write_file(t, path, file->bytes, file->size);
    }
}

static void paths_stay_text(trial *t)
{
    const aw_open_options options = {
        .kernel_dir = ODD_DIR "/cl", .cache_dir = ODD_DIR "/cache", .dump_dir = ODD_DIR "/dump"};
    copy_kernels(t, options.kernel_dir);
    expect(t, use_context(t, options).compiled == 1 && use_context(t, options).loaded == 1);

    /* The dump is the whole program: it builds as it stands. */
    awi_text dump = {0};
    expect(t, awi_read_file(only_file(t, "a b*/*/dump/*.cl"), AWI_MAX_SOURCE_BYTES, &dump) == 0);
    cl_program program =
        clCreateProgramWithSource(aw_cl_context(t->aw), 1, &(const char *){dump.chars}, NULL, NULL);
    const cl_int built = clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "copy", NULL);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    awi_text_free(&dump);
    expect(t, built == CL_SUCCESS &&kernel);

    /* An edited kernel file is read, and is no hit in the cache. */
    static const char edit[] = "#if 0\n#include \"tile.cl\"\n#endif\nmistake\n";
    write_file(t, ODD_DIR "/cl/device/engine/copy.cl", edit, strlen(edit));
    const aw_view view = aw_discard(AW_U32, 1);
    expect_error(t, aw_copy(open_context(t, options), aw_u32(1), view), AW_ERROR_BUILD,
                 "device/engine/copy.cl:4:");
}

static const conformance_case cases[] = {
    {"damage", damage_is_a_miss},
    {"new-driver", a_new_driver_is_a_miss},
    {"private", is_private},
    {"unwritable", unwritable_is_no_error},
    {"bounded", drops_the_least_recently_used},
    {"one-process", one_process},
    {"cold-together", processes_start_cold_together},
    {"paths", paths_stay_text},
};
SUITE(runtime, cases);
