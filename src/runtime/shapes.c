#include "runtime/shapes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Looks from entry `first` on, and then at those before it. */
static aw_tuning_entry *find(const awi_shapes *shapes, const char *family, uint32_t item_bytes,
                             size_t first)
{
    for (size_t i = first; i < first + shapes->count; i++) {
        aw_tuning_entry *const entry = &shapes->list[i < shapes->count ? i : i % shapes->count];
        if (entry->item_bytes == item_bytes && strcmp(entry->family, family) == 0)
            return entry;
    }
    return NULL;
}

/* NULL if there is no room. */
static aw_tuning_entry *add(awi_shapes *shapes, const char *family, uint32_t item_bytes)
{
    aw_tuning_entry *const grown = shapes->count < AWI_MAX_TUNING_ENTRIES
                                       ? realloc(shapes->list, (shapes->count + 1) * sizeof *grown)
                                       : NULL;
    if (!grown)
        return NULL;
    shapes->list = grown;
    aw_tuning_entry *const added = &grown[shapes->count++];
    *added = (aw_tuning_entry){.size = sizeof *added, .item_bytes = item_bytes};
    snprintf(added->family, sizeof added->family, "%s", family);
    return added;
}

bool awi_is_family(const char *name)
{
    for (awi_family family = 0; family < AWI_FAMILY_COUNT; family++)
        if (strcmp(awi_family_name(family), name) == 0)
            return true;
    return false;
}

aw_status awi_set_shape(awi_shapes *shapes, const char *family, uint32_t item_bytes,
                        aw_tile_shape shape)
{
    char name[sizeof shapes->list->family];
    if (!family || !awi_normalise(name, sizeof name, family) || !awi_is_family(name))
        return awi_fail(AW_ERROR_ARGUMENT, "family: \"%.60s\" is not the name of a kernel family",
                        family ? family : "");
    const aw_status status = awi_blame(awi_check_shape(shape), "shape");
    if (status != AW_OK)
        return status;
    aw_tuning_entry *entry = find(shapes, name, item_bytes, 0);
    if (!entry && shapes->count == AWI_MAX_TUNING_ENTRIES)
        return awi_fail(AW_ERROR_LIMIT, "the limit is %d shapes", AWI_MAX_TUNING_ENTRIES);
    entry = entry ? entry : add(shapes, name, item_bytes);
    if (!entry)
        return awi_out_of_memory();
    entry->shape = shape;
    entry->is_set = true;
    return AW_OK;
}

aw_tile_shape awi_shape_for(awi_shapes *shapes, const awi_facts *facts, awi_family family,
                            uint32_t item_bytes)
{
    aw_tuning_entry *entry =
        find(shapes, awi_family_name(family), item_bytes, shapes->latest[family]);
    if (!entry) {
        const aw_tile_shape builtin = awi_builtin_shape(facts, family, item_bytes);
        entry = add(shapes, awi_family_name(family), item_bytes);
        if (!entry)
            return builtin;
        entry->shape = builtin;
    }
    shapes->latest[family] = (size_t)(entry - shapes->list);
    entry->uses++;
    return entry->shape;
}

void awi_free_shapes(awi_shapes *shapes)
{
    free(shapes->list);
    awi_text_free(&shapes->unknown_rows);
    awi_text_free(&shapes->unknown_names);
    *shapes = (awi_shapes){0};
}
