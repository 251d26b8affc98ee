/* NVIDIA's driver offers no sub-group functions, but takes inline PTX. */
#pragma once

typedef struct aw_lanes {
    char unused;
} aw_lanes;

AW_INLINE void aw_warp_sync(void)
{
    __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}

AW_INLINE uint aw_shuffle(local aw_lanes *lanes, uint word, uint source)
{
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(source));
    return word;
}

#define AW_OWN_SHIFTS
AW_INLINE uint aw_shuffle_up(local aw_lanes *lanes, uint word, uint distance)
{
    __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(word) : "r"(distance));
    return word;
}

AW_INLINE uint aw_shuffle_down(local aw_lanes *lanes, uint word, uint distance)
{
    __asm__ volatile("shfl.sync.down.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(distance));
    return word;
}

AW_INLINE aw_mask aw_ballot(local aw_lanes *lanes, bool vote)
{
    aw_mask voters;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(voters)
                     : "r"((uint)vote));
    return voters;
}

/* A vote straight into a predicate spares the test of a ballot. */
#define AW_OWN_ANY
AW_INLINE bool aw_any_lane(local aw_lanes *lanes, bool vote)
{
    uint any = vote;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.any.pred p, p, -1;"
                     "  selp.u32 %0, 1, 0, p; }"
                     : "+r"(any));
    return any;
}

/* The lanes whose `label` agrees with this lane's in `bit`. As one block of PTX, it lets the
 * assembler set the predicates of all bits in one instruction. The integer unit is the bottleneck
 * of a match, so the multiplier takes the complement, by a -1 that the assembler cannot see. */
AW_INLINE aw_mask aw_lanes_alike(uint label, uint bit)
{
    uint minus_one, alike;
    __asm__(
        "{ .reg .b32 r; mov.b32 r, %%lanemask_lt; mov.b32 %0, %%lanemask_ge; or.b32 %0, %0, r; }"
        : "=r"(minus_one));
    __asm__ volatile(
        "{ .reg .pred p; .reg .b32 r; and.b32 r, %1, %2; setp.ne.u32 p, r, 0;"
        "  vote.sync.ballot.b32 r, p, -1; @!p mad.lo.u32 r, r, %3, %3; mov.b32 %0, r; }"
        : "=r"(alike)
        : "r"(label), "r"(1U << bit), "r"(minus_one));
    return alike;
}

/* match.any takes a cycle for each distinct label, so a ballot for each bit is faster. */
#define AW_OWN_MATCH
AW_INLINE aw_mask aw_match(local aw_lanes *lanes, uint label, uint bits)
{
    aw_mask peers = bits % 2 ? aw_lanes_alike(label, bits - 1) : AW_ALL_LANES;
    AW_EACH(pair, bits / 2) /* 0x80 is the AND of all three, which the assembler does not find. */
        __asm__("lop3.b32 %0, %0, %1, %2, 0x80;"
                : "+r"(peers)
                : "r"(aw_lanes_alike(label, 2 * pair)), "r"(aw_lanes_alike(label, 2 * pair + 1)));
    return peers;
}

/* PTX has had a memory model since Volta. */
#if AW_INSTRUCTION_SET >= 70
#define AW_OWN_SHARED_WORDS
AW_INLINE uint aw_peek32(global uint *word)
{
    uint value;
    __asm__ volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

AW_INLINE void aw_post32(global uint *word, uint value)
{
    __asm__ volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(word), "r"(value) : "memory");
}

AW_INLINE ulong aw_peek64(global ulong *word)
{
    ulong value;
    __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

AW_INLINE void aw_post64(global ulong *word, ulong value)
{
    __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}

AW_INLINE ulong aw_acquire64(global ulong *word)
{
    ulong value;
    __asm__ volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

AW_INLINE void aw_release64(global ulong *word, ulong value)
{
    __asm__ volatile("st.release.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}

AW_INLINE void aw_release_increment64(global ulong *word)
{
    __asm__ volatile("red.release.gpu.global.add.u64 [%0], 1;" ::"l"(word) : "memory");
}

/* In PTX's memory model, a release covers whatever a barrier has ordered before it. */
AW_INLINE void aw_group_sync_device(void)
{
    aw_group_sync_global();
}
#endif
