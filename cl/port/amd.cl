/* Lanes as AMD's wavefronts, through the builtins of its LLVM compiler. AW_INSTRUCTION_SET is the
 * generation: 8 and 9 for GCN and CDNA, with 64 lanes; 10 and later for RDNA, with 32 or 64.
 *
 * A general shuffle goes through the local-memory unit, and must be waited for. Two kinds stay in
 * the ALUs: reading one lane into a scalar register, and DPP, which moves words within rows of 16
 * lanes. Scans and reductions are made of those alone.
 */
#pragma once

#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define AW_IS_RDNA (AW_INSTRUCTION_SET >= 10)
/* With 64 lanes, RDNA's permute instruction may keep each half of the wavefront to itself. */
#define AW_PERMUTES_WHOLE_WARP (!AW_IS_RDNA || AW_LANES == 32)

typedef struct aw_lanes {
#if AW_PERMUTES_WHOLE_WARP
    char unused;
#else
    uint words[AW_WARPS][AW_LANES];
#endif
} aw_lanes;

/* A wavefront runs in lockstep, so this only stops the compiler from reordering accesses. */
AW_INLINE void aw_warp_sync(void)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

/* `source` is the same in all lanes. */
AW_INLINE uint aw_read_lane(uint word, uint source)
{
    return __builtin_amdgcn_readlane(word, source);
}

AW_INLINE uint aw_shuffle(local aw_lanes *lanes, uint word, uint source)
{
    if (__builtin_constant_p(source))
        return aw_read_lane(word, source);
#if AW_PERMUTES_WHOLE_WARP
    return __builtin_amdgcn_ds_bpermute(source * sizeof word, word);
#else
    lanes->words[aw_warp()][aw_lane()] = word;
    aw_warp_sync(); /* Every lane's write comes before any lane's read. */
    word = lanes->words[aw_warp()][source];
    aw_warp_sync(); /* Every lane's read comes before the next shuffle's writes. */
    return word;
#endif
}

AW_INLINE aw_mask aw_ballot(local aw_lanes *lanes, bool vote)
{
#if AW_LANES == 64 && __has_builtin(__builtin_amdgcn_ballot_w64)
    return __builtin_amdgcn_ballot_w64(vote);
#elif AW_LANES == 32 && __has_builtin(__builtin_amdgcn_ballot_w32)
    return __builtin_amdgcn_ballot_w32(vote);
#else
    enum { NOT_EQUAL = 33 }; /* As LLVM numbers its comparisons. */
    return (aw_mask)__builtin_amdgcn_uicmp(vote, 0, NOT_EQUAL);
#endif
}

/* Spreads each bit of the label over a word, so that one XOR a word finds the lanes that differ. */
#define AW_OWN_MATCH
AW_INLINE aw_mask aw_match(local aw_lanes *lanes, uint label, uint bits)
{
    uint2 unlike = 0;
    AW_EACH(bit, bits) {
        const uint spread = aw_varying((int)(label << (31 - bit)) >> 31);
        unlike |= as_uint2((ulong)aw_ballot(lanes, spread != 0)) ^ spread;
    }
    return (aw_mask)~as_ulong(unlike);
}

/* A DPP move's control must be a literal. A lane that has no source gets zero, or at the cost of a
 * copy, keeps its own word. */
enum {
    AW_DPP_ROW = 16,
    AW_DPP_ROW_FROM_ABOVE = 0x100, /* Plus the distance. */
    AW_DPP_ROW_FROM_BELOW = 0x110,
    AW_DPP_WARP_FROM_NEXT = 0x130, /* RDNA lacks these four. */
    AW_DPP_WARP_FROM_PREVIOUS = 0x138,
    AW_DPP_FROM_END_OF_ROW_BELOW = 0x142,
    AW_DPP_FROM_LANE_31 = 0x143
};
#define AW_DPP_OR_ZERO(word, control) \
    (uint) __builtin_amdgcn_update_dpp(0, word, control, 15, 15, true)
#define AW_DPP_OR_OWN(word, control) \
    (uint) __builtin_amdgcn_update_dpp(word, word, control, 15, 15, false)
#define AW_DPP_IN_ROW(DPP, word, direction, distance) \
    ((distance) == 1   ? DPP(word, direction + 1)     \
     : (distance) == 2 ? DPP(word, direction + 2)     \
     : (distance) == 4 ? DPP(word, direction + 4)     \
                       : DPP(word, direction + 8))

#define AW_OWN_SHIFTS
AW_INLINE uint aw_shuffle_up(local aw_lanes *lanes, uint word, uint distance)
{
    if (!__builtin_constant_p(distance) || distance != 1)
        return aw_shuffle(lanes, word, (aw_lane() - distance) % AW_LANES);
#if AW_IS_RDNA
    uint moved = AW_DPP_OR_ZERO(word, AW_DPP_ROW_FROM_BELOW + 1);
    AW_UNROLL
    for (uint first = AW_DPP_ROW; first < AW_LANES; first += AW_DPP_ROW) {
        const uint end_of_row = aw_read_lane(word, first - 1);
        moved = aw_lane() == first ? end_of_row : moved;
    }
    return moved;
#else
    return AW_DPP_OR_ZERO(word, AW_DPP_WARP_FROM_PREVIOUS);
#endif
}

AW_INLINE uint aw_shuffle_down(local aw_lanes *lanes, uint word, uint distance)
{
#if !AW_IS_RDNA
    if (__builtin_constant_p(distance) && distance == 1)
        return AW_DPP_OR_ZERO(word, AW_DPP_WARP_FROM_NEXT);
#endif
    return aw_shuffle(lanes, word, (aw_lane() + distance) % AW_LANES);
}

/* Splits the wavefront into runs of 2 * `distance` lanes, and returns the word of lane `source`
 * within this lane's run. `distance` is at least a DPP row, so there are at most two runs. */
AW_INLINE uint aw_read_across_rows(uint word, uint source, uint distance)
{
    const uint in_first_run = aw_read_lane(word, source);
    if (2 * distance == AW_LANES)
        return in_first_run;
    const uint in_second_run = aw_read_lane(word, 2 * distance + source);
    return aw_lane() < 2 * distance ? in_first_run : in_second_run;
}

/* Hillis and Steele's scan within rows, then Sklansky's across them. */
#define AW_OWN_STEPS
AW_INLINE uint aw_scan_step(local aw_lanes *lanes, uint word, uint distance)
{
    if (distance < AW_DPP_ROW)
        return AW_DPP_IN_ROW(AW_DPP_OR_ZERO, word, AW_DPP_ROW_FROM_BELOW, distance);
#if AW_IS_RDNA
    return aw_read_across_rows(word, distance - 1, distance);
#else
    return distance == AW_DPP_ROW ? AW_DPP_OR_ZERO(word, AW_DPP_FROM_END_OF_ROW_BELOW)
                                  : AW_DPP_OR_ZERO(word, AW_DPP_FROM_LANE_31);
#endif
}

AW_INLINE bool aw_scan_joins_from(uint first, uint distance)
{
    const uint lane = aw_lane();
    return distance < AW_DPP_ROW ? lane % AW_DPP_ROW >= distance && lane >= first + distance
                                 : lane & distance && (lane & -distance) > first;
}

/* Every lane applies the operator to this, so none may get a word that is no item's. */
AW_INLINE uint aw_reduce_step(local aw_lanes *lanes, uint word, uint distance)
{
    return distance < AW_DPP_ROW
               ? AW_DPP_IN_ROW(AW_DPP_OR_OWN, word, AW_DPP_ROW_FROM_ABOVE, distance)
               : aw_read_across_rows(word, distance, distance);
}

/* At device scope, loads and stores bypass the compute unit's own cache. */
#define AW_OWN_SHARED_WORDS
#define AW_DEFINE_SHARED_WORD(peek, post, type, peek_order, post_order)        \
    AW_INLINE type peek(global type *word)                                     \
    {                                                                          \
        return __opencl_atomic_load((global atomic_##type *)word, peek_order,  \
                                    memory_scope_device);                      \
    }                                                                          \
    AW_INLINE void post(global type *word, type value)                         \
    {                                                                          \
        __opencl_atomic_store((global atomic_##type *)word, value, post_order, \
                              memory_scope_device);                            \
    }
AW_DEFINE_SHARED_WORD(aw_peek32, aw_post32, uint, memory_order_relaxed, memory_order_relaxed)
AW_DEFINE_SHARED_WORD(aw_peek64, aw_post64, ulong, memory_order_relaxed, memory_order_relaxed)
AW_DEFINE_SHARED_WORD(aw_acquire64, aw_release64, ulong, memory_order_acquire, memory_order_release)

AW_INLINE void aw_release_increment64(global ulong *word)
{
    __opencl_atomic_fetch_add((global atomic_ulong *)word, 1UL, memory_order_release,
                              memory_scope_device);
}

/* A release waits only for its own wavefront's memory accesses, and on gfx9 a barrier of work-group
 * scope waits for none. One of device scope makes each wavefront complete its accesses first. */
AW_INLINE void aw_group_sync_device(void)
{
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
}

/* Early MI100s hang if a wavefront spins without ever sleeping. */
#define AW_OWN_PAUSE
AW_INLINE void aw_pause(void)
{
    __builtin_amdgcn_s_sleep(1);
}
