#include "scene.h"

#include <stdlib.h>

Scene create_scene(quintet_game game) {
    Scene scene = {0};
    scene.game = game;
    scene.resources.game = game;
    check(quintet_get_environment(game, &scene.environment));
    return scene;
}

static Parts *parts_of(Scene *scene, quintet_entity entity) {
    RESERVE(scene->entities, quintet_index(entity) + 1);
    return &scene->entities.items[quintet_index(entity)];
}

static void read_parts(Scene *scene, quintet_entity entity) {
    Parts *parts = parts_of(scene, entity);
    FILL(*parts, quintet_parts, scene->game, entity);
}

static void follow(Scene *scene, const quintet_change *change) {
    switch (change->kind) {
    case QUINTET_ENTITY_ADDED:
    case QUINTET_ENTITY_CHANGED:
        read_parts(scene, change->handle);
        break;
    case QUINTET_ENTITY_REMOVED:
        parts_of(scene, change->handle)->count = 0;
        break;
    case QUINTET_ENVIRONMENT_CHANGED:
        check(quintet_get_environment(scene->game, &scene->environment));
        break;
    case QUINTET_MESH_FREED:
        forget_mesh(&scene->resources, change->handle);
        break;
    case QUINTET_IMAGE_FREED:
        forget_image(&scene->resources, change->handle);
        break;
    default:
        break;
    }
}

static bool is_skinned(const Parts *parts) {
    for (size_t index = 0; index < parts->count; index++) {
        if (parts->items[index].joint_count > 0) {
            return true;
        }
    }
    return false;
}

void update_scene(Scene *scene) {
    quintet_change changes[64];
    size_t count;
    do {
        check(quintet_take_changes(scene->game, changes, sizeof changes / sizeof *changes, &count));
        for (size_t index = 0; index < count; index++) {
            follow(scene, &changes[index]);
        }
    } while (count > 0);

    /* Joints are only lent, so they are asked for again even if the pose has stayed. */
    for (size_t index = 0; index < scene->entities.capacity; index++) {
        const Parts *parts = &scene->entities.items[index];
        if (is_skinned(parts)) {
            read_parts(scene, parts->items[0].entity);
        }
    }
    FILL(scene->brushes, quintet_brush_parts, scene->game);
    FILL(scene->lights, quintet_lights, scene->game);
    FILL(scene->emitters, quintet_emitters, scene->game);
}

void free_scene(Scene *scene) {
    for (size_t index = 0; index < scene->entities.capacity; index++) {
        free(scene->entities.items[index].items);
    }
    free(scene->entities.items);
    free(scene->brushes.items);
    free(scene->lights.items);
    free(scene->emitters.items);
    free_resources(&scene->resources);
}
