/* The keys of a suffix sort by prefix doubling (Manber and Myers, 1993), for ties.cl. */
#include "ties.cl"

AW_KERNEL void suffixes_first_keys(AW_BINDINGS, global const uchar *text, uint length,
                                   global ulong *keys)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(suffix, length)
        keys[suffix] = tie_key_of_bytes(0, text, suffix, length, SUFFIX_FIRST_BYTES);
}

/* Suffixes that share their first `depth` bytes are ordered by the rank of the suffix that starts
 * `depth` bytes later. One that ends before then has rank 0. */
AW_KERNEL void suffixes_next_keys(AW_BINDINGS, uint count, global const uint *suffixes,
                                  global const uint *groups, global const uint *ranks, uint length,
                                  ulong depth, uint rank_bits, global ulong *keys)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(i, count) {
        const ulong later = suffixes[i] + depth;
        const uint rank = later < length ? ranks[later] : 0;
        keys[i] = ((ulong)groups[i] << rank_bits | rank) << 1 | TIE_HAS_MORE;
    }
}
