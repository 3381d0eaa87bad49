// Plays the demo: entities, components, scripts, physics, paths, particles and text.

#include "check.h"

static quintet_entity spawn_at(quintet_game game, const char *name, quintet_vec3 position) {
    quintet_transform transform = {position, {0, 0, 0}, {1, 1, 1}};
    quintet_entity entity;
    OK(quintet_spawn(game, name, &transform, &entity));
    return entity;
}

static void entities(quintet_game game) {
    quintet_entity cart = spawn_at(game, "Cart", vec3(1, 2, 3));
    quintet_entity wheel = spawn_at(game, "Rad ö", vec3(2, 2, 3));
    quintet_entity found, torch;
    quintet_transform local;
    char text[40];
    size_t count;
    bool is_alive;
    OK(quintet_set_parent(game, wheel, cart));
    OK(quintet_get_transform(game, wheel, &local));
    OK(quintet_children(game, cart, &found, 1, &count));
    CHECK(near(local.position.x, 1) && found == wheel);
    OK(quintet_set_position(game, cart, vec3(10, 2, 3)));
    CHECK(near(position_of(game, wheel).x, 11));
    OK(quintet_name(game, wheel, BUFFER(text), &count));
    CHECK(strcmp(text, "Rad ö") == 0 && count == 6);
    OK(quintet_id(game, wheel, BUFFER(text), NULL));
    OK(quintet_find_by_id(game, text, &found));
    CHECK(found == wheel);
    CHECK(count_changes(game, QUINTET_ENTITY_ADDED, wheel) == 1);
    OK(quintet_destroy(game, cart));
    OK(quintet_is_alive(game, wheel, &is_alive));
    CHECK(!is_alive && count_changes(game, QUINTET_ENTITY_REMOVED, QUINTET_NONE) == 2);

    size_t lights_before;
    OK(quintet_lights(game, NULL, 0, &lights_before));
    OK(quintet_spawn_prefab(game, "prefabs/torch.level.ron", NULL, &torch));
    OK(quintet_lights(game, NULL, 0, &count));
    CHECK(count == lights_before + 1);
    OK(quintet_destroy(game, torch));
    // The host never heard of it, so it does not hear that it has gone.
    CHECK(count_changes(game, QUINTET_ENTITY_REMOVED, QUINTET_NONE) == 0);
}

static void components(quintet_game game) {
    quintet_entity hero = named(game, "Hero");
    quintet_entity lamp = spawn_at(game, "Lamp", vec3(0, 0, 0));
    quintet_entity other;
    const float stop[3] = {1, 2.5f, 3};
    float vector[4];
    char text[256];
    double number;
    size_t count;
    bool is_on;
    OK(quintet_get_entity(game, hero, "Walker.camera", &other));
    CHECK(other == named(game, "Camera"));
    OK(quintet_get_text(game, hero, "Animator.graph", BUFFER(text), NULL));
    CHECK(strcmp(text, HERO_GRAPH) == 0);

    OK(quintet_set_number(game, lamp, "Door.swing", 45));
    OK(quintet_get_json(game, lamp, "Door", BUFFER(text), NULL));
    CHECK(strstr(text, "\"swing\":45") && strstr(text, "\"speed\":120"));
    OK(quintet_set_entity(game, lamp, "Door.trigger", hero));
    OK(quintet_get_entity(game, lamp, "Door.trigger", &other));
    CHECK(other == hero);

    OK(quintet_set_json(game, lamp, "Light", "{\"intensity\": 3}"));
    OK(quintet_set_text(game, lamp, "Light.kind", "Spot"));
    OK(quintet_set_number(game, lamp, "Light.kind.range", 7.5));
    OK(quintet_set_bool(game, lamp, "Light.shadows", false));
    OK(quintet_get_bool(game, lamp, "Light.shadows", &is_on));
    OK(quintet_get_number(game, lamp, "Light.intensity", &number));
    OK(quintet_get_json(game, lamp, "Light.kind", BUFFER(text), NULL));
    CHECK(!is_on && number == 3 && strstr(text, "{\"Spot\":{\"range\":7.5,"));
    FAILS(quintet_get_number(game, lamp, "Light.size", &number), QUINTET_NOT_FOUND, "not set");
    OK(quintet_set_number(game, lamp, "Light.size", 0.25));
    OK(quintet_get_number(game, lamp, "Light.size", &number));
    CHECK(number == 0.25);

    OK(quintet_set_json(game, lamp, "Patrol.stops", "[[0, 0, 0], [9, 9, 9]]"));
    OK(quintet_set_vector(game, lamp, "Patrol.stops.1", BUFFER(stop)));
    OK(quintet_get_length(game, lamp, "Patrol.stops", &count));
    CHECK(count == 2);
    OK(quintet_get_vector(game, lamp, "Patrol.stops.1", BUFFER(vector), &count));
    CHECK(count == 3 && vector[1] == 2.5f);

    const char *names[8];
    OK(quintet_remove(game, lamp, "Light"));
    OK(quintet_has(game, lamp, "Light", &is_on));
    OK(quintet_components(game, lamp, BUFFER(names), &count));
    CHECK(!is_on && count == 3 && strcmp(names[0], "Door") == 0);
    OK(quintet_destroy(game, lamp));
}

static void scripts(quintet_game game) {
    quintet_entity hero = named(game, "Hero");
    quintet_vec3 start = position_of(game, hero);
    quintet_animator animator;
    quintet_action action;
    quintet_camera camera;
    quintet_hit ground;
    size_t count;
    int footsteps = 0;
    OK(quintet_get_animator(game, hero, &animator));
    OK(quintet_set_key(game, "W", true));
    OK(quintet_get_action(game, "forward", &action));
    CHECK(action.value == 1);
    for (int step = 0; step < 90; step++) {
        quintet_event events[8];
        OK(quintet_run_scripts(game, STEP));
        OK(quintet_tick(game, STEP));
        OK(quintet_animator_events(animator, BUFFER(events), &count));
        footsteps += count > 0 && strcmp(events[0].name, "footstep") == 0;
    }
    quintet_vec3 end = position_of(game, hero);
    OK(quintet_get_camera(game, named(game, "Camera"), &camera));
    OK(quintet_get_ground(game, hero, &ground));
    OK(quintet_problems(game, NULL, 0, &count));
    CHECK(start.z - end.z > 2 && footsteps >= 2 && ground.entity != QUINTET_NONE && count == 0);
    CHECK(fabs(camera.world_from_camera.m[14] - end.z) < 4.1 && camera.field_of_view == 50);
    OK(quintet_walk(game, hero, vec3(0, 0, 0)));
}

static void physics(quintet_game game) {
    const quintet_vec3 floor = {0, 50, 0};
    const quintet_transform slab = {{0, 49.5f, 0}, {0, 0, 0}, {4, 1, 4}};
    quintet_entity ground;
    OK(quintet_spawn(game, "Slab", &slab, &ground));
    OK(quintet_set_json(game, ground, "Mesh", "{}"));
    quintet_entity box = spawn_at(game, "Box", vec3(floor.x, floor.y + 2, floor.z));
    quintet_entity zone = spawn_at(game, "Zone", floor);
    quintet_entity changed[4];
    quintet_trigger_event event;
    quintet_collider collider;
    quintet_shape shape;
    quintet_hit hit;
    size_t count;
    do {
        OK(quintet_take_collider_changes(game, BUFFER(changed), &count));
    } while (count > 0);
    OK(quintet_set_json(game, box, "Mesh", "{}"));
    OK(quintet_set_text(game, box, "Collider.motion", "Dynamic"));
    OK(quintet_set_json(game, zone, "Collider", "{\"shape\": \"Box\", \"trigger\": true}"));
    OK(quintet_take_collider_changes(game, BUFFER(changed), &count));
    CHECK(count == 2);
    OK(quintet_get_collider(game, box, &collider));
    OK(quintet_collider_shapes(game, box, &shape, 1, &count));
    CHECK(collider.motion == QUINTET_DYNAMIC && shape.kind == QUINTET_SHAPE_BOX && shape.half_extents.y == 0.5f);
    CHECK(shape.index_count == 36 && fabs(shape.vertices[shape.indices[35]].x) == 0.5);

    tick_for(game, 90);
    CHECK(fabs(position_of(game, box).y - (floor.y + 0.5)) < 0.05);
    OK(quintet_inside(game, zone, BUFFER(changed), &count));
    CHECK(count == 1 && changed[0] == box);
    quintet_vec3 above = vec3(floor.x, floor.y + 2, floor.z);
    OK(quintet_cast_ray(game, above, vec3(0, -1, 0), INFINITY, QUINTET_NONE, &hit));
    CHECK(hit.entity == box && fabs(hit.distance - 1) < 0.05 && near(hit.normal.y, 1));
    OK(quintet_cast_sphere(game, above, vec3(0, -1, 0), 0.25f, 5, QUINTET_NONE, &hit));
    CHECK(hit.entity == box && fabs(hit.point.y - (floor.y + 1)) < 0.05);
    OK(quintet_cast_ray(game, above, vec3(0, -1, 0), 5, box, &hit));
    CHECK(hit.entity == ground && hit.distance > 1.9);

    OK(quintet_destroy(game, box));
    tick_for(game, 1);
    OK(quintet_trigger_events(game, &event, 1, &count));
    CHECK(count == 1 && event.trigger == zone && event.other == box && !event.has_entered);
}

static void paths(quintet_game game) {
    quintet_waypoint points[64], again[64];
    quintet_navigator navigator;
    quintet_spot spot;
    size_t count, count_again;
    OK(quintet_load_level(game, CRYPT));
    quintet_vec3 from = position_of(game, named(game, "Guard"));
    quintet_vec3 to = position_of(game, named(game, "Player start"));
    OK(quintet_find_path(game, "guard", from, to, BUFFER(points), &count));
    CHECK(count >= 2 && fabs(points[count - 1].position.z - to.z) < 0.5);
    OK(quintet_nearest_walkable(game, NULL, vec3(500, 0, 0), &spot));
    CHECK(!spot.is_found);
    OK(quintet_create_navigator(game, "guard", &navigator));
    OK(quintet_navigator_find_path(navigator, from, to, BUFFER(again), &count_again));
    CHECK(count_again == count && again[1].position.x == points[1].position.x);
    OK(quintet_release_navigator(navigator));
}

static void particles(quintet_game game) {
    const char *json = "{\"looping\": false, \"max_count\": 5, \"interval\": 0, \"velocity_spread\": [0, 0, 0]}";
    const quintet_mat4 place = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1}};
    quintet_particle living[5];
    quintet_emitter emitter;
    quintet_emitter_info info;
    size_t count;
    OK(quintet_create_emitter(QUINTET_NONE, json, &emitter));
    OK(quintet_emitter_tick(emitter, 0.5f, &place));
    OK(quintet_emitter_particles(emitter, BUFFER(living), &count));
    CHECK(count == 5 && near(living[4].position.x, 7) && near(living[4].position.y, 0.5));
    OK(quintet_emitter_tick(emitter, 2, NULL));
    OK(quintet_describe_emitter(emitter, &info));
    CHECK(!info.is_playing && info.max_count == 5);
    OK(quintet_emitter_fire(emitter));
    OK(quintet_emitter_tick(emitter, 0.25f, NULL));
    OK(quintet_emitter_particles(emitter, BUFFER(living), &count));
    CHECK(count == 5 && near(living[0].position.x, 0) && near(living[0].position.y, 0.25));
    OK(quintet_release_emitter(emitter));

    OK(quintet_load_emitter(game, "prefabs/torch.level.ron", NULL, &emitter));
    OK(quintet_describe_emitter(emitter, &info));
    CHECK(info.is_additive && info.entity == QUINTET_NONE);
    OK(quintet_release_emitter(emitter));
}

static void text(quintet_game game) {
    quintet_text_style style = {0};
    quintet_glyph glyphs[16];
    quintet_font font;
    quintet_font_info info;
    quintet_image_info sheet;
    quintet_vec2 size, doubled;
    size_t count;
    OK(quintet_load_font(game, "fonts/rounded.font.ron", &font));
    OK(quintet_describe_font(font, &info));
    OK(quintet_font_underlays(font, NULL, 0, &count));
    CHECK(count == 0 && info.distance_range == 4 && !info.has_true_distance);
    OK(quintet_layout_text(font, "GO ON", NULL, BUFFER(glyphs), &count, &size));
    CHECK(count == 5 && glyphs[1].character == 'O' && glyphs[1].top_left.x > glyphs[0].top_left.x);
    CHECK(size.y == info.line_height);
    OK(quintet_describe_image(game, glyphs[0].image, &sheet));
    style.size = 2 * info.size;
    OK(quintet_layout_text(font, "GO ON", &style, NULL, 0, &count, &doubled));
    CHECK(near(doubled.x, 2 * size.x));
    style.wrap = 0.75f * doubled.x;
    OK(quintet_layout_text(font, "GO ON", &style, BUFFER(glyphs), &count, NULL));
    CHECK(count == 4 && glyphs[2].line == 1);
    OK(quintet_release_font(font));
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    quintet_game game = open_level(argv[1], COURTYARD);
    entities(game);
    components(game);
    scripts(game);
    physics(game);
    paths(game);
    particles(game);
    text(game);
    OK(quintet_close(game));
    return 0;
}
