/* Moving whole items between lanes, a word at a time. A template; see instance.cl. */

enum { AW_NAMED(word_count) = AW_DIVIDE_UP(sizeof(AW_TYPE), sizeof(uint)) };

typedef union {
    uint words[AW_NAMED(word_count)];
    AW_TYPE item;
} AW_NAMED(words);

AW_INLINE AW_NAMED(words) AW_NAMED(to_words)(AW_TYPE item)
{
    AW_NAMED(words) split = {{0}};
    split.item = item;
    return split;
}

/* `condition ? a : b`, without the `?:` that makes NVIDIA's compiler keep structs in memory. */
AW_INLINE AW_TYPE AW_NAMED(choose)(bool condition, AW_TYPE a, AW_TYPE b)
{
    if (condition)
        b = a;
    return b;
}

#define AW_DEFINE_SHUFFLE(name, move_word)                                 \
    AW_INLINE AW_TYPE name(local aw_lanes *lanes, AW_TYPE item, uint lane) \
    {                                                                      \
        AW_NAMED(words) moved = AW_NAMED(to_words)(item);                  \
        AW_EACH(w, AW_NAMED(word_count))                                   \
            moved.words[w] = move_word(lanes, moved.words[w], lane);       \
        return moved.item;                                                 \
    }
AW_DEFINE_SHUFFLE(AW_NAMED(shuffle), aw_shuffle)
AW_DEFINE_SHUFFLE(AW_NAMED(shuffle_up), aw_shuffle_up)
AW_DEFINE_SHUFFLE(AW_NAMED(shuffle_down), aw_shuffle_down)
AW_DEFINE_SHUFFLE(AW_NAMED(scan_step), aw_scan_step)
AW_DEFINE_SHUFFLE(AW_NAMED(reduce_step), aw_reduce_step)
#undef AW_DEFINE_SHUFFLE
