// A list of objects that begin with a link, so that queueing never allocates and never fails.
#pragma once

#include <stddef.h>

struct link {
    struct link *previous, *next;
};

// The count bounds the list: the outward links of its ends hold anything.
struct list {
    struct link *front, *back;
    size_t count;
};

// Moves all of the tail to the back of the list.
static inline void list_append(struct list *list, struct list *tail) {
    if (tail->count == 0)
        return;
    if (list->count == 0) {
        list->front = tail->front;
    } else {
        list->back->next = tail->front;
        tail->front->previous = list->back;
    }
    list->back = tail->back;
    list->count += tail->count;
    tail->count = 0;
}

// Moves all of the head to the front of the list.
static inline void list_prepend(struct list *list, struct list *head) {
    if (head->count == 0)
        return;
    if (list->count == 0) {
        list->back = head->back;
    } else {
        list->front->previous = head->back;
        head->back->next = list->front;
    }
    list->front = head->front;
    list->count += head->count;
    head->count = 0;
}

static inline struct list list_of(struct link *link) { return (struct list){link, link, 1}; }

static inline void list_push_back(struct list *list, struct link *link) {
    struct list one = list_of(link);
    list_append(list, &one);
}

static inline void list_push_front(struct list *list, struct link *link) {
    struct list one = list_of(link);
    list_prepend(list, &one);
}

// Puts a link before the last few, or at the front of a list that has no more than those.
static inline void list_insert(struct list *list, struct link *link, size_t behind) {
    if (behind >= list->count) {
        list_push_front(list, link);
        return;
    }
    struct link *before = list->front;
    for (size_t i = behind + 1; i < list->count; i++)
        before = before->next;
    if (behind > 0) {
        link->next = before->next;
        before->next->previous = link;
    } else {
        list->back = link;
    }
    link->previous = before;
    before->next = link;
    list->count++;
}

static inline void list_remove(struct list *list, struct link *link) {
    if (list->front == link)
        list->front = link->next;
    else if (list->back == link)
        list->back = link->previous;
    else {
        link->previous->next = link->next;
        link->next->previous = link->previous;
    }
    list->count--;
}

static inline void *list_pop_back(struct list *list) {
    if (list->count == 0)
        return NULL;
    struct link *link = list->back;
    list->back = link->previous;
    list->count--;
    return link;
}

static inline void *list_pop_front(struct list *list) {
    if (list->count == 0)
        return NULL;
    struct link *link = list->front;
    list->front = link->next;
    list->count--;
    return link;
}

// The body may take the object at hand off the list.
#define FOR_EACH(type, name, list)                                                                       \
    for (struct { struct link *at, *next; size_t left; } each_##name = {(list)->front, NULL, (list)->count}; \
         each_##name.left-- > 0; each_##name.at = each_##name.next)                                      \
        for (type *name = (each_##name.next = each_##name.at->next, (type *)each_##name.at); name; name = NULL)
