/* List ranking, after Helman and JaJa (1999). Slots: next, head, ranks.
 *
 * One node in every LIST_SPACING starts a sublist, and one work-item traverses each sublist.
 * Wyllie's pointer jumping then ranks the far shorter list of sublists. A traversal marks the nodes
 * that it visits and stops at a marked one, so it ends even if the links are not a list.
 */
#include <anywarp/device/engine/each.cl>
#include <anywarp/device/engine/scramble.cl>

#define LIST_END UINT_MAX

/* `link` is the next node or LIST_END. Visiting the node replaces it with a mark: the node count
 * plus the number of the node's sublist. */
typedef struct __attribute__((aligned(8))) list_cell {
    uint link;
    uint place; /* Within the sublist. */
} list_cell;

/* From the start of a sublist, `nodes` nodes lead to the start of `target`, or to LIST_END. */
typedef struct __attribute__((aligned(8))) list_jump {
    uint target, nodes;
} list_jump;

typedef struct list_shape {
    uint nodes, sublists, head;
} list_shape;

AW_INLINE list_shape list_shape_of(const aw_env *env)
{
    const uint nodes = next_length(env);
    const ulong head = head_load(env, 0);
    return (list_shape){nodes, AW_DIVIDE_UP(nodes, LIST_SPACING), head < nodes ? head : 0};
}

/* The first node of a sublist. It is chosen by a hash, so that no regular pattern of links makes
 * one sublist very long. */
AW_INLINE uint list_start(list_shape shape, uint sublist)
{
    const uint scattered = sublist * LIST_SPACING + aw_scramble32(sublist) % LIST_SPACING;
    return sublist == shape.head / LIST_SPACING ? shape.head : min(scattered, shape.nodes - 1);
}

AW_KERNEL void list_init(AW_BINDINGS, global list_cell *cells, uint bad_head, uint bad_link)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong nodes = next_length(env);
    if (aw_leads_launch() && nodes && (ulong)head_load(env, 0) >= nodes)
        aw_fault_against(env, bad_head, head_load(env, 0), nodes);
    AW_EACH_OWN(node, nodes) {
        const next_t link = next_load(env, node);
        const bool has_next = (ulong)link < nodes;
        if (!has_next && (ulong)link != nodes && link != (next_t)-1)
            aw_fault_against(env, bad_link, link, nodes);
        cells[node] = (list_cell){has_next ? link : LIST_END, 0};
    }
}

/* Ranks the nodes of one sublist, and returns its jump to the next. Meeting a marked node means bad
 * input. The jump then points to itself, which list_write_ranks() detects. */
AW_INLINE list_jump list_traverse_sublist(list_shape shape, global list_cell *cells, uint sublist)
{
    list_jump jump = {sublist, 0};
    uint node = list_start(shape, sublist);
    for (bool continues = true; continues;) {
        const uint link = atomic_xchg(&cells[node].link, shape.nodes + sublist);
        const bool has_next = link < shape.nodes;
        if (has_next || link == LIST_END) {
            cells[node].place = jump.nodes++;
            node = link;
        }
        continues = has_next && node != list_start(shape, node / LIST_SPACING);
    }
    if (node == LIST_END)
        jump.target = LIST_END;
    else if (node == list_start(shape, node / LIST_SPACING))
        jump.target = node / LIST_SPACING;
    return jump;
}

AW_KERNEL void list_traverse(AW_BINDINGS, global list_cell *cells, global list_jump *jumps)
{
    AW_OPEN_ENVIRONMENT(env);
    const list_shape shape = list_shape_of(env);
    AW_EACH_OWN(sublist, shape.sublists)
        jumps[sublist] = list_traverse_sublist(shape, cells, sublist);
}

/* One round of pointer jumping, which makes each jump LIST_HOPS times as long. */
AW_KERNEL void list_extend_jumps(AW_BINDINGS, global const list_jump *jumps,
                                 global list_jump *longer)
{
    AW_OPEN_ENVIRONMENT(env);
    const list_shape shape = list_shape_of(env);
    AW_EACH_OWN(sublist, shape.sublists) {
        list_jump jump = jumps[sublist];
        for (uint hop = 1; hop < LIST_HOPS && jump.target != LIST_END; hop++) {
            const list_jump further = jumps[jump.target];
            jump = (list_jump){further.target, jump.nodes + further.nodes};
        }
        longer[sublist] = jump;
    }
}

/* The list is valid if the path from the head to the end has every node. If not, each rank is the
 * node's own number, so that later steps can still use ranks as indices unchecked. The fault
 * shows how many nodes the path has, or if it never ends, a node at which it goes wrong. */
AW_KERNEL void list_write_ranks(AW_BINDINGS, global const list_cell *cells,
                                global const list_jump *jumps, uint broken)
{
    AW_OPEN_ENVIRONMENT(env);
    const list_shape shape = list_shape_of(env);
    AW_EACH_OWN(node, shape.nodes) {
        const list_jump whole = jumps[shape.head / LIST_SPACING];
        const bool is_sound = whole.target == LIST_END && whole.nodes == shape.nodes;
        const list_cell cell = cells[node];
        uint rank = node;
        if (is_sound)
            rank = shape.nodes - jumps[cell.link - shape.nodes].nodes + cell.place;
        else if (node == 0 && whole.target == LIST_END)
            aw_fault_against(env, broken, whole.nodes, shape.nodes);
        else if (node == 0)
            aw_fault_in(env, broken, list_start(shape, whole.target));
        ranks_store(env, node, rank);
    }
}
