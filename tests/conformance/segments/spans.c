/* Segments with begins and ends of their own, and the calls that take one segment at a time. */
#include "layouts.h"
#include "sorted.h"

typedef struct spans {
    uint64_t count;
    uint32_t *begins, *ends;
    aw_view offsets, ends_view; /* The second is not given if they lie end to end. */
} spans;

typedef enum arrangement { END_TO_END, SCATTERED, OVERLAPPING } arrangement;

/* Unless they lie end to end, the segments of a layout are cut short or made longer, and come in
 * any order. The device says how many there are. */
static spans make_spans(trial *t, layout_kind kind, uint64_t n, arrangement how)
{
    const layout model = make_layout(t, kind, n);
    if (how == END_TO_END)
        return (spans){model.count, model.offsets, model.offsets + 1, model.view};
    const uint64_t room = model.count + 3;
    spans made = {model.count, host_items(t, AW_U32, room), host_items(t, AW_U32, room)};
    for (uint64_t k = 0; k < made.count; k++) {
        const uint64_t to = random_below(&t->random, k + 1), change = random_below(&t->random, 3);
        const uint64_t begin = model.offsets[k], end = model.offsets[k + 1];
        made.begins[k] = made.begins[to];
        made.ends[k] = made.ends[to];
        made.begins[to] = (uint32_t)begin;
        made.ends[to] = (uint32_t)(how == OVERLAPPING     ? (end + change < n ? end + change : n)
                                   : end - begin > change ? end - change
                                                          : end);
    }
    const aw_view count = device_items(t, AW_U64, &made.count, 1);
    made.offsets = device_items(t, AW_U32, made.begins, room);
    made.ends_view = aw_take(device_items(t, AW_U32, made.ends, room), count);
    return made;
}

/* Keys are in order only within segments. */
static void search(trial *t)
{
    const uint64_t n = long_length(t);
    for (arrangement how = END_TO_END; how <= SCATTERED; how++) {
        const spans s = make_spans(t, MIXED_SEGMENTS, n, how);
        uint32_t *const keys = random_items(t, AW_U32, n, ANY_BITS);
        uint32_t *const needles = host_items(t, AW_U32, s.count);
        uint32_t(*const ranges)[2] = host_items(t, AW_VECTOR(AW_U32, 2), s.count);
        for (uint64_t k = 0; k < s.count; k++) {
            needles[k] = (uint32_t)random_below(&t->random, s.ends[k] - s.begins[k] + 2);
            for (uint32_t i = s.begins[k], key = 0; i < s.ends[k]; i++) {
                keys[i] = key += (uint32_t)random_below(&t->random, 3);
                ranges[k][0] += key < needles[k];
                ranges[k][1] += key <= needles[k];
            }
        }
        const aw_view out = device_output(t, AW_VECTOR(AW_U32, 2), s.count);
        expect_ok(t, aw_search(t->aw, device_items(t, AW_U32, keys, n),
                               device_items(t, AW_U32, needles, s.count), out, AW_EQUAL_RANGE,
                               AW_SEARCH(.offsets = s.offsets, .ends = s.ends_view)));
        expect_items(t, "bounds", out, ranges, s.count);
    }
}

static const conformance_case cases[] = {
    {"spans/search", search, FIRST_SETTING},
};
SUITE(spans, cases);
