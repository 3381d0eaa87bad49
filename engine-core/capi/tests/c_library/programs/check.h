// What the test programs share. A check that fails ends the program with its place.

#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "quintet.h"

#define STEP (1.0f / 60.0f)
#define COURTYARD "levels/courtyard.level.ron"
#define CRYPT "levels/crypt.level.ron"
#define HERO_GRAPH "characters/hero.anim.ron"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
// A buffer as the library takes it.
#define BUFFER(array) (array), COUNT_OF(array)

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == QUINTET_OK)
// The call must fail with this status, and with a message that holds these words.
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(quintet_last_error(), (words)))

static inline void check(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nThe last error was: %s\n", file, line, what, quintet_last_error());
        exit(1);
    }
}

static inline bool near(double a, double b) {
    return fabs(a - b) < 1e-3;
}

static inline quintet_vec3 vec3(float x, float y, float z) {
    quintet_vec3 vector = {x, y, z};
    return vector;
}

static inline quintet_game open_level(const char *folder, const char *level) {
    quintet_game game;
    OK(quintet_open(folder, &game));
    OK(quintet_load_level(game, level));
    return game;
}

static inline quintet_entity named(quintet_game game, const char *name) {
    quintet_entity entity;
    OK(quintet_find(game, name, &entity));
    CHECK(entity != QUINTET_NONE);
    return entity;
}

static inline quintet_vec3 position_of(quintet_game game, quintet_entity entity) {
    quintet_vec3 position;
    OK(quintet_get_position(game, entity, &position));
    return position;
}

static inline void tick_for(quintet_game game, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        OK(quintet_tick(game, STEP));
    }
}

// Takes every change, and counts those of one kind. With QUINTET_NONE, any handle counts.
static inline int count_changes(quintet_game game, quintet_change_kind kind, uint64_t handle) {
    quintet_change changes[7];
    size_t count;
    int found = 0;
    do {
        OK(quintet_take_changes(game, BUFFER(changes), &count));
        for (size_t i = 0; i < count; i++) {
            found += changes[i].kind == kind && (handle == QUINTET_NONE || changes[i].handle == handle);
        }
    } while (count > 0);
    return found;
}

#endif
