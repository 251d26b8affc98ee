/* How the tasks of aw_group_by() agree on each key's place: by a hash table in global memory.
 * It holds references to the keys that the tasks have listed, which an earlier launch wrote, so a
 * key of any size is inserted by one atomic operation. */
#pragma once

#include "partials.cl"

#include <anywarp/device/engine/key_words.cl>

typedef struct group_directory {
    uint count;               /* Of all distinct keys. Above GROUP_COUNT if they are too many. */
    uint slots[GROUP_PLACES]; /* 1 + an index in `listed`, or 0. A key's slot is its place. */
    uint places[GROUP_COUNT]; /* Of the distinct keys, in no particular order. */
} group_directory;

/* `listed` has a row of GROUP_COUNT keys for each task, after one for the distinct keys. */
#define GROUP_DIRECTORY_PARAMETERS global group_directory *directory, global group_key *listed

/* The directory is followed by the number of keys that each task has listed. */
AW_INLINE global uint *group_task_count(global group_directory *directory, uint task)
{
    return (global uint *)(directory + 1) + task;
}

AW_INLINE uint group_first_listed(uint task)
{
    return (1 + task) * GROUP_COUNT;
}
