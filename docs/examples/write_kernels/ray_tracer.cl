/* Spheres under a sun, with shadows and mirrors. The camera is at the origin and looks along z.
 * The host declares `sphere`. */
#include <anywarp/random.cl>

#define SAMPLES 8
#define BOUNCES 3
#define NOTHING (-1)
#define CLEARANCE 1e-2F /* Keeps a ray from meeting the surface that it leaves. */
#define AMBIENT 0.15F
#define TO_SUN normalize((float3)(-1, 2, -1))

typedef struct scene {
    global const sphere *spheres;
    int count;
} scene;

/* The nearest sphere along a ray, and how far it is. */
int nearest(scene world, float3 origin, float3 direction, float *distance)
{
    int found = NOTHING;
    *distance = INFINITY;
    for (int k = 0; k < world.count; k++) {
        const float3 to_centre = world.spheres[k].centre - origin;
        const float along = dot(to_centre, direction), radius = world.spheres[k].radius;
        const float3 aside = to_centre - along * direction;
        const float entry = along - sqrt(radius * radius - dot(aside, aside));
        if (entry > 0 && entry < *distance) { /* A miss is a NaN. */
            *distance = entry;
            found = k;
        }
    }
    return found;
}

float3 trace(scene world, float3 direction)
{
    float3 origin = 0, colour = 0;
    float weight = 1, distance;
    for (int bounce = 0; bounce < BOUNCES && weight > 0; bounce++) {
        const int hit = nearest(world, origin, direction, &distance);
        if (hit == NOTHING) {
            colour += weight * mix((float3)(0.9F), (float3)(0.2F, 0.4F, 0.9F), fabs(direction.y));
            break;
        }
        const sphere ball = world.spheres[hit];
        const float3 normal = normalize(origin + distance * direction - ball.centre);
        origin += distance * direction + CLEARANCE * normal;
        const bool is_lit = nearest(world, origin, TO_SUN, &distance) == NOTHING;
        const float light = AMBIENT + (is_lit ? (1 - AMBIENT) * fmax(dot(normal, TO_SUN), 0) : 0);
        colour += weight * (1 - ball.mirror) * light * ball.colour;
        weight *= ball.mirror;
        direction -= 2 * dot(direction, normal) * normal;
    }
    return colour;
}

/* One work-item a pixel. `area` gets the number of pixels that the first sphere covers. */
AW_KERNEL void render(AW_VIEW(const sphere, spheres), int width, int height, float focal_length,
                      AW_VIEW(uchar, pixels), AW_VIEW(float, area))
{
    const scene world = {aw_items(spheres), (int)aw_length(spheres)};
    const int x = (int)get_global_id(0), y = (int)get_global_id(1);
    if (x >= width || y >= height)
        return;

    aw_generator jitter = aw_generator_at(1, y * width + x, 0);
    float3 colour = 0;
    float covered = 0, distance;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const float right = x - width / 2 + aw_next_f32(&jitter);
        const float up = height / 2 - y - aw_next_f32(&jitter);
        const float3 direction = normalize((float3)(right, up, focal_length));
        colour += trace(world, direction) / SAMPLES;
        covered += nearest(world, 0, direction, &distance) == 0;
    }
    vstore3(convert_uchar3_sat(255 * sqrt(colour)), y * width + x, aw_items(pixels));
    if (covered > 0)
        aw_atomic_add_f32(aw_items(area), covered / SAMPLES);
}
