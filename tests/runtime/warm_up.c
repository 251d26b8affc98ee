/* aw_warm_up() on PoCL, which leaves a shared object in its cache for each kernel that it compiles.
 */
#include "runner.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPEN_DIRECTORIES = 8 };

static char cache[] = "/tmp/anywarp-pocl-XXXXXX";
static size_t objects;

/* PoCL reads its settings as the runner opens its first context. */
__attribute__((constructor)) static void use_an_empty_cache(void)
{
    if (!mkdtemp(cache) || setenv("POCL_CACHE_DIR", cache, 1) ||
        setenv("POCL_KERNEL_CACHE", "1", 1))
        abort();
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

__attribute__((destructor)) static void remove_the_cache(void)
{
    nftw(cache, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

static int count_entry(const char *path, const struct stat *facts, int kind)
{
    (void)facts;
    const char *const suffix = strrchr(path, '.');
    objects += kind == FTW_F && suffix && strcmp(suffix, ".so") == 0;
    return 0;
}

static size_t compiled_kernels(void)
{
    objects = 0;
    ftw(cache, count_entry, OPEN_DIRECTORIES);
    return objects;
}

static void leaves_nothing_to_compile(trial *t)
{
    enum { N = 100001 };
    if (!strstr(t->device.platform, "Portable Computing Language") ||
        t->device.path != AW_PATH_SERIAL)
        skip_trial(t, "it is for PoCL's own path");
    const aw_view ones = aw_constant(aw_u32(1), N), out = device_output(t, AW_U32, N);
    const size_t before = compiled_kernels();
    expect_ok(t, aw_scan(aw_warm_up(t->aw), ones, out, NULL));
    expect_untouched(t, "out", out);
    const size_t warmed = compiled_kernels();
    expect(t, warmed > before);
    expect_ok(t, aw_scan(t->aw, ones, out, NULL));
    expect(t, ((const uint32_t *)download(t, out))[N - 1] == N);
    expect(t, compiled_kernels() == warmed);
}

static const conformance_case cases[] = {
    {"warm-up/pocl", leaves_nothing_to_compile, FIRST_SETTING},
};
SUITE(runtime, cases);
