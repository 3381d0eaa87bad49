#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *message) {
    fprintf(stderr, "error: %s\n", message);
    exit(EXIT_FAILURE);
}

void check(quintet_status status) {
    if (status != QUINTET_OK) {
        fail(quintet_last_error());
    }
}

void *reserve(void *items, size_t item_size, size_t *capacity, size_t wanted) {
    if (wanted <= *capacity) {
        return items;
    }
    size_t grown = wanted + *capacity;
    char *bytes = realloc(items, grown * item_size);
    if (bytes == NULL) {
        fail("out of memory");
        return NULL;
    }
    memset(bytes + *capacity * item_size, 0, (grown - *capacity) * item_size);
    *capacity = grown;
    return bytes;
}
