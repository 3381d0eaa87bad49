/* Runs the manual's example on the demo's level, with its printing caught. */

#include <assert.h>
#include <stdio.h>

static char printed[256];
#define printf(...) snprintf(printed, sizeof printed, __VA_ARGS__)

#include "empty.h"
#include "example.h"

int main(int count, char **arguments) {
    static char level[1 << 24];
    FILE *file = fopen(arguments[count - 1], "rb");
    assert(file && fread(level, 1, sizeof level - 1, file) > 0);
    list_doors(level);
    assert(strstr(printed, " leaf swings ") && strstr(printed, "90"));
    assert(!strcmp(GAME_Characters_Hero_PARAMETER_forward, "forward"));
    return fclose(file);
}
