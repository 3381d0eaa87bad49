/* Error checks and growing arrays. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <quintet.h>

/* Ends the program with a message. */
void fail(const char *message);

/* Ends the program with the library's message, unless the call succeeded. */
void check(quintet_status status);

/* Returns the array with room for at least `wanted` items. New ones are zero. */
void *reserve(void *items, size_t item_size, size_t *capacity, size_t wanted);

#define RESERVE(list, wanted) ((list).items = reserve((list).items, sizeof *(list).items, &(list).capacity, (wanted)))

/* Fills a list from a call that ends in `out`, `capacity` and `count`. It grows the list only if that is too short. */
#define FILL(list, function, ...)                                                                                      \
    do {                                                                                                               \
        quintet_status status = function(__VA_ARGS__, (list).items, (list).capacity, &(list).count);                   \
        if ((list).count > (list).capacity) {                                                                          \
            RESERVE(list, (list).count);                                                                               \
            status = function(__VA_ARGS__, (list).items, (list).capacity, &(list).count);                              \
        }                                                                                                              \
        check(status);                                                                                                 \
    } while (0)

#define LIST_OF(type)                                                                                                  \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count;                                                                                                  \
        size_t capacity;                                                                                               \
    }

#endif
