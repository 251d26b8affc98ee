#include "device/residency.h"

#include <stdlib.h>
#include <string.h>

uint32_t awi_resident_groups(const awi_facts *facts, const char *source)
{
    static const char definition[] = "\n#define " AWI_RESIDENT_GROUPS " ";
    const char *const found =
        facts->info.backend == AW_BACKEND_NVIDIA ? strstr(source, definition) : NULL;
    return found ? (uint32_t)strtoul(found + strlen(definition), NULL, 10) : 0;
}

void awi_print_resident_binary(const char *binary, uint32_t groups, awi_text *directed)
{
    /* .minnctapersm, the fewest work-groups a unit, counts only with a work-group size. */
    for (const char *at = strstr(binary, "\n.reqntid "); at; at = strstr(at + 1, "\n.reqntid ")) {
        awi_append(directed, binary, (size_t)(at - binary));
        awi_print(directed, "\n.minnctapersm %u", groups);
        binary = at;
    }
    awi_append(directed, binary, strlen(binary) + 1);
}
