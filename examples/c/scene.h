/* What there is to draw, kept in step with the game by its changes. */
#ifndef SCENE_H
#define SCENE_H

#include "resources.h"
#include "support.h"

typedef LIST_OF(quintet_part) Parts;

typedef struct {
    quintet_game game;
    Resources resources;
    /* The parts of each entity, by quintet_index. */
    LIST_OF(Parts) entities;
    Parts brushes;
    LIST_OF(quintet_light) lights;
    LIST_OF(quintet_emitter) emitters;
    quintet_environment environment;
} Scene;

Scene create_scene(quintet_game game);
/* Call it after the game's last change in a frame. The joints that parts point at last until its next change. */
void update_scene(Scene *scene);
void free_scene(Scene *scene);

#endif
