/* The edit of Mesa's program binaries. The suite `drivers` runs its result on that driver. */
#include "testing.h"

#include "device/lost_stores.h"

#include <stdio.h>

enum { STORE = 62, COPY_SIZED = 64, LOAD = 61, ALIGNED = 2, VOLATILE = 1, PREFIX_BYTES = 7 };

#define OP(opcode, words) ((uint32_t)(words) << 16 | (opcode))
#define HEADER 0x07230203, 0x10000, 0, 9, 0
/* The load has an operand that looks like a store. */
#define MODULE(flags)                                                                      \
    {                                                                                      \
        HEADER, OP(LOAD, 6), 1, 2, OP(STORE, 4), ALIGNED, 4, OP(STORE, 5), 3, 2, flags, 4, \
            OP(COPY_SIZED, 6), 3, 4, 5, flags, 8                                           \
    }

/* The module follows the driver's own header, at any alignment. */
static bool edit(uint32_t *module, size_t bytes)
{
    char binary[256] = "rusticl";
    memcpy(binary + PREFIX_BYTES, module, bytes);
    const bool is_edited =
        awi_make_stores_volatile(&(awi_text){.chars = binary, .length = PREFIX_BYTES + bytes});
    memcpy(module, binary + PREFIX_BYTES, bytes);
    return is_edited;
}

static void only_stores_and_copies_change(void **state)
{
    (void)state;
    uint32_t module[] = MODULE(ALIGNED);
    const uint32_t expected[] = MODULE(ALIGNED | VOLATILE);
    assert_true(edit(module, sizeof module));
    assert_memory_equal(module, expected, sizeof module);
}

static void other_binaries_are_refused(void **state)
{
    (void)state;
    uint32_t whole[] = MODULE(ALIGNED), no_mask[] = {HEADER, OP(STORE, 3), 3, 2},
             no_length[] = {HEADER, 0};
    assert_false(edit(whole, sizeof whole - 1));
    assert_false(edit(whole + 1, sizeof whole - sizeof *whole));
    assert_false(edit(no_mask, sizeof no_mask));
    assert_false(edit(no_length, sizeof no_length));
    assert_false(awi_make_stores_volatile(&(awi_text){0}));
}

static bool loses_stores(const char *platform, const char *driver)
{
    awi_facts facts = {0};
    snprintf(facts.info.platform, sizeof facts.info.platform, "%s", platform);
    snprintf(facts.info.driver, sizeof facts.info.driver, "%s", driver);
    return awi_loses_stores(&facts);
}

static void only_older_mesas_are_edited(void **state)
{
    (void)state;
    assert_true(loses_stores("rusticl", "25.0.7-2+deb13u1") && loses_stores("rusticl", "26.0.3"));
    assert_false(loses_stores("rusticl", "26.1.6") || loses_stores("rusticl", "27.0.0-devel"));
    assert_false(loses_stores("Portable Computing Language", "6.0+debian"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_stores_and_copies_change),
        cmocka_unit_test(other_binaries_are_refused),
        cmocka_unit_test(only_older_mesas_are_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
