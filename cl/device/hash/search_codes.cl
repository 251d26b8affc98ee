/* The search for codes of the type AW_CODE, which this undefines. A template; see search.cl.
 * Even in a corrupt table, a search ends and stays within the table's memory. */

/* A bucket's codes, which are loaded in wide words. */
#define AW_CODES AW_PASTE(aw_hash_codes_, AW_CODE)
typedef union {
    uint4 quads[AW_HASH_SLOTS * sizeof(AW_CODE) / sizeof(uint4)];
    AW_CODE each[AW_HASH_SLOTS];
} AW_CODES;

AW_ON_WORDS void aw_hash_load(global const uchar *bucket, AW_CODES *codes)
{
    AW_EACH(q, sizeof *codes / sizeof(uint4))
        codes->quads[q] = ((global const uint4 *)bucket)[q];
}

AW_ON_WORDS bool aw_hash_lies_after(global const uchar *bucket, AW_CODE code)
{
    return aw_words_below(((global const AW_CODE *)bucket)[AW_HASH_SLOTS - 1], code);
}

/* Exponential search for the first bucket from `low` on whose last code is at least `code`. Returns
 * `last` if no earlier bucket is. */
AW_ON_WORDS uint aw_hash_gallop(global const uchar *table, uint bucket_bytes, AW_CODE code,
                                uint low, uint last)
{
    uint high = low;
    for (uint stride = 1;
         high < last && aw_hash_lies_after(aw_hash_bucket(table, bucket_bytes, high), code);
         stride *= 2) {
        low = high + 1;
        high += min(stride, last - high);
    }
    while (low < high) {
        const uint middle = low + (high - low) / 2;
        if (aw_hash_lies_after(aw_hash_bucket(table, bucket_bytes, middle), code))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The slot of the key with these `words`, or AW_HASH_ABSENT. */
AW_ON_WORDS uint aw_hash_slot(global const uchar *table, aw_hash_header header, uint bucket_count,
                              uint bucket_bytes, AW_CODE words)
{
    if (!header.used)
        return AW_HASH_ABSENT;
    const uint last = min(header.used, bucket_count) - 1, crowded = header.crowded;
    const AW_CODE code = aw_scramble(words);
    uint bucket = min(aw_hash_home(bucket_count, header.shrink, aw_top_bits(code)), last);
    AW_CODES codes;
    aw_hash_load(aw_hash_bucket(table, bucket_bytes, bucket), &codes);
    /* One branch for both tests, or the compiler delays some of the loads until after the first. */
    const bool is_later = aw_words_below(codes.each[AW_HASH_SLOTS - 1], code) & (bucket < last);
    const bool is_earlier = aw_words_below(code, codes.each[0]) & (bucket > crowded);
    if (aw_opaque(is_later | is_earlier)) {
        bucket = aw_hash_gallop(table, bucket_bytes, code, is_later ? bucket + 1 : crowded, last);
        aw_hash_load(aw_hash_bucket(table, bucket_bytes, bucket), &codes);
    }
    uint slot = AW_HASH_ABSENT;
    AW_EACH(k, AW_HASH_SLOTS)
        if (aw_same_words(codes.each[k], code))
            slot = bucket * AW_HASH_SLOTS + k;
    return slot;
}

/* The same for a view. A kernel may read one in hundreds of places, and would be slow to compile
 * with a copy of the search in each. */
static __attribute__((noinline, unused, overloadable)) uint
aw_hash_search(global const uchar *table, uint bucket_count, uint bucket_bytes, AW_CODE words)
{
    return aw_hash_slot(table, *(global const aw_hash_header *)table, bucket_count, bucket_bytes,
                        words);
}

#undef AW_CODES
#undef AW_CODE
