/* A call that packs items in place must order its work-groups, or read a copy. Only a GPU shows the
 * race, so this looks at what is planned for recorded ones. */
#include "testing.h"
#include "fake_driver.h"

#include <anywarp/anywarp.h>

enum { LENGTH = 100000 };

static bool orders_memory;

static void hear(const char *options, const char *source)
{
    (void)options;
    orders_memory |= strstr(source, "#define CARRY_ORDERS_MEMORY 1") != NULL;
}

/* The input `x` may be packed onto `out`. The other views are apart from both. */
typedef struct views {
    aw_view x, out, y, spare, count;
} views;

static aw_status pack(aw_context *aw, int form, const views *v)
{
    switch (form) {
    case 0:
        return aw_select(aw, v->x, v->out, v->count, AW_NONZERO, NULL);
    case 1:
        return aw_select(aw, v->y, v->out, v->count, AW_NONZERO, AW_SELECT(.stencil = v->x));
    case 2:
        return aw_partition(aw, v->x, v->out, v->count, AW_NONZERO, AW_PARTITION(.rest = v->spare));
    case 3:
        return aw_unique(aw, v->x, v->out, v->count, NULL);
    case 4:
        return aw_unique(aw, v->y, v->spare, v->count,
                         AW_UNIQUE(.values_in = v->x, .values_out = v->out));
    case 5:
        return aw_reduce_by_key(aw, v->x, v->y, v->out, v->spare, v->count, NULL);
    default:
        return aw_reduce_by_key(aw, v->y, v->x, v->spare, v->out, v->count, NULL);
    }
}
enum { FORMS = 7 };

static void assert_plans(const char *record, bool is_in_place, bool orders, bool copies)
{
    for (int form = 0; form < FORMS; form++) {
        aw_context *aw;
        stand_in_for(find_record(record), hear);
        assert_int_equal(aw_open(&aw, AW_OPEN(.path = AW_PATH_SINGLE_PASS, .cache_dir = "off")),
                         AW_OK);
        views v;
        aw_view *const all[] = {&v.x, &v.out, &v.y, &v.spare, &v.count};
        for (size_t i = 0; i < sizeof all / sizeof(aw_view *); i++)
            assert_int_equal(aw_alloc(aw, AW_U32, LENGTH, all[i]), AW_OK);
        if (is_in_place)
            v.out = v.x;
        orders_memory = false;
        assert_int_equal(pack(aw, form, &v), AW_OK);
        aw_statistics statistics = {.size = sizeof statistics};
        assert_int_equal(aw_get_statistics(aw, &statistics), AW_OK);
        assert_int_equal(orders_memory, orders);
        assert_int_equal(statistics.call_scratch_bytes >= LENGTH * sizeof(uint32_t), copies);
        aw_close(aw);
    }
}

static void in_place_takes_acquire_and_release(void **state)
{
    (void)state;
    assert_plans("sm_90", true, true, false);
    assert_plans("gfx90a", true, true, false);
}

static void without_those_it_reads_a_copy(void **state)
{
    (void)state;
    assert_plans("sm_61", true, false, true);
}

static void out_of_place_takes_neither(void **state)
{
    (void)state;
    assert_plans("sm_90", false, false, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_place_takes_acquire_and_release),
        cmocka_unit_test(without_those_it_reads_a_copy),
        cmocka_unit_test(out_of_place_takes_neither),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
