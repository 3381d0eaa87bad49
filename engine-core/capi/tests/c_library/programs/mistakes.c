// Makes the mistakes that a program can make. Each must give a status and a message that says what is wrong.

#include <pthread.h>

#include "check.h"

static void handles(const char *folder) {
    quintet_game game = open_level(folder, COURTYARD);
    quintet_game other = open_level(folder, "prefabs/torch.level.ron");
    quintet_entity hero = named(game, "Hero");
    quintet_entity gone, next;
    quintet_animator animator;
    quintet_emitter emitters[64];
    quintet_vec3 position = {1, 1, 1};
    size_t count;
    FAILS(quintet_get_position(game, QUINTET_NONE, &position), QUINTET_BAD_HANDLE,
          "quintet_get_position: expected an entity, but was given QUINTET_NONE");
    CHECK(position.x == 0);
    FAILS(quintet_get_position(hero, game, &position), QUINTET_BAD_HANDLE, "expected a game, but was given an entity");
    FAILS(quintet_get_position(other, hero, &position), QUINTET_BAD_HANDLE, "another game");
    FAILS(quintet_get_position(game, 17, &position), QUINTET_BAD_HANDLE, "0x11, which is not a handle");

    OK(quintet_spawn(game, "", NULL, &gone));
    OK(quintet_destroy(game, gone));
    OK(quintet_spawn(game, "", NULL, &next));
    CHECK(quintet_index(next) == quintet_index(gone));
    FAILS(quintet_destroy(game, gone), QUINTET_BAD_HANDLE, "gone");

    OK(quintet_get_animator(game, hero, &animator));
    OK(quintet_emitters(game, BUFFER(emitters), &count));
    FAILS(quintet_animator_tick(animator, STEP), QUINTET_BAD_ARGUMENT, "its game ticks");
    FAILS(quintet_release_emitter(emitters[0]), QUINTET_BAD_ARGUMENT, "its game ticks and owns");
    OK(quintet_remove(game, hero, "Animator"));
    FAILS(quintet_animator_set(animator, "forward", 1), QUINTET_BAD_HANDLE, "no longer plays");

    OK(quintet_load_level(game, "prefabs/gate.level.ron"));
    FAILS(quintet_get_position(game, hero, &position), QUINTET_BAD_HANDLE, "gone");
    OK(quintet_close(game));
    FAILS(quintet_close(game), QUINTET_BAD_HANDLE, "gone");
    FAILS(quintet_emitter_fire(emitters[0]), QUINTET_BAD_HANDLE, "gone");
    // The next game takes the closed one's place.
    quintet_game third = open_level(folder, "prefabs/torch.level.ron");
    FAILS(quintet_tick(game, STEP), QUINTET_BAD_HANDLE, "gone");
    FAILS(quintet_animator_set(animator, "forward", 1), QUINTET_BAD_HANDLE, "gone");
    OK(quintet_close(third));
    OK(quintet_close(other));
}

static void numbers(quintet_game game, quintet_entity hero) {
    quintet_mat4 transposed = {{1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    quintet_part part;
    quintet_map map;
    quintet_hit hit;
    size_t count;
    FAILS(quintet_check_version(QUINTET_ABI, QUINTET_REVISION + 1), QUINTET_WRONG_VERSION, "revision");
    FAILS(quintet_check_version(QUINTET_ABI + 1, 0), QUINTET_WRONG_VERSION, "ABI");
    FAILS(quintet_tick(game, NAN), QUINTET_BAD_ARGUMENT, "`seconds` is not finite");
    FAILS(quintet_tick(game, -1), QUINTET_BAD_ARGUMENT, "`seconds` is negative");
    FAILS(quintet_set_position(game, hero, vec3(0, INFINITY, 0)), QUINTET_BAD_ARGUMENT, "`position`");
    FAILS(quintet_set_world_matrix(game, hero, &transposed), QUINTET_BAD_ARGUMENT, "transposed");
    FAILS(quintet_cast_ray(game, vec3(0, 0, 0), vec3(0, 0, 0), 1, 0, &hit), QUINTET_BAD_ARGUMENT, "no length");
    FAILS(quintet_set_parent(game, hero, hero), QUINTET_BAD_ARGUMENT, "itself");
    FAILS(quintet_walk(game, named(game, "Camera"), vec3(1, 0, 0)), QUINTET_BAD_ARGUMENT, "no Character");
    OK(quintet_parts(game, named(game, "Floor 17"), &part, 1, &count));
    FAILS(quintet_material_map(game, part.material, 99, &map), QUINTET_BAD_ARGUMENT, "quintet_map_kind");
    FAILS(quintet_mesh_influences(game, part.mesh, 0, NULL, 0, &count), QUINTET_BAD_ARGUMENT, "no set 0");
    // Huge numbers are of no use, but do no harm.
    OK(quintet_tick(game, 1e30f));
    OK(quintet_set_position(game, hero, vec3(3e38f, -3e38f, 0)));
    OK(quintet_tick(game, STEP));
}

static void names(quintet_game game, quintet_entity hero) {
    quintet_game none;
    quintet_graph graph;
    quintet_animator animator;
    quintet_entity found;
    double number;
    size_t count;
    FAILS(quintet_open("/no/such/folder", &none), QUINTET_BAD_FILE, "/no/such/folder");
    FAILS(quintet_load_level(game, "levels/none.level.ron"), QUINTET_BAD_FILE, "none.level.ron");
    FAILS(quintet_load_graph(game, COURTYARD, &graph), QUINTET_NOT_FOUND, "there is no graph at");
    FAILS(quintet_find(game, "\xff\xfe", &found), QUINTET_BAD_ARGUMENT, "`name` is not UTF-8");
    FAILS(quintet_find(game, NULL, &found), QUINTET_BAD_ARGUMENT, "`name` is NULL");
    FAILS(quintet_find_path(game, "cat", vec3(0, 0, 0), vec3(1, 0, 0), NULL, 0, &count), QUINTET_NOT_FOUND, "guard");
    FAILS(quintet_get_number(game, hero, "Door.swing", &number), QUINTET_NOT_FOUND, "no component \"Door\"");
    FAILS(quintet_get_number(game, hero, "Walker.sped", &number), QUINTET_NOT_FOUND, "`Walker` has no field `sped`");
    FAILS(quintet_set_number(game, hero, "Walker.jump_heigt", 1), QUINTET_NOT_FOUND, "; is `jump_height` meant?");
    FAILS(quintet_get_number(game, hero, "Wolker.speed", &number), QUINTET_NOT_FOUND, "; is `Walker` meant?");
    FAILS(quintet_get_number(game, hero, "Walker.camera", &number), QUINTET_BAD_ARGUMENT, "is not a number");
    FAILS(quintet_set_number(game, hero, "Wolker.speed", 1), QUINTET_NOT_FOUND, "Wolker");
    FAILS(quintet_set_text(game, hero, "parent", "x"), QUINTET_NOT_FOUND, "parent");
    FAILS(quintet_set_text(game, hero, "Walker.jump_height", "x"), QUINTET_BAD_ARGUMENT, "Walker.jump_height");
    FAILS(quintet_set_json(game, hero, "Walker", "{"), QUINTET_BAD_ARGUMENT, "`json` cannot be read");
    FAILS(quintet_set_json(game, hero, "Door", "{\"speed\": 1, \"swing\": []}"), QUINTET_BAD_ARGUMENT, "Door.swing");
    FAILS(quintet_get_number(game, hero, "Door.speed", &number), QUINTET_NOT_FOUND, "no component");
    OK(quintet_get_animator(game, hero, &animator));
    FAILS(quintet_animator_set(animator, "fly", 1), QUINTET_NOT_FOUND, "forward");
    FAILS(quintet_animator_set_by_number(animator, 99, 1), QUINTET_NOT_FOUND, "99");
    FAILS(quintet_animator_restore(animator, "(time: 1)"), QUINTET_BAD_ARGUMENT, "`snapshot`");
}

static void buffers(quintet_game game) {
    quintet_entity two[3] = {0};
    quintet_entity entity;
    char text[4] = {'x', 'x', 'x', 'x'};
    size_t count, all;
    OK(quintet_entities(game, NULL, 0, &all));
    FAILS(quintet_entities(game, two, 2, &count), QUINTET_SHORT_BUFFER, "has room for 2");
    CHECK(count == all && two[1] != QUINTET_NONE && two[2] == QUINTET_NONE);
    FAILS(quintet_entities(game, NULL, 2, &count), QUINTET_BAD_ARGUMENT, "NULL");
    FAILS(quintet_entities(game, two, 2, NULL), QUINTET_BAD_ARGUMENT, "`count` is NULL");
    FAILS(quintet_spawn(game, "Lost", NULL, NULL), QUINTET_BAD_ARGUMENT, "`out` is NULL");
    OK(quintet_find(game, "Lost", &entity));
    CHECK(entity == QUINTET_NONE);
    // A text is cut between characters, and still ends in a NUL.
    OK(quintet_spawn(game, "aöö", NULL, &entity));
    FAILS(quintet_name(game, entity, text, 3, &count), QUINTET_SHORT_BUFFER, "needs room for 6");
    CHECK(strcmp(text, "a") == 0 && text[3] == 'x' && count == 5);
}

static void skeletons_and_styles(quintet_game game) {
    quintet_skeleton_joint joints[2];
    quintet_text_style style = {0};
    quintet_graph graph;
    quintet_font font;
    size_t count;
    memset(joints, 0, sizeof joints);
    joints[0].name = "wing";
    joints[1].name = "fin";
    FAILS(quintet_load_graph_for_skeleton(game, HERO_GRAPH, joints, 2, &graph), QUINTET_BAD_ARGUMENT, "not a rotation");
    joints[0].rest = joints[1].rest = (quintet_joint_pose){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    FAILS(quintet_load_graph_for_skeleton(game, HERO_GRAPH, joints, 2, &graph), QUINTET_BAD_ARGUMENT, "circle");
    joints[0].parent = -2;
    FAILS(quintet_load_graph_for_skeleton(game, HERO_GRAPH, joints, 2, &graph), QUINTET_BAD_ARGUMENT, "the parent of");
    joints[0].parent = -1;
    FAILS(quintet_load_graph_for_skeleton(game, HERO_GRAPH, joints, 2, &graph), QUINTET_BAD_FILE, "no joint named");
    FAILS(quintet_load_graph_for_skeleton(game, HERO_GRAPH, joints, (size_t)-1, &graph), QUINTET_BAD_ARGUMENT, "limit");

    OK(quintet_load_font(game, "fonts/rounded.font.ron", &font));
    style.justify = 3;
    FAILS(quintet_layout_text(font, "a", &style, NULL, 0, &count, NULL), QUINTET_BAD_ARGUMENT, "quintet_justify");
    style.reserved[2] = 1;
    FAILS(quintet_layout_text(font, "a", &style, NULL, 0, &count, NULL), QUINTET_BAD_ARGUMENT, "reserved");
    OK(quintet_release_font(font));
}

struct ticker {
    quintet_animator shared;
    int ticks;
};

static void *tick_often(void *argument) {
    struct ticker *ticker = argument;
    CHECK(strcmp(quintet_last_error(), "") == 0);
    for (int i = 0; i < 2000; i++) {
        quintet_status status = quintet_animator_tick(ticker->shared, 0.25f);
        CHECK(status == QUINTET_OK || status == QUINTET_BUSY);
        ticker->ticks += status == QUINTET_OK;
    }
    return NULL;
}

// Two threads use one animator at once. Each call is either made whole, or refused.
static void threads(quintet_game game) {
    static char snapshot[1 << 16];
    quintet_graph graph;
    quintet_animator animator;
    pthread_t others[2];
    OK(quintet_load_graph(game, HERO_GRAPH, &graph));
    OK(quintet_create_animator(graph, &animator));
    struct ticker tickers[2] = {{animator, 0}, {animator, 0}};
    for (int i = 0; i < 2; i++) {
        CHECK(pthread_create(&others[i], NULL, tick_often, &tickers[i]) == 0);
    }
    for (int i = 0; i < 2; i++) {
        CHECK(pthread_join(others[i], NULL) == 0);
    }
    OK(quintet_animator_snapshot(animator, BUFFER(snapshot), NULL));
    CHECK(atof(snapshot + strlen("(time:")) == 0.25 * (tickers[0].ticks + tickers[1].ticks));
    OK(quintet_release_animator(animator));
    OK(quintet_release_graph(graph));
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    handles(argv[1]);
    quintet_game game = open_level(argv[1], COURTYARD);
    names(game, named(game, "Hero"));
    buffers(game);
    skeletons_and_styles(game);
    threads(game);
    numbers(game, named(game, "Hero"));
    OK(quintet_close(game));
    return 0;
}
