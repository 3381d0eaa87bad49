#include "hero.h"

#include <math.h>
#include <string.h>

#include "math3d.h"
#include "support.h"

static const float CAMERA_DISTANCE = 4.0f;
/* In metres a second, as the demo's blendspace has them. */
static const float WALKING_PACE = 2.0f;
static const float RUNNING_PACE = 4.0f;

static quintet_transform start_of(quintet_game game) {
    quintet_transform start = {.position = {0, 1, 0}, .scale = {1, 1, 1}};
    quintet_entity marker = QUINTET_NONE;
    size_t count;
    /* There may be more than the one that fits, which is no fault here. */
    quintet_entities_with(game, "PlayerStart", &marker, 1, &count);
    if (marker != QUINTET_NONE) {
        quintet_mat4 place;
        check(quintet_get_world_matrix(game, marker, &place));
        start.position = column(&place, 3);
        /* A start faces along its -Z, and a model along its +Z. */
        quintet_vec3 back = column(&place, 2);
        start.rotation.y = atan2f(-back.x, -back.z) / RADIANS_PER_DEGREE;
    }
    return start;
}

static quintet_entity spawn_hero(quintet_game game) {
    quintet_transform start = start_of(game);
    quintet_entity entity;
    check(quintet_spawn(game, "Hero", &start, &entity));
    /* In a project without the demo's hero these fail and change nothing, which leaves him unseen. */
    quintet_set_json(game, entity, "Mesh", "{\"model\": \"characters/hero.glb\"}");
    quintet_set_json(game, entity, "Animator", "{\"graph\": \"characters/hero.anim.ron\"}");
    return entity;
}

Hero create_hero(quintet_game game) {
    quintet_game_info info;
    check(quintet_describe_game(game, &info));
    Hero hero = {.game = game, .walker = info.walker, .tilt = -12.0f};
    if (info.player[0] != '\0') {
        check(quintet_find(game, info.player, &hero.entity));
    }
    if (hero.entity == QUINTET_NONE) {
        hero.entity = spawn_hero(game);
    }
    /* This file does the work of his script. Those of the doors and the guard still run. */
    check(quintet_remove(game, hero.entity, "Script"));
    check(quintet_set_json(game, hero.entity, "Character", "{}"));
    quintet_vec3 feet;
    check(quintet_get_position(game, hero.entity, &feet));
    hero.height = feet.y;
    return hero;
}

static bool is_in_state(quintet_animator animator, const char *name) {
    quintet_state first_layer = {.name = ""};
    size_t count;
    quintet_animator_states(animator, &first_layer, 1, &count);
    return strcmp(first_layer.name, name) == 0;
}

static void raise_dust(const Hero *hero, quintet_animator animator, bool runs) {
    quintet_event events[256];
    size_t count;
    check(quintet_animator_events(animator, events, sizeof events / sizeof *events, &count));
    for (size_t index = 0; index < count; index++) {
        const char *name = events[index].name;
        if (strcmp(name, "land") == 0 || (runs && strcmp(name, "footstep") == 0)) {
            check(quintet_fire(hero->game, hero->entity));
        }
    }
}

/* Tells the graph what is wanted, and returns the velocity of its clips in the hero's own axes. */
static quintet_vec3 animate(quintet_animator animator, const Controls *controls, float seconds) {
    float pace = controls->runs ? RUNNING_PACE : WALKING_PACE;
    /* A graph that lacks one of these parameters does without it. */
    quintet_animator_set(animator, "forward", controls->forward * pace);
    quintet_animator_set(animator, "right", controls->right * pace);
    quintet_animator_set(animator, "wave", controls->waves);
    quintet_root_motion motion;
    check(quintet_animator_root_motion(animator, &motion));
    return scaled(motion.translation, 1.0f / seconds);
}

/* Returns his heading, in degrees. */
static float turn(Hero *hero, const Controls *controls, float seconds) {
    quintet_transform transform;
    check(quintet_get_transform(hero->game, hero->entity, &transform));
    if (controls->turn != 0.0f) {
        transform.rotation.y -= controls->turn;
        check(quintet_set_transform(hero->game, hero->entity, &transform));
    }
    hero->tilt = clamp(hero->tilt - controls->tilt, -70.0f, 30.0f);

    quintet_mat4 place;
    check(quintet_get_world_matrix(hero->game, hero->entity, &place));
    hero->height += (column(&place, 3).y - hero->height) * 10.0f * seconds;
    quintet_vec3 ahead = column(&place, 2);
    return atan2f(ahead.x, ahead.z) / RADIANS_PER_DEGREE;
}

void steer_hero(Hero *hero, const Controls *controls, float seconds) {
    float heading = turn(hero, controls, seconds);
    float speed = controls->runs ? hero->walker.run_speed : hero->walker.speed;
    quintet_vec3 velocity = scaled(vec3(-controls->right, 0, controls->forward), speed);

    quintet_animator animator;
    check(quintet_get_animator(hero->game, hero->entity, &animator));
    if (animator != QUINTET_NONE) {
        velocity = animate(animator, controls, seconds);
        raise_dust(hero, animator, controls->runs);
    }

    /* A jump keeps the stride that it began with. */
    quintet_hit ground;
    check(quintet_get_ground(hero->game, hero->entity, &ground));
    if (ground.entity == QUINTET_NONE || (animator != QUINTET_NONE && is_in_state(animator, "Jump"))) {
        return;
    }
    check(quintet_walk(hero->game, hero->entity, turned_about_y(velocity, heading)));
    bool has_jumped = false;
    if (controls->jumps) {
        check(quintet_jump(hero->game, hero->entity, hero->walker.jump_height, &has_jumped));
    }
    if (has_jumped && animator != QUINTET_NONE) {
        quintet_animator_set(animator, "jump", 1.0f);
    }
}

quintet_camera camera_behind(const Hero *hero) {
    quintet_mat4 place;
    check(quintet_get_world_matrix(hero->game, hero->entity, &place));
    quintet_vec3 head = column(&place, 3);
    head.y = hero->height + hero->walker.height * 0.86f;
    quintet_vec3 ahead = column(&place, 2);
    float tilt = hero->tilt * RADIANS_PER_DEGREE;
    float heading = atan2f(ahead.x, ahead.z) / RADIANS_PER_DEGREE;
    quintet_vec3 forward = turned_about_y(vec3(0, sinf(tilt), cosf(tilt)), heading);

    quintet_vec3 back = scaled(forward, -1.0f);
    quintet_hit wall;
    check(quintet_cast_sphere(hero->game, head, back, 0.15f, CAMERA_DISTANCE, hero->entity, &wall));
    float room = wall.entity == QUINTET_NONE ? CAMERA_DISTANCE : wall.distance;
    /* Close up, it rises to look over the head. */
    quintet_vec3 lift = vec3(0, clamp(1.5f - room, 0.0f, 1.0f) * 0.55f, 0);
    quintet_vec3 position = add(add(head, scaled(back, room)), lift);

    quintet_camera camera = {.field_of_view = 55.0f, .near_distance = 0.1f, .far_distance = 1000.0f};
    camera.world_from_camera = facing(position, forward);
    return camera;
}
