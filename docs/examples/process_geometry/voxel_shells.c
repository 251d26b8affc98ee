/* Sums a volume's power in 15,000 shells about its centre. Each voxel's bin and weight are computed
 * inside the histogram's kernel, and never stored. */
#include <anywarp/anywarp.h>

#include <math.h>
#include <stdio.h>

enum { SIDE = 144, VOXELS = SIDE * SIDE * SIDE, SHELLS = 15000 };

/* A shell is the voxels at one squared distance. The corners lie beyond the last, and are left out.
 */
static const char shell_source[] =
    "const int3 at = (int3)(i % side, i / side % side, i / side / side)"
    "                - side / 2;"
    "return at.x * at.x + at.y * at.y + at.z * at.z;";

static int shell_of(int voxel)
{
    const int x = voxel % SIDE - SIDE / 2, y = voxel / SIDE % SIDE - SIDE / 2,
              z = voxel / SIDE / SIDE - SIDE / 2;
    return x * x + y * y + z * z;
}

static aw_status sum_shells(aw_context *aw, const float *volume, float *power)
{
    const aw_view voxels = aw_host_const(AW_F32, volume, VOXELS);
    const aw_view shells =
        aw_map(AW_I32, aw_bind(aw_body(shell_source), "side", aw_i32(SIDE)), voxels);
    const aw_view weights = aw_map(AW_F32, aw_expr("a * a"), voxels);
    /* `.atomic = true` is faster, if the last bits may vary from run to run. */
    return aw_histogram(aw, shells, aw_host(AW_F32, power, SHELLS),
                        AW_HISTOGRAM(.weights = weights));
}

int main(void)
{
    static float volume[VOXELS], power[SHELLS];
    static double expected[SHELLS];
    for (int voxel = 0; voxel < VOXELS; voxel++) {
        volume[voxel] = sinf(0.001F * (float)voxel);
        if (shell_of(voxel) < SHELLS)
            expected[shell_of(voxel)] += volume[voxel] * volume[voxel];
    }

    aw_context *aw;
    aw_status status = aw_open(&aw, NULL);
    if (status == AW_OK) {
        status = sum_shells(aw, volume, power);
        aw_close(aw);
    }
    if (status != AW_OK) {
        fprintf(stderr, "voxel-shells: %s\n", aw_last_error());
        return 1;
    }

    const double tolerance = 1e-6;
    int wrong = 0;
    for (int shell = 0; shell < SHELLS; shell++)
        wrong += !(fabs(power[shell] - expected[shell]) <= tolerance * expected[shell]);
    puts("squared radius      power  on the host");
    for (int shell = 1; shell < SHELLS; shell *= 3)
        printf("%14d %10.4f %12.4f\n", shell, power[shell], expected[shell]);
    printf("%d of %d shells differ\n", wrong, SHELLS);
    return wrong != 0;
}
