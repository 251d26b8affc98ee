#include "runner.h"

#include <ftw.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum { MAX_CASES = 64, OPEN_DIRECTORIES = 16 };

static trial model = {.device.size = sizeof model.device, .max_length = UINT32_MAX};

uint64_t test_seed(void)
{
    const char *const asked = getenv("ANYWARP_TEST_SEED");
    const uint64_t seed = asked ? strtoull(asked, NULL, 10) : 1;
    printf("ANYWARP_TEST_SEED=%" PRIu64 "\n", seed);
    return seed;
}

void write_file(trial *t, const char *path, const void *bytes, size_t size)
{
    /* Some file systems wait for the disk when a file is truncated. */
    remove(path);
    FILE *const file = fopen(path, "wb");
    if (!file)
        fail_trial(t, "cannot write %s", path);
    const size_t written = fwrite(bytes, 1, size, file);
    expect(t, fclose(file) == 0 && written == size);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void run_case(void **state)
{
    const conformance_case *const what = *state;
    char dir[] = "/tmp/anywarp-test-XXXXXX", message[4096];
    assert_non_null(mkdtemp(dir));
    assert_int_equal(chdir(dir), 0);
    trial t = model;
    const verdict result = run_trial(&t, what->run, message, sizeof message);
    assert_int_equal(chdir("/"), 0);
    nftw(dir, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    if (result == SKIPPED)
        skip();
    if (result == FAILED)
        fail_msg("%s", message);
}

int main(int argc, char **argv)
{
    if (aw_open(&model.aw, NULL) != AW_OK || aw_describe(model.aw, &model.device) != AW_OK) {
        fprintf(stderr, "%s\n", aw_last_error());
        return EXIT_FAILURE;
    }
    printf("on %s\n", model.device.name);
    static conformance_case cases[MAX_CASES];
    static struct CMUnitTest tests[MAX_CASES];
    size_t count = 0;
    for (size_t i = 0; i < runtime_suite.count && count < MAX_CASES; i++) {
        cases[count] = runtime_suite.cases[i];
        tests[count] = (struct CMUnitTest){
            .name = cases[count].name, .test_func = run_case, .initial_state = &cases[count]};
        bool is_asked = argc == 1;
        for (int word = 1; word < argc; word++)
            is_asked |= strstr(cases[count].name, argv[word]) != NULL;
        count += is_asked;
    }
    const int failures = _cmocka_run_group_tests("runtime", tests, count, NULL, NULL);
    aw_close(model.aw);
    return failures != 0 || !count;
}
