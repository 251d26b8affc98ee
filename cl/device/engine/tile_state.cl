/* The tile state of a single pass: a ticket counter, then a slot for each tile.
 *
 * Each 32 bits of a value share a 64-bit word with a tag, so no fence is needed: a value is whole
 * when all its tags agree. A tag holds the launch's epoch, so the state need not be cleared.
 *
 * A post says nothing about other memory, unless CARRY_ORDERS_MEMORY is defined. Then its first
 * word is a release, a peek at that word is an acquire, and the barriers below extend both from one
 * work-item to its warp or work-group.
 */
#pragma once

#ifdef CARRY_ORDERS_MEMORY
#define carry_post_word(w, word, value) \
    ((w) == 0 ? aw_release64(word, value) : aw_post64(word, value))
#define carry_peek_word(w, word) ((w) == 0 ? aw_acquire64(word) : aw_peek64(word))
#define carry_sync_before_post() aw_group_sync_device()
#define carry_sync_after_peeks() aw_group_sync_global()
#define carry_warp_sync_after_peeks() aw_warp_sync()
#else
#define carry_post_word(w, word, value) aw_post64(word, value)
#define carry_peek_word(w, word) aw_peek64(word)
#define carry_sync_before_post() aw_group_sync_global()
#define carry_sync_after_peeks() aw_group_sync()
#define carry_warp_sync_after_peeks()
#endif

enum {
    CARRY_TICKET_WORDS = 16,
    /* Slots fill whole 32-byte sectors: tiles that share one contend for it. */
    CARRY_SLOT_WORDS = AW_DIVIDE_UP(carry_word_count, 4) * 4
};

/* What a slot holds: the sum of its own tile, or of that and all before it. */
typedef enum carry_status { CARRY_AGGREGATE, CARRY_INCLUSIVE, CARRY_PENDING } carry_status;

/* Work-groups start in no promised order, so tiles go by ticket: every earlier tile has then
 * started, and is safe to wait for. The last ticket resets the counter for the next launch. */
AW_INLINE uint carry_take_ticket(carry_tile_state state)
{
    global uint *const counter = (global uint *)state.words;
    const uint ticket = atomic_inc(counter);
    if (ticket == get_num_groups(0) - 1)
        aw_post32(counter, 0);
    return ticket;
}

AW_INLINE global ulong *carry_slot(carry_tile_state state, uint slot)
{
    return state.words + CARRY_TICKET_WORDS + (ulong)slot * CARRY_SLOT_WORDS;
}

AW_INLINE void carry_post(carry_tile_state state, uint slot, carry_status status, carry_t value)
{
    const carry_words split = carry_to_words(value);
    AW_EACH(w, carry_word_count)
        carry_post_word(w, carry_slot(state, slot) + w,
                        upsample(2 * state.epoch + status, split.words[w]));
}

AW_INLINE carry_status carry_peek(carry_tile_state state, uint slot, carry_t *value)
{
    ulong tagged[carry_word_count];
    AW_EACH(w, carry_word_count)
        tagged[w] = carry_peek_word(w, carry_slot(state, slot) + w);
    const uint tag = tagged[0] >> 32;
    bool is_whole = tag / 2 == state.epoch;
    carry_words split;
    AW_EACH(w, carry_word_count) {
        is_whole &= tagged[w] >> 32 == tag;
        split.words[w] = (uint)tagged[w];
    }
    *value = split.item;
    if (!is_whole)
        aw_pause(); /* Every caller will try again. */
    return is_whole ? (carry_status)(tag % 2) : CARRY_PENDING;
}

AW_INLINE void carry_publish(carry_tile_state state, uint slot, carry_t value)
{
    carry_post(state, slot, CARRY_AGGREGATE, value);
}

AW_INLINE carry_t carry_await(carry_tile_state state, uint slot)
{
    carry_t value;
    while (carry_peek(state, slot, &value) == CARRY_PENDING)
        continue;
    return value;
}

AW_INLINE carry_t carry_await_inclusive(carry_tile_state state, uint slot)
{
    carry_t value;
    while (carry_peek(state, slot, &value) != CARRY_INCLUSIVE)
        aw_pause();
    return value;
}
