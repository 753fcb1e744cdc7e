/* Faults in memory, at each access through a pointer or an index, and at each buffer that the C library gets.
 * The labels of one access are neighbours, in the order of enum memory_fault. */
#include "compile/criteria/finder.h"
#include "label/access.h"
#include "label/library.h"

static void add_labels(struct finder *finder, const struct node *node, struct origin origin)
{
    enum memory_fault end = origin.is_variable ? MEMORY_FREED : MEMORY_FAULT_COUNT;
    for (enum memory_fault fault = 0; fault < end; fault++)
        finder_label(finder, memory_fault_name(fault), predicate_memory(finder_arena(finder), node, fault));
}

static void label_buffer(struct finder *finder, const struct node *call, const struct node *argument)
{
    struct origin origin = origin_of_pointer(argument);
    if (argument->kind == NODE_CONSTANT)
        return;
    if (!origin_has_size(origin))
        finder_refuse(finder, argument, SKIP_SIZE);
    else if (finder_candidate_within(finder, call, CAPTURE_BUFFERS, argument))
        add_labels(finder, argument, origin);
}

void criterion_memory(struct finder *finder, const struct node *node)
{
    if (access_is_at(node) && finder_candidate(finder, node, CAPTURE_ACCESS))
        add_labels(finder, node, origin_of_lvalue(node));
    const struct library_function *function = library_called(node);
    for (size_t i = 0; function && i < LIBRARY_MOST_BUFFERS && function->buffers[i].argument; i++)
        label_buffer(finder, node, node->children[function->buffers[i].argument]);
}
