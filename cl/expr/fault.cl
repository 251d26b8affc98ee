/* What a kernel tells the host of bad data, which the host reports at the next wait. */
#pragma once

/* As awi_fault_record, in src/runtime/fault_words.h. */
typedef struct aw_fault_record {
    uint site, form;
    ulong value, length;
} aw_fault_record;

/* A form is what `value` holds, plus AW_FAULT_HAS_LENGTH if `length` holds anything. */
enum {
    AW_FAULT_UNSIGNED = 1,
    AW_FAULT_NEGATIVE,
    AW_FAULT_F32,
    AW_FAULT_F64,
    AW_FAULT_INDEX,
    AW_FAULT_HAS_LENGTH = 8
};

/* A nest of views has many checks, and a CPU's compiler is slow with a copy of the report in each.
 */
#if AW_IS_CPU
#define AW_RARELY_CALLED static __attribute__((noinline, cold, unused))
#else
#define AW_RARELY_CALLED AW_INLINE
#endif

/* The upper 16 bits of `site` index the call's record. The first work-item to write a site there is
 * the only one to write the rest. */
AW_RARELY_CALLED void aw_record_fault(global aw_fault_record *records, uint site, uint form,
                                      ulong value, ulong length)
{
    if (!site)
        return;
    global aw_fault_record *const record = records + (site >> 16);
    if (atomic_cmpxchg(&record->site, 0, site) == 0) {
        record->form = form;
        record->value = value;
        record->length = length;
    }
}

#define AW_INTEGER_FORM(value) ((value) < 0 ? AW_FAULT_NEGATIVE : AW_FAULT_UNSIGNED)

/* In all of these, `site` is from awi_fault(), or 0 if the host has ruled the error out. */
#define aw_fault(env, site) aw_record_fault((env)->faults, site, 0, 0, 0)

/* Shows the offending integer or float. */
#define aw_fault_at(env, site, value)                                                  \
    do {                                                                               \
        union {                                                                        \
            ulong bits;                                                                \
            __typeof__((value) + 0) number;                                            \
        } aw_found = {0};                                                              \
        aw_found.number = (value);                                                     \
        if ((__typeof__(aw_found.number))0.5f == 0)                                    \
            aw_record_fault((env)->faults, site, AW_INTEGER_FORM(aw_found.number),     \
                            aw_found.number, 0);                                       \
        else                                                                           \
            aw_record_fault((env)->faults, site,                                       \
                            sizeof aw_found.number == 4 ? AW_FAULT_F32 : AW_FAULT_F64, \
                            aw_found.bits, 0);                                         \
    } while (0)

/* Shows the offending integer, and the length that it does not fit or match. */
#define aw_fault_against(env, site, value, length)                                            \
    aw_record_fault((env)->faults, site, AW_INTEGER_FORM(value) | AW_FAULT_HAS_LENGTH, value, \
                    length)

/* Where no one number is at fault, shows the index of the bin, system or block that is. */
#define aw_fault_in(env, site, index) aw_record_fault((env)->faults, site, AW_FAULT_INDEX, index, 0)
