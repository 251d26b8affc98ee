/* A kernel's first parameters, AW_BINDINGS, and the environment in which views and functions find
 * them. src/expr/arguments.c lists what the nodes need as AW_PARAMETERS, and passes the arguments.
 */
#pragma once

#include "fault.cl"

#include <anywarp/port/draft.cl>

#define AW_LEFT_OUT(type, name, place)
#define AW_AS_MEMBER(type, name, place) type name;

typedef struct aw_env {
    global aw_fault_record *faults;
    AW_PARAMETERS(AW_AS_MEMBER, AW_AS_MEMBER, AW_AS_MEMBER)
} aw_env;

/* clang-format off */
#define AW_FROM_WORD(type, word) (union { ulong bits; type item; }){word}.item
/* clang-format on */

#if AW_SPILLS
#define AW_NUMBERS_AND_VALUES global const char *restrict aw_spilled
#define AW_GET_NUMBER(type, name, place) \
    , AW_FROM_WORD(type, ((global const ulong *)aw_spilled)[place / 8])
#define AW_GET_VALUE(type, name, place) , *(global const type *)(aw_spilled + place)
#else
#define AW_AS_WORD(type, name, place) ulong name;
#define AW_AS_PARAMETER(type, name, place) , type name

typedef struct aw_words {
    AW_PARAMETERS(AW_AS_WORD, AW_LEFT_OUT, AW_LEFT_OUT)
    ulong unused; /* A struct cannot be empty. */
} aw_words;

#define AW_NUMBERS_AND_VALUES \
    aw_words aw_numbers AW_PARAMETERS(AW_LEFT_OUT, AW_LEFT_OUT, AW_AS_PARAMETER)
#define AW_GET_NUMBER(type, name, place) , AW_FROM_WORD(type, aw_numbers.name)
#define AW_GET_VALUE(type, name, place) , name
#endif

#define AW_BUFFER_PARAMETER(place) , global char *aw_buffer##place
#define AW_GET_BUFFER(type, name, place) , aw_buffer##place

#define AW_BINDINGS \
    AW_NUMBERS_AND_VALUES AW_BUFFERS(AW_BUFFER_PARAMETER), global aw_fault_record *aw_faults

/* Some drivers compile a kernel at its first launch. So there aw_warm_up() launches it in two
 * dimensions, which no real launch has, and it returns at once.
 *
 * The local id is always 0, but testing it makes every loop look divergent to PoCL 7. That adds
 * barriers to uniform loops, and then crashes on them or runs code twice. */
#if AW_COMPILES_AT_LAUNCH && AW_GROUP_SIZE == 1
#define AW_IS_IDLE (get_work_dim() > 1 || get_local_id(0) > 0)
#else
#define AW_IS_IDLE false
#endif

#define AW_ALL_MEMBERS aw_faults AW_PARAMETERS(AW_GET_NUMBER, AW_GET_BUFFER, AW_GET_VALUE)
#define AW_OPEN_ENVIRONMENT(env)                 \
    AW_EXIT_IF_DRAFT();                          \
    if (AW_IS_IDLE)                              \
        return;                                  \
    const aw_env aw_bindings = {AW_ALL_MEMBERS}; \
    const aw_env *const env __attribute__((unused)) = &aw_bindings
