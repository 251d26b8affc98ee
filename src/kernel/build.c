#include "kernel/kernel.h"

#include "device/lost_stores.h"
#include "device/occupancy.h"
#include "expr/node.h"
#include "runtime/context.h"
#include "runtime/source.h"
#include "support/hash.h"
#include "support/numbers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static aw_status choose_group(const awi_facts *facts, const uint64_t asked[3], aw_program *program)
{
    const uint32_t limit = facts->info.max_group_size;
    uint64_t size = 1;
    for (size_t axis = 0; axis < AWI_COUNT_OF(program->group); axis++) {
        program->group[axis] = (uint32_t)awi_min(awi_max(asked[axis], 1), limit + 1);
        size *= program->group[axis];
    }
    if (size > limit)
        return awi_fail(AW_ERROR_LIMIT, "group: has more work-items than the device's limit of %u",
                        limit);
    if (!asked[0] && !asked[1] && !asked[2])
        size = program->group[0] = awi_usual_group_size(facts);
    program->group_size = (uint32_t)size;
    return AW_OK;
}

static void print_group(const aw_device_info *device, const aw_program *program, awi_text *source)
{
    const uint32_t size = program->group_size;
    awi_print(source,
              "#define AW_GROUP_SIZE %u\n#define AW_GROUP_X %u\n#define AW_GROUP_Y %u\n"
              "#define AW_GROUP_Z %u\n",
              size, program->group[0], program->group[1], program->group[2]);
    awi_print_fitting_lanes(device, size, source);
}

static aw_status print_types(const aw_type *types, awi_text *source)
{
    for (; types && *types; types++) {
        const aw_status status = awi_check_type(*types);
        if (status != AW_OK)
            return awi_blame(status, "types");
        awi_generate_struct(*types, source);
    }
    return AW_OK;
}

static aw_status expand_file(const awi_programs *programs, const aw_build_options *options,
                             awi_text *source)
{
    const char *const path = options->file;
    awi_text text = {0};
    const int error = awi_read_file(path, AWI_MAX_SOURCE_BYTES, &text);
    /* Without the dot, a directory of this name would be taken for the library's. */
    const bool is_ambiguous = awi_starts_with(path, "anywarp/");
    char *const name = awi_format("%s%s", is_ambiguous ? "./" : "", path);
    aw_status status;
    if (error == ENOMEM || !name)
        status = awi_out_of_memory();
    else if (error == EFBIG)
        status = awi_fail(AW_ERROR_LIMIT, "file: \"%s\" is larger than the limit of %d bytes", path,
                          AWI_MAX_SOURCE_BYTES);
    else if (error || strlen(awi_chars(&text)) != text.length)
        status = awi_fail(AW_ERROR_ARGUMENT, "file: \"%s\": %s", path,
                          error ? strerror(error) : "it is not UTF-8 text");
    else
        status = awi_expand_with_flags(programs->compiler.kernel_dir, options->flags, name,
                                       awi_chars(&text), source);
    free(name);
    awi_text_free(&text);
    return status;
}

/* The user's includes are expanded here, so that the program's key covers them. */
static aw_status print_source(const awi_programs *programs, const aw_build_options *options,
                              aw_program *program, awi_text *source)
{
    if (!options->text && !options->file)
        return awi_fail(AW_ERROR_ARGUMENT, "options: give `text`, `file` or both");
    aw_status status = choose_group(programs->compiler.facts, options->group, program);
    if (status != AW_OK)
        return status;
    print_group(&programs->compiler.facts->info, program, source);
    awi_print(source, "#include <anywarp/kernel.cl>\n");
    status = print_types(options->types, source);
    if (status == AW_OK && options->text)
        status = awi_expand_with_flags(programs->compiler.kernel_dir, options->flags, "text",
                                       options->text, source);
    if (status == AW_OK && options->file)
        status = expand_file(programs, options, source);
    return status == AW_OK && source->failed ? awi_out_of_memory() : status;
}

static awi_recipe recipe_for(const awi_text *source, const aw_build_options *options)
{
    return (awi_recipe){"prelude", source->chars, AWI_BUILD_WITH_PARAMETER_INFO, options->flags};
}

static aw_status build(awi_programs *programs, const aw_build_options *options, aw_program *program)
{
    awi_text source = {0};
    aw_status status = print_source(programs, options, program, &source);
    program->key = awi_hash_string(awi_hash_string(0, awi_chars(&source)), options->flags);
    if (status == AW_OK && !awi_find_program(programs, program->key))
        status = awi_build_recipe(programs, program->key, recipe_for(&source, options));
    awi_text_free(&source);
    return status;
}

aw_status aw_build(aw_context *context, aw_program *program, const aw_build_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_build_options *const own = AWI_OPTIONS(&call, options);
    if (!program)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "program: is NULL");
    aw_program built = {0};
    if (awi_ok(&call))
        awi_check(&call, build(&call.context->programs, own, &built));
    if (program)
        *program = awi_ok(&call) ? built : (aw_program){0};
    return awi_call_close(&call);
}

static aw_status get_source(awi_programs *programs, const aw_build_options *options,
                            aw_source *given)
{
    awi_facts facts = *programs->compiler.facts;
    if (awi_loses_stores(&facts))
        return awi_fail(AW_ERROR_UNSUPPORTED,
                        "Mesa %s loses stores to structs unless the library builds the program; "
                        "use aw_build() and aw_cl_program(), or install Mesa 26.1 or later",
                        facts.info.driver);
    /* Where the driver picks each kernel's width, only a program that we build can be checked. */
    if (facts.terms.width_rule == AWI_WIDTH_VARIES)
        facts.info.backend = AW_BACKEND_PLAIN;
    aw_program program = {0};
    awi_text source = {0}, whole = {0}, flags = {0};
    aw_status status = print_source(programs, options, &program, &source);
    const awi_recipe recipe = recipe_for(&source, options);
    if (status == AW_OK)
        status = awi_print_recipe(&programs->compiler, &facts, &recipe, &whole, &flags);
    if (status == AW_OK) {
        const aw_source own = {sizeof own,
                               awi_keep_string(programs, whole.chars),
                               awi_keep_string(programs, flags.chars),
                               {program.group[0], program.group[1], program.group[2]},
                               program.group_size};
        status = own.text && own.flags
                     ? awi_blame(awi_write_result(given, &own, sizeof own), "source")
                     : awi_out_of_memory();
    }
    awi_text_free(&source);
    awi_text_free(&whole);
    awi_text_free(&flags);
    return status;
}

aw_status aw_get_source(aw_context *context, aw_source *source, const aw_build_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_build_options *const own = AWI_OPTIONS(&call, options);
    if (awi_ok(&call))
        awi_check(&call, get_source(&call.context->programs, own, source));
    return awi_call_close(&call);
}

cl_program aw_cl_program(aw_context *context, aw_program program)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    const awi_built *const built =
        awi_ok(&call) ? awi_find_program(&call.context->programs, program.key) : NULL;
    cl_program found = built ? awi_program_of(built) : NULL;
    awi_call_close(&call);
    return found;
}

cl_kernel awi_user_kernel(awi_call *call, const aw_program *program, const char *name)
{
    if (!awi_ok(call))
        return NULL;
    awi_built *const built = awi_find_program(&call->context->programs, program->key);
    cl_kernel kernel = NULL;
    if (!built || !program->group[0] || !program->group[1] || !program->group[2])
        awi_refuse(call, AW_ERROR_ARGUMENT, "program: was not built by this context");
    else if (!name)
        awi_refuse(call, AW_ERROR_ARGUMENT, "name: is NULL");
    else
        awi_check(call, awi_blame(awi_get_kernel(&call->context->programs, built, name, &kernel),
                                  "name"));
    return awi_ok(call) ? kernel : NULL;
}
