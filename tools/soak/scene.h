/* One call on one input, repeated, with every result compared on the device. */
#ifndef SOAK_SCENE_H
#define SOAK_SCENE_H

#include "forms.h"

/* What decides the programs that a call compiles. */
typedef struct draw {
    const form *form;
    aw_type key_type, value_type;
    bool flips;
    bool has_device_length;
    uint32_t offset; /* The items before each view, which misalign it. */
} draw;

/* How keys are spread. Forms that select drop the zeros. */
typedef struct distribution {
    const char *name;
    const char *key; /* Of 64 random bits `a`, the index `i` and the scene's `scale`. */
    uint64_t least_scale;
} distribution;

extern const distribution distributions[];
extern const size_t distribution_count;

enum { MOST_REPEATS = 1000 };

typedef struct scene {
    draw draw;
    const distribution *distribution;
    uint64_t length, scale, seed;
    uint32_t repeats;
} scene;

/* How many of the calls gave other bits than expected. */
typedef struct mismatches {
    uint32_t apart, in_place;
} mismatches;

/* The expected bits come from `witness`, a context on the same queue whose work-groups never wait
 * for each other. Where the path decides how floats round, they come from the first call. */
aw_status play_scene(aw_context *aw, aw_context *witness, const scene *s, mismatches *found);

#endif
