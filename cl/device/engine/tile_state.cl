/* The tile state of a single pass: a ticket counter, then a slot for each value that is posted.
 *
 * Each 32 bits of a value share a 64-bit word with a tag, so no fence is needed: a value is whole
 * when all its tags are the launch's epoch. For the same reason, the state need not be cleared.
 *
 * A post says nothing about other memory, unless CARRY_ORDERS_MEMORY is defined. Then its first
 * word is a release, a peek at that word is an acquire, and the barriers below extend both from one
 * work-item to its warp or work-group.
 */
#pragma once

#include <anywarp/port/loads.cl>

#ifdef CARRY_ORDERS_MEMORY
#define carry_post_word(w, word, value) \
    ((w) == 0 ? aw_release64(word, value) : aw_post64(word, value))
#define carry_peek_words(words, count, values) \
    AW_EACH(w, count)                          \
    values[w] = w == 0 ? aw_acquire64(words) : aw_peek64((words) + w)
#define carry_sync_before_post() aw_group_sync_device()
#define carry_sync_after_peeks() aw_group_sync_global()
/* With emulated lanes, only lane 0 peeks. */
#define carry_warp_sync_after_peeks() (AW_NATIVE_LANES ? aw_warp_sync() : (void)0)
#else
#define carry_post_word(w, word, value) aw_post64(word, value)
#define carry_peek_words aw_peek_words
#define carry_sync_before_post() aw_group_sync_global()
#define carry_sync_after_peeks() aw_group_sync()
#define carry_warp_sync_after_peeks()
#endif

/* In words. Slots fill whole 32-byte sectors: tiles that share one contend for it. */
#ifndef CARRY_SLOT_ALIGNMENT
#define CARRY_SLOT_ALIGNMENT 4
#endif

enum {
    CARRY_TICKET_WORDS = 16,
    CARRY_SLOT_WORDS = AW_DIVIDE_UP(carry_word_count, CARRY_SLOT_ALIGNMENT) * CARRY_SLOT_ALIGNMENT
};

/* Work-groups start in no promised order, so tiles go by ticket: every earlier tile has then
 * started, and is safe to wait for. The last ticket resets the counter for the next launch. */
AW_INLINE uint carry_take_ticket_among(carry_tile_state state, uint takers)
{
    global uint *const counter = (global uint *)state.words;
    const uint ticket = atomic_inc(counter);
    if (ticket == takers - 1)
        aw_post32(counter, 0);
    return ticket;
}

AW_INLINE uint carry_take_ticket(carry_tile_state state)
{
    return carry_take_ticket_among(state, get_num_groups(0));
}

AW_INLINE global ulong *carry_slot(carry_tile_state state, uint slot)
{
    return state.words + CARRY_TICKET_WORDS + (ulong)slot * CARRY_SLOT_WORDS;
}

/* A slot can be a counter instead. Each work-item that will count opens it first. Whichever is the
 * earliest replaces the old tag with a count of zero. */
AW_INLINE void carry_open_counter(carry_tile_state state, uint slot)
{
    const ulong old = aw_peek64(carry_slot(state, slot));
    if (old >> 32 != state.epoch)
        atom_cmpxchg(carry_slot(state, slot), old, upsample(state.epoch, 0U));
}

/* Adds one to the counter, and returns what it held. */
AW_INLINE uint carry_count(carry_tile_state state, uint slot)
{
    return atom_add(carry_slot(state, slot), 1);
}

/* A launch posts at most one value to a slot. */
AW_INLINE void carry_publish(carry_tile_state state, uint slot, carry_t value)
{
    const carry_words split = carry_to_words(value);
    AW_EACH(w, carry_word_count)
        carry_post_word(w, carry_slot(state, slot) + w, upsample(state.epoch, split.words[w]));
}

/* What a slot holds. */
typedef struct carry_post {
    ulong tagged[carry_word_count];
} carry_post;

AW_INLINE void carry_peek(carry_tile_state state, uint slot, carry_post *post)
{
    carry_peek_words(carry_slot(state, slot), carry_word_count, post->tagged);
}

/* Whether `post` is a whole value of this launch, in which case `split` gets it. */
AW_INLINE bool carry_untag(carry_tile_state state, const carry_post *post, carry_words *split)
{
    bool is_whole = true;
    AW_EACH(w, carry_word_count) {
        is_whole &= post->tagged[w] >> 32 == state.epoch;
        split->words[w] = (uint)post->tagged[w];
    }
    return is_whole;
}

AW_INLINE bool carry_poll(carry_tile_state state, uint slot, carry_words *split)
{
    carry_post post;
    carry_peek(state, slot, &post);
    return carry_untag(state, &post, split);
}

AW_INLINE carry_t carry_await(carry_tile_state state, uint slot)
{
    carry_words split;
    while (!carry_poll(state, slot, &split))
        aw_pause();
    return split.item;
}
