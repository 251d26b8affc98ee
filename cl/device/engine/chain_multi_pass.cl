/* chain.cl in two launches, so that no work-group waits for another. */
#pragma once

AW_INLINE void chain_post(const aw_env *env, chain_link *link, aw_strip strip, carry_t sum)
{
    chain_share_strips(link, strip, sum);
    link->tile_sum = chain_fold_strips(env, link, AW_WARPS);
}

AW_INLINE carry_sum chain_prefix(const aw_env *env, chain_link *link)
{
    carry_sum before = {link->before_tile.value, link->before_tile.exists};
    chain_append_strips(env, link, &before);
    aw_group_sync(); /* The strips' sums have been read, so the next tile may overwrite them. */
    if (link->strips > 0)
        carry_append(env, &link->before_tile, link->tile_sum);
    return (carry_sum){before.value, before.exists};
}

AW_KERNEL void chain_count(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local chain_storage storage;
    chain_link link = {&storage, CARRY_TILE_STATE, chain_length(env), 0, false, carry_none()};
    const aw_chunk chunk = aw_own_chunk(link.length);
    if (chunk.end == aw_tile_count(link.length))
        return; /* No chunk needs the last one's sum. */
    for (ulong tile = chunk.begin; tile < chunk.end; tile++)
        chain_run(env, &link, tile);
    if (aw_local_id() == 0)
        carry_publish(link.state, get_group_id(0), link.before_tile.value);
}

AW_KERNEL void chain_emit(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local chain_storage storage;
    chain_link link = {&storage, CARRY_TILE_STATE, chain_length(env), 0, true, chain_seed(env)};
    const aw_chunk chunk = aw_own_chunk(link.length);
    if (chunk.begin >= chunk.end)
        return;
    if (chunk.begin > 0) {
        const carry_t earlier =
            carry_fold_published(env, &storage.lanes, &storage.strips, link.state, get_group_id(0));
        carry_append(env, &link.before_tile, earlier);
        aw_group_sync(); /* The fold's storage is free for the strips' sums. */
    }
    for (ulong tile = chunk.begin; tile < chunk.end; tile++)
        chain_run(env, &link, tile);
}
