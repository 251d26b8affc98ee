#include "device/architectures.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>

/* From CUDA's table of compute capabilities, and AMD's instruction-set manuals. The first row that
 * matches applies. NVIDIA's assembler allows over 48 KiB of static local memory from Hopper on.
 * Blackwell's data-centre cards have Hopper's limits, and so take its tile shapes. */
/* clang-format off */
static const awi_architecture architectures[] = {
    {"sm_52",  "nvidia", "",       48, 2048, 32,  96, 0},
    {"sm_61",  "nvidia", "",       48, 2048, 32,  96, 0},
    {"sm_5",   "nvidia", "",       48, 2048, 32,  64, 0},
    {"sm_6",   "nvidia", "",       48, 2048, 32,  64, 0},
    {"sm_75",  "nvidia", "",       48, 1024, 16,  64, 0},
    {"sm_7",   "nvidia", "",       48, 2048, 32,  96, 0},
    {"sm_80",  "nvidia", "",       48, 2048, 32, 164, 1},
    {"sm_89",  "nvidia", "",       48, 1536, 24, 100, 1},
    {"sm_8",   "nvidia", "",       48, 1536, 16, 100, 1},
    {"sm_90",  "nvidia", "sm_90", 200, 2048, 32, 228, 1},
    {"sm_10",  "nvidia", "sm_90", 200, 2048, 32, 228, 1},
    {"sm_1",   "nvidia", "",       96, 1536, 24, 100, 1},
    {"sm_",    "nvidia", "",       48, 2048, 16,   0, 0},
    {"gfx908", "amd",    "cdna",   64, 2560, 16,  64, 0},
    {"gfx90a", "amd",    "cdna",   64, 2048, 16,  64, 0},
    {"gfx94",  "amd",    "cdna",   64, 2048, 16,  64, 0},
    {"gfx95",  "amd",    "cdna",  160, 2048, 16, 160, 0},
    {"gfx1",   "amd",    "rdna",   64, 2048, 32, 128, 0},
    {"gfx",    "amd",    "gcn",    64, 2560, 16,  64, 0},
    {"",       "",       "",        0, 1024, 16,   0, 0},
};
/* clang-format on */

const awi_architecture *awi_architecture_of(const char *name)
{
    uint32_t number;
    const bool is_known = awi_gfx_length(name) || (awi_starts_with(name, "sm_") &&
                                                   awi_parse_u32(name + strlen("sm_"), &number));
    const awi_architecture *row = architectures;
    while (!awi_starts_with(is_known ? name : "", row->prefix))
        row++;
    return row;
}

size_t awi_gfx_length(const char *name)
{
    const size_t prefix = strlen("gfx");
    const size_t digits =
        awi_starts_with(name, "gfx") ? strspn(name + prefix, "0123456789abcdef") : 0;
    return digits == 3 || digits == 4 ? prefix + digits : 0;
}

uint32_t awi_gfx_generation(const char *name)
{
    const size_t length = awi_gfx_length(name);
    if (!length)
        return 0;
    char digits[3];
    snprintf(digits, sizeof digits, "%.*s", (int)(length - strlen("gfx")) - 2,
             name + strlen("gfx"));
    return (uint32_t)strtoul(digits, NULL, 10);
}
