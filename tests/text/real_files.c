/* The text primitives on the files named as arguments and on one repeated byte, through host views:
 * against libdivsufsort where it is installed, and there and back. */
#include <anywarp/anywarp.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#if HAS_DIVSUFSORT
#include <divsufsort.h>
#endif

enum { MOST_BYTES = 300000, MOST_SAMPLES = 8 };

typedef struct sample {
    uint8_t text[MOST_BYTES];
    size_t length;
} sample;

static aw_context *aw;
static sample samples[MOST_SAMPLES];
static size_t sample_count;

static void assert_ok(aw_status status)
{
    if (status != AW_OK)
        fail_msg("%s", aw_last_error());
}

static aw_view text_of(const sample *s)
{
    return aw_host_const(AW_U8, s->text, s->length);
}

static void agrees_with_libdivsufsort(void **state)
{
    (void)state;
#if HAS_DIVSUFSORT
    static saidx_t suffixes[MOST_BYTES], expected_suffixes[MOST_BYTES];
    static uint8_t transform[MOST_BYTES], expected_transform[MOST_BYTES];
    for (const sample *s = samples; s < samples + sample_count; s++) {
        assert_ok(aw_suffix_array(aw, text_of(s), aw_host(AW_U32, suffixes, s->length), NULL));
        assert_int_equal(divsufsort(s->text, expected_suffixes, (saidx_t)s->length), 0);
        assert_memory_equal(suffixes, expected_suffixes, s->length * sizeof *suffixes);

        uint64_t primary = 0;
        assert_ok(aw_burrows_wheeler(aw, text_of(s), aw_host(AW_U8, transform, s->length),
                                     aw_host(AW_U64, &primary, 1), NULL));
        assert_int_equal(primary, divbwt(s->text, expected_transform, NULL, (saidx_t)s->length));
        assert_memory_equal(transform, expected_transform, s->length);
    }
#else
    skip();
#endif
}

static void compresses_and_restores(void **state)
{
    (void)state;
    static uint8_t stream[2 * MOST_BYTES], restored[MOST_BYTES];
    for (const sample *s = samples; s < samples + sample_count; s++) {
        uint64_t size = 0, length = 0;
        assert_ok(aw_compress(aw, text_of(s), aw_host(AW_U8, stream, sizeof stream),
                              aw_host(AW_U64, &size, 1), NULL));
        assert_in_range(size, 1, s->length * 3 / 4);
        assert_ok(aw_decompress(aw, aw_host(AW_U8, stream, size),
                                aw_host(AW_U8, restored, sizeof restored),
                                aw_host(AW_U64, &length, 1), NULL));
        assert_int_equal(length, s->length);
        assert_memory_equal(restored, s->text, s->length);
    }
}

static bool add_file(const char *path)
{
    FILE *const file = sample_count < MOST_SAMPLES ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    sample *const added = &samples[sample_count++];
    added->length = fread(added->text, 1, MOST_BYTES, file);
    fclose(file);
    return added->length > 0;
}

int main(int argc, char **argv)
{
    sample *const repeated = &samples[sample_count++];
    memset(repeated->text, 'x', repeated->length = MOST_BYTES);
    for (int i = 1; i < argc; i++)
        if (!add_file(argv[i])) {
            fprintf(stderr, "cannot add \"%s\" to the samples\n", argv[i]);
            return 1;
        }
    if (aw_open(&aw, NULL) != AW_OK) {
        fprintf(stderr, "%s\n", aw_last_error());
        return 1;
    }
    aw_device_info device = {.size = sizeof device};
    aw_describe(aw, &device);
    printf("on %s\n", device.name);

    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_libdivsufsort),
                                       cmocka_unit_test(compresses_and_restores)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    aw_close(aw);
    return failures;
}
