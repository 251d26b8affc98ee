/* A mapped file that is larger than the device's largest buffer. */
#include "runner.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static void sums_a_mapped_file(trial *t)
{
    /* meson.build shrinks PoCL's buffers. */
    if (t->device.max_buffer_bytes > 512 << 20)
        skip_trial(t, "the device's buffers are too large to outgrow");
    const uint64_t n = t->device.max_buffer_bytes / sizeof(uint32_t) + 1001;
    const uint64_t places[] = {0, n / 2, n - 1};
    const int file = open("sparse", O_RDWR | O_CREAT, 0600);
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        const uint32_t item = 1U << i;
        expect(t,
               pwrite(file, &item, sizeof item, (off_t)(places[i] * sizeof item)) == sizeof item);
    }
    void *const items = mmap(NULL, n * sizeof(uint32_t), PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    expect(t, items != MAP_FAILED);

    uint32_t sum = 0;
    const aw_status status =
        aw_reduce(t->aw, aw_host_const(AW_U32, items, n), aw_host(AW_U32, &sum, 1), NULL);
    munmap(items, n * sizeof(uint32_t));
    expect_ok(t, status);
    expect(t, sum == 7);
}

static const conformance_case cases[] = {{"mapped/reduce", sums_a_mapped_file, FIRST_SETTING}};
SUITE(runtime, cases);
