#include "device/residency.h"

#include <stdlib.h>
#include <string.h>

bool awi_has_drafts(const awi_facts *facts)
{
    return facts->info.backend == AW_BACKEND_NVIDIA;
}

uint32_t awi_resident_groups(const awi_facts *facts, const char *source)
{
    static const char definition[] = "\n#define " AWI_RESIDENT_GROUPS " ";
    const char *const found = awi_has_drafts(facts) ? strstr(source, definition) : NULL;
    return found ? (uint32_t)strtoul(found + strlen(definition), NULL, 10) : 0;
}

bool awi_print_resident_binary(const char *draft, uint32_t groups, awi_text *binary)
{
    static const char group_size[] = "\n.reqntid ", early_exit[] = "exit; // of a draft";
    /* .minnctapersm, the fewest work-groups a unit, counts only with a work-group size. */
    for (const char *kernel; (kernel = strstr(draft, group_size));) {
        const char *const found = strstr(kernel, early_exit);
        const char *const next_kernel = strstr(kernel + 1, group_size);
        if (!found || (next_kernel && next_kernel < found))
            return false;
        awi_append(binary, draft, (size_t)(kernel - draft));
        if (groups)
            awi_print(binary, "\n.minnctapersm %u", groups);
        awi_append(binary, kernel, (size_t)(found - kernel));
        draft = found + strlen(early_exit);
    }
    const bool has_kernel = binary->length != 0;
    awi_append(binary, draft, strlen(draft) + 1);
    return has_kernel && !binary->failed && !strstr(binary->chars, early_exit);
}
