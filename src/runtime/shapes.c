#include "runtime/shapes.h"

#include "runtime/context.h"
#include "runtime/report.h"
#include "runtime/tuning_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static aw_tuning_entry *find(const awi_shapes *shapes, const char *family, uint32_t item_bytes)
{
    for (size_t i = 0; i < shapes->count; i++)
        if (shapes->list[i].item_bytes == item_bytes && strcmp(shapes->list[i].family, family) == 0)
            return &shapes->list[i];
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

aw_status awi_set_shape(awi_shapes *shapes, const char *family, uint32_t item_bytes,
                        aw_tile_shape shape)
{
    char name[sizeof shapes->list->family];
    if (!family || !awi_normalise(name, sizeof name, family) || !*name ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")])
        return awi_fail(AW_ERROR_ARGUMENT, "family: is not the name of a kernel family");
    const aw_status status = awi_blame(awi_check_shape(shape), "shape");
    if (status != AW_OK)
        return status;
    aw_tuning_entry *entry = find(shapes, name, item_bytes);
    if (!entry && shapes->count == AWI_MAX_TUNING_ENTRIES)
        return awi_fail(AW_ERROR_LIMIT, "the limit is %d shapes", AWI_MAX_TUNING_ENTRIES);
    entry = entry ? entry : add(shapes, name, item_bytes);
    if (!entry)
        return awi_out_of_memory();
    entry->shape = shape;
    entry->is_set = true;
    return AW_OK;
}

static void find_file(const aw_device_info *device, awi_shapes *shapes)
{
    const char *const asked = getenv("ANYWARP_TUNING_DIR");
    char word[sizeof "off"];
    if (asked && awi_normalise(word, sizeof word, asked) && strcmp(word, "off") == 0)
        return;
    char *const dir = asked && *asked ? awi_format("%s", asked) : awi_user_settings_dir();
    awi_text path = {0};
    awi_print(&path, "%s/", dir ? dir : "");
    awi_print_tuning_name(device, &path);
    if (dir && !path.failed && path.length < sizeof shapes->path)
        memcpy(shapes->path, path.chars, path.length + 1);
    awi_text_free(&path);
    free(dir);
}

/* The context's shapes, having read the tuning file the first time. */
static awi_shapes *shapes_of(aw_context *context)
{
    awi_shapes *const shapes = &context->shapes;
    if (shapes->has_read_file)
        return shapes;
    shapes->has_read_file = true;
    find_file(&context->facts.info, shapes);
    awi_text text = {0};
    const int error =
        *shapes->path ? awi_read_file(shapes->path, AWI_MAX_TUNING_BYTES, &text) : ENOENT;
    if (error ? error != ENOENT
              : awi_parse_tuning(awi_chars(&text), text.length, shapes) != AW_OK) {
        shapes->count = 0;
        snprintf(shapes->problem, sizeof shapes->problem,
                 "the tuning file \"%s\" is ignored: %.200s", shapes->path,
                 error ? strerror(error) : aw_last_error());
        awi_log(context, AW_LOG_WARNING, "%s", shapes->problem);
    }
    awi_text_free(&text);
    return shapes;
}

aw_tile_shape awi_shape_for(aw_context *context, awi_family family, uint32_t item_bytes)
{
    awi_shapes *const shapes = shapes_of(context);
    aw_tuning_entry *entry = find(shapes, awi_family_name(family), item_bytes);
    if (!entry) {
        const aw_tile_shape builtin = awi_builtin_shape(&context->facts, family, item_bytes);
        entry = add(shapes, awi_family_name(family), item_bytes);
        if (!entry)
            return builtin;
        entry->shape = builtin;
    }
    entry->uses++;
    return entry->shape;
}

aw_status aw_set_tile_shape(aw_context *context, const char *family, uint32_t item_bytes,
                            aw_tile_shape shape)
{
    awi_call call = awi_call_open(context, __func__);
    if (awi_ok(&call))
        awi_check(&call, awi_set_shape(shapes_of(call.context), family, item_bytes, shape));
    return awi_call_close(&call);
}

aw_status aw_describe_tuning(aw_context *context, aw_tuning_info *info)
{
    awi_call call = awi_call_open(context, __func__);
    if (awi_ok(&call)) {
        const awi_shapes *const shapes = shapes_of(call.context);
        const aw_tuning_info own = {sizeof own, shapes->count, *shapes->path ? shapes->path : NULL,
                                    *shapes->problem ? shapes->problem : NULL};
        awi_check(&call, awi_write_result(info, &own, sizeof own));
    }
    return awi_call_close(&call);
}

aw_status aw_get_tuning_entry(aw_context *context, uint64_t index, aw_tuning_entry *entry)
{
    awi_call call = awi_call_open(context, __func__);
    if (awi_ok(&call) && index >= shapes_of(call.context)->count)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "index: there is no entry %" PRIu64, index);
    if (awi_ok(&call))
        awi_check(&call, awi_write_result(entry, &call.context->shapes.list[index], sizeof *entry));
    return awi_call_close(&call);
}

static aw_status save(const awi_shapes *shapes)
{
    if (!*shapes->path)
        return awi_fail(AW_ERROR_SETUP, "there is no directory for tuning; set ANYWARP_TUNING_DIR");
    if (*shapes->problem)
        return awi_fail(AW_ERROR_SETUP, "%s; mend or remove it first", shapes->problem);
    char dir[sizeof shapes->path];
    snprintf(dir, sizeof dir, "%.*s", (int)(strrchr(shapes->path, '/') - shapes->path),
             shapes->path);
    awi_text text = {0};
    awi_print_tuning(shapes, &text);
    const bool saved = !text.failed && awi_make_directories(dir) &&
                       awi_replace_file(shapes->path, text.chars, text.length);
    awi_text_free(&text);
    return saved ? AW_OK : awi_fail(AW_ERROR_SETUP, "cannot write \"%s\"", shapes->path);
}

aw_status aw_save_tuning(aw_context *context)
{
    awi_call call = awi_call_open(context, __func__);
    if (awi_ok(&call))
        awi_check(&call, save(shapes_of(call.context)));
    return awi_call_close(&call);
}
