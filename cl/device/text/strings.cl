/* The keys of a string sort, for ties.cl. Slot: offsets.
 *
 * A key holds only a few bytes, so each round first skips the prefix that a whole group of tied
 * strings shares. It compares up to about twice as many bytes as the previous round skipped. That
 * keeps the work linear in the distinguishing prefixes, and the number of rounds logarithmic in the
 * length of a common prefix.
 */
#include "ties.cl"

#define STRING_LEAST_REACH 16

typedef struct __attribute__((aligned(16))) string_cursor {
    uint at, end; /* What is left of the string. */
    uint reach;   /* The most bytes to skip in this round. */
} string_cursor;

AW_KERNEL void strings_init(AW_BINDINGS, uint count, uint length, global string_cursor *cursors,
                            uint bad_offset)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(string, count) {
        const ulong begin = offsets_load(env, string), end = offsets_load(env, string + 1);
        const bool is_sound = begin <= end && end <= length;
        if (!is_sound)
            aw_fault_against(env, bad_offset, (long)(begin > length ? begin : end), length);
        cursors[string] =
            (string_cursor){is_sound ? begin : 0, is_sound ? end : 0, STRING_LEAST_REACH};
    }
}

/* A team of 2^`team_bits` work-items compares each string with the one before, to find the length
 * of each group's common prefix. `skips` gets that length's complement, so that it can start zeroed
 * and take the minimum by atomic_max(). */
AW_KERNEL void strings_compare(AW_BINDINGS, uint count, uint team_bits, global const uchar *text,
                               global const uint *strings, global const uint *groups,
                               global const string_cursor *cursors, global uint *skips)
{
    AW_OPEN_ENVIRONMENT(env);
    const uint team = 1U << team_bits;
    AW_EACH_OWN(worker, (ulong)count << team_bits) {
        const uint i = worker >> team_bits;
        if (i == 0 || groups[i - 1] != groups[i])
            continue;
        const string_cursor a = cursors[strings[i - 1]], b = cursors[strings[i]];
        const uint limit = min(a.reach, min(a.end - a.at, b.end - b.at));
        uint shared = worker & (team - 1);
        while (shared < limit && text[a.at + shared] == text[b.at + shared])
            shared += team;
        const uint skip = ~min(shared, limit);
        if (skip > aw_peek32(&skips[groups[i]]))
            atomic_max(&skips[groups[i]], skip);
    }
}

AW_KERNEL void strings_next_keys(AW_BINDINGS, uint count, uint window, global const uchar *text,
                                 global const uint *strings, global const uint *groups,
                                 global string_cursor *cursors, global const uint *skips,
                                 global ulong *keys)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(i, count) {
        const string_cursor cursor = cursors[strings[i]];
        const uint skip = min(~skips[groups[i]], cursor.end - cursor.at), at = cursor.at + skip;
        keys[i] = tie_key_of_bytes(groups[i], text, at, cursor.end, window);
        cursors[strings[i]] = (string_cursor){min(at + window, cursor.end), cursor.end,
                                              add_sat(skip, skip + STRING_LEAST_REACH)};
    }
}
