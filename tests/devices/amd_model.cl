/* A model of the AMD builtins that cl/port/amd.cl uses, over Intel's sub-groups, from the
 * instruction-set manuals. The host defines MODEL_LANES, the wavefront's true width, whatever the
 * library believes, and MODEL_IS_RDNA. Lanes that the hardware would not reach give garbage. */

#define reqd_work_group_size(x, y, z) \
    reqd_work_group_size(x, y, z), intel_reqd_sub_group_size(MODEL_LANES)
#define AW_ROWS_END_WARPS

#define MODEL static inline __attribute__((always_inline))
#define MODEL_GARBAGE 0xBADBAD00U
#define MODEL_ROW 16

MODEL uint model_bpermute(uint address, uint word)
{
    const uint reach = MODEL_IS_RDNA ? 32 : 64;
    return sub_group_shuffle(word, get_sub_group_local_id() / reach * reach + address / 4 % reach);
}

/* The source is a scalar register, so the first lane's counts for all. */
MODEL uint model_readlane(uint word, uint source)
{
    return sub_group_shuffle(word, sub_group_shuffle(source, 0) % MODEL_LANES);
}

/* With every row and bank enabled. A lane that has no source gets `otherwise`. */
MODEL uint model_dpp(uint otherwise, uint word, uint control)
{
    const int lane = get_sub_group_local_id(), row = lane / MODEL_ROW * MODEL_ROW;
    const bool in_row = control > 0x100 && control < 0x120 && control != 0x110;
    const int distance = control % MODEL_ROW;
    const int source = in_row             ? lane + (control < 0x110 ? distance : -distance)
                       : control == 0x130 ? lane + 1
                       : control == 0x138 ? lane - 1
                       : control == 0x142 ? row - 1
                       : lane < 32        ? -1
                                          : 31;
    const bool exists = in_row || (!MODEL_IS_RDNA && (control == 0x130 || control == 0x138 ||
                                                      control == 0x142 || control == 0x143));
    const bool has_source =
        in_row ? source >= row && source < row + MODEL_ROW : source >= 0 && source < MODEL_LANES;
    const uint moved = sub_group_shuffle(word, has_source ? source : lane);
    return !exists ? MODEL_GARBAGE : has_source ? moved : otherwise;
}

#define __builtin_amdgcn_ds_bpermute model_bpermute
#define __builtin_amdgcn_readlane model_readlane
/* The runtime has no such broadcast in divergent code. It is used only on the warp's number. */
#define __builtin_amdgcn_readfirstlane(warp) ((warp) == get_sub_group_id() ? (warp) : MODEL_GARBAGE)
#define __builtin_amdgcn_update_dpp(old, word, control, rows, banks, bound_ctrl)        \
    ((rows) == 15 && (banks) == 15 ? model_dpp((bound_ctrl) ? 0 : (old), word, control) \
                                   : MODEL_GARBAGE)
#define __builtin_amdgcn_uicmp(a, b, comparison) \
    ((comparison) == 33 ? as_ulong(sub_group_ballot((a) != (b)).lo) : MODEL_GARBAGE)
#define __builtin_amdgcn_fence(order, scope)
#define __builtin_amdgcn_wave_barrier() sub_group_barrier(CLK_LOCAL_MEM_FENCE)
#define __builtin_amdgcn_s_sleep(length)
#define __opencl_atomic_load atomic_load_explicit
#define __opencl_atomic_store atomic_store_explicit
#define __opencl_atomic_fetch_add atomic_fetch_add_explicit
