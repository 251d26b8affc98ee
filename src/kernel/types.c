/* Checks the types of a launch's items against those of the kernel's parameters.
 *
 * A driver names a parameter's type as the source spelled it. Only the compiler knows what a
 * typedef or struct stands for, so the source is built once more, followed by claims about such
 * names. */
#include "kernel/kernel.h"

#include "runtime/context.h"
#include "support/hash.h"
#include "support/numbers.h"

#include <stdlib.h>
#include <string.h>

/* A compile-time assertion that a parameter has its argument's size and built-in type; or, if
 * `is_about_members`, that the members of two structs with the same member names agree. */
typedef struct claim {
    const awi_given_argument *argument;
    bool is_about_members;
} claim;

typedef struct inquiry {
    awi_call *call;
    const aw_program *program;
    uint64_t key; /* Of the program and all the claims. */
    claim claims[2 * AW_MAX_ARGUMENTS];
    size_t count;
} inquiry;

/* The type that OpenCL C or <anywarp/kernel.cl> gives this name; or 0. */
static aw_type type_named(const char *name)
{
    if (strcmp(name, "half") == 0)
        return AW_F16;
    if (strcmp(name, "aw_packed_float3") == 0)
        return AW_PACKED_F32X3;
    for (aw_type scalar = AW_I8; scalar <= AW_BOOL; scalar++) {
        const char *const stem = awi_scalar_of(scalar)->item;
        if (strncmp(name, stem, strlen(stem)) != 0)
            continue;
        const char *const digits = name + strlen(stem);
        if (!*digits)
            return scalar;
        char *rest;
        const unsigned long components = strtoul(digits, &rest, 10);
        if (*digits != '0' && !*rest && components <= 16 &&
            aw_type_size(AW_VECTOR(scalar, components)))
            return AW_VECTOR(scalar, components);
    }
    return 0;
}

static bool is_built_in(aw_type type)
{
    return !awi_layout_of(type) && type != AW_F16 && type != AW_BF16 && type != AW_BOOL &&
           type != AW_PACKED_F32X3;
}

/* A struct may stand for any type of its size, and a type that OpenCL C lacks for its raw bits. */
static bool may_be_seen_as(aw_type given, aw_type declared)
{
    return given == declared ||
           (awi_size_of(given) == awi_size_of(declared) &&
            (awi_layout_of(given) || is_built_in(given) != is_built_in(declared)));
}

static void refuse(awi_call *call, claim broken)
{
    awi_refuse(call, AW_ERROR_TYPE, "%s: is %s, but the kernel takes %s, which has %s",
               broken.argument->label, awi_name_of(broken.argument->range->type).chars,
               broken.argument->declared,
               broken.is_about_members ? "its members in other places or of other types"
                                       : "another size or type");
}

static bool is_f64(aw_type scalar)
{
    return scalar == AW_F64;
}

/* Prints the condition that the OpenCL C type `declared` suits `count` items of `given`. */
static void print_fit(const awi_call *call, const char *declared, aw_type given, size_t count,
                      awi_text *source)
{
    awi_print(source, "sizeof(%s) == %zu", declared, count * awi_size_of(given));
    const bool is_known = awi_facts_of(call)->info.has_f64 || !awi_has_scalar(given, is_f64);
    if (count == 1 && is_built_in(given) && is_known)
        awi_print(source, " && AW_IS_NO_OTHER_THAN(%s, %s)", declared, awi_item_name(given).chars);
}

static void print_members_fit(const awi_call *call, const char *declared, const aw_layout *given,
                              awi_text *source)
{
    for (size_t i = 0; i < given->member_count; i++) {
        const aw_member *const member = &given->members[i];
        awi_text type = {0};
        awi_print(&type, "AW_MEMBER_TYPE(%s, %s)", declared, member->name);
        awi_print(source, "%s__builtin_offsetof(%s, %s) == %zu && ", i ? " && " : "", declared,
                  member->name, (size_t)member->offset);
        print_fit(call, awi_chars(&type), member->type, awi_max(member->count, 1), source);
        source->failed |= type.failed;
        awi_text_free(&type);
    }
}

static void print_claim(const awi_call *call, claim made, size_t number, bool is_denied,
                        awi_text *source)
{
    const aw_type given = made.argument->range->type;
    awi_print(source, "AW_CLAIM(%zu, %s(", number, is_denied ? "!" : "");
    if (made.is_about_members)
        print_members_fit(call, made.argument->declared, awi_layout_of(given), source);
    else
        print_fit(call, made.argument->declared, given, 1, source);
    awi_print(source, "))\n");
}

/* Whether the source compiles with `count` claims from `first` on, or with their denials. If it
 * does, the context remembers that under `key`. */
static bool compiles(const inquiry *asked, uint64_t key, size_t first, size_t count,
                     bool are_denied)
{
    awi_call *const call = asked->call;
    if (!awi_ok(call) || awi_find_program(&call->context->programs, key))
        return awi_ok(call);
    awi_text source = {0};
    const awi_built *const built = awi_find_program(&call->context->programs, asked->program->key);
    awi_print(&source, "%s\n\n#include <anywarp/expr/parameter_types.cl>\n", awi_source_of(built));
    for (size_t i = first; i < first + count; i++)
        print_claim(call, asked->claims[i], i, are_denied, &source);
    const awi_recipe recipe = {"claims", source.chars, AWI_BUILD_WITH_PARAMETER_INFO,
                               awi_flags_of(built)};
    const aw_status status = source.failed
                                 ? awi_out_of_memory()
                                 : awi_build_recipe(&call->context->programs, key, recipe);
    awi_text_free(&source);
    return status != AW_ERROR_BUILD && awi_check(call, status);
}

/* A claim may fail to compile and yet not be false: `void` has no size, and two structs need not
 * name their members alike. So only a denial that compiles is proof of a mistake. */
static void ask_compiler(const inquiry *asked)
{
    if (compiles(asked, asked->key, 0, asked->count, false))
        return;
    for (size_t i = 0; i < asked->count; i++)
        if (compiles(asked, awi_hash_number(asked->key, i), i, 1, true))
            refuse(asked->call, asked->claims[i]);
    /* With no mistake found, later launches need not ask again. */
    compiles(asked, asked->key, 0, 0, false);
}

static bool is_claimed(const inquiry *asked, const awi_given_argument *argument)
{
    for (size_t i = 0; i < asked->count; i++) {
        const awi_given_argument *const earlier = asked->claims[i].argument;
        if (strcmp(earlier->declared, argument->declared) == 0 &&
            awi_same_type(earlier->range->type, argument->range->type))
            return true;
    }
    return false;
}

void awi_check_item_types(awi_call *call, const aw_program *program,
                          const awi_argument_list *arguments)
{
    inquiry asked = {.call = call, .program = program, .key = program->key};
    for (size_t i = 0; i < arguments->count && awi_ok(call); i++) {
        const awi_given_argument *const argument = &arguments->list[i];
        if (!argument->declared || is_claimed(&asked, argument))
            continue;
        const aw_type given = argument->range->type, declared = type_named(argument->declared);
        if (declared) {
            if (!may_be_seen_as(given, declared))
                refuse(call, (claim){argument});
            continue;
        }
        asked.key = awi_hash_string(asked.key, argument->declared);
        asked.key = awi_hash_number(asked.key, awi_hash_type(given));
        asked.claims[asked.count++] = (claim){argument};
        if (awi_layout_of(given))
            asked.claims[asked.count++] = (claim){argument, true};
    }
    if (asked.count)
        ask_compiler(&asked);
}
