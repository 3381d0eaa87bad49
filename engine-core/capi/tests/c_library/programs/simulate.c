// Plays the hero's graph as `quintet simulate` does, and prints the same JSON. It checks on the way that an entity's
// animator, a skeleton of the host's own and a restored snapshot all play alike, given the same place and ground.
//
// simulate FOLDER TRACE TICKS [TICK NAME VALUE]...

#include "check.h"

#define MAX_JOINTS 64
#define RATE 60.0

enum {
    ALONE,
    ON_SKELETON,
    IN_LEVEL,
    // It goes where its root motion takes it, with no ground, as in `quintet simulate`.
    TRACED,
    PLAYERS
};

static char transitions[1 << 16];
static char events[1 << 16];
static char text[1 << 20];
static size_t joint_count;

// The model's joints in the opposite order, after one that the model lacks.
static quintet_graph load_for_own_skeleton(quintet_game game, quintet_animator like) {
    quintet_joint joints[MAX_JOINTS];
    quintet_skeleton_joint own[MAX_JOINTS + 1];
    quintet_graph graph;
    OK(quintet_animator_joints(like, BUFFER(joints), &joint_count));
    memset(own, 0, sizeof own);
    own[0].name = "tail";
    own[0].parent = -1;
    own[0].rest = (quintet_joint_pose){{0, 0, -3}, {0, 0, 0, 1}, {1, 1, 1}};
    for (size_t i = 0; i < joint_count; i++) {
        quintet_skeleton_joint *joint = &own[joint_count - i];
        joint->name = joints[i].name;
        joint->parent = joints[i].parent < 0 ? -1 : (int32_t)joint_count - joints[i].parent;
        joint->rest = joints[i].rest;
    }
    OK(quintet_load_graph_for_skeleton(game, HERO_GRAPH, own, joint_count + 1, &graph));
    return graph;
}

static void compare_poses(const quintet_animator *players) {
    quintet_mat4 matrices[PLAYERS][MAX_JOINTS];
    quintet_joint_pose local[MAX_JOINTS];
    quintet_root_motion motions[PLAYERS];
    size_t count;
    for (int player = 0; player < PLAYERS; player++) {
        OK(quintet_animator_matrices(players[player], BUFFER(matrices[player]), &count));
        OK(quintet_animator_root_motion(players[player], &motions[player]));
        CHECK(fabs(motions[player].translation.z - motions[ALONE].translation.z) < 1e-5);
    }
    CHECK(memcmp(matrices[ALONE], matrices[IN_LEVEL], joint_count * sizeof(quintet_mat4)) == 0);
    for (size_t joint = 0; joint < joint_count; joint++) {
        for (int i = 0; i < 16; i++) {
            CHECK(near(matrices[ALONE][joint].m[i], matrices[ON_SKELETON][joint_count - joint].m[i]));
        }
    }
    OK(quintet_animator_local_pose(players[ON_SKELETON], BUFFER(local), &count));
    CHECK(count == joint_count + 1 && near(local[0].translation.z, -3) && near(local[0].rotation.w, 1));
}

// Gives an animator the place and the ground that the game gives to the hero's own.
static void stand_with(quintet_animator animator, quintet_game game, quintet_entity hero) {
    quintet_mat4 place;
    quintet_ground_ray rays[8];
    size_t count;
    OK(quintet_get_world_matrix(game, hero, &place));
    OK(quintet_animator_set_place(animator, &place));
    OK(quintet_animator_ground_rays(animator, BUFFER(rays), &count));
    for (uint32_t i = 0; i < count; i++) {
        quintet_hit hit;
        OK(quintet_cast_ray(game, rays[i].origin, rays[i].direction, rays[i].length, hero, &hit));
        quintet_ground_hit ground = {hit.point, hit.normal};
        OK(quintet_animator_set_ground(animator, i, hit.entity != QUINTET_NONE ? &ground : NULL));
    }
}

static double time_of(int tick, float delay) {
    return round((tick / RATE + delay) * 1e6) / 1e6;
}

static void note(quintet_animator animator, int tick) {
    quintet_transition taken[16];
    quintet_event passed[16];
    size_t count;
    OK(quintet_animator_transitions(animator, BUFFER(taken), &count));
    for (size_t i = 0; i < count; i++) {
        sprintf(transitions + strlen(transitions), ",{\"time\":%.6f,\"from\":\"%s\",\"to\":\"%s\"}",
                time_of(tick, taken[i].delay), taken[i].from.name, taken[i].to.name);
    }
    OK(quintet_animator_events(animator, BUFFER(passed), &count));
    for (size_t i = 0; i < count; i++) {
        sprintf(events + strlen(events), ",{\"time\":%.6f,\"name\":\"%s\"}", time_of(tick, passed[i].delay),
                passed[i].name);
    }
}

// Another animator takes over from a snapshot.
static quintet_animator handed_over(quintet_animator old, quintet_graph graph) {
    quintet_animator next;
    OK(quintet_animator_snapshot(old, BUFFER(text), NULL));
    OK(quintet_release_animator(old));
    OK(quintet_create_animator(graph, &next));
    OK(quintet_animator_restore(next, text));
    return next;
}

static void save_trace(quintet_animator animator, const char *path) {
    OK(quintet_animator_trace(animator, BUFFER(text), NULL));
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

int main(int argc, char **argv) {
    CHECK(argc >= 4);
    quintet_game game = open_level(argv[1], COURTYARD);
    quintet_animator players[PLAYERS];
    quintet_graph graph;
    OK(quintet_load_graph(game, HERO_GRAPH, &graph));
    OK(quintet_create_animator(graph, &players[ALONE]));
    quintet_graph own_graph = load_for_own_skeleton(game, players[ALONE]);
    OK(quintet_create_animator(own_graph, &players[ON_SKELETON]));
    OK(quintet_release_graph(own_graph));
    quintet_entity hero = named(game, "Hero");
    OK(quintet_get_animator(game, hero, &players[IN_LEVEL]));
    // An entity has a seed of its own, and `simulate` has 0.
    OK(quintet_animator_set_seed(players[IN_LEVEL], 0));
    OK(quintet_create_animator(graph, &players[TRACED]));
    OK(quintet_animator_set_tracing(players[TRACED], true));

    float x = 0, z = 0;
    for (int tick = 0; tick < atoi(argv[3]); tick++) {
        for (int i = 4; i + 2 < argc; i += 3) {
            for (int player = 0; player < PLAYERS && atoi(argv[i]) == tick; player++) {
                OK(quintet_animator_set(players[player], argv[i + 1], (float)atof(argv[i + 2])));
            }
        }
        if (tick % 50 == 49) {
            players[ALONE] = handed_over(players[ALONE], graph);
        }
        const quintet_mat4 travelled = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, z, 1}};
        OK(quintet_animator_set_place(players[TRACED], &travelled));
        stand_with(players[ALONE], game, hero);
        stand_with(players[ON_SKELETON], game, hero);
        OK(quintet_animator_tick(players[TRACED], STEP));
        OK(quintet_animator_tick(players[ALONE], STEP));
        OK(quintet_animator_tick(players[ON_SKELETON], STEP));
        OK(quintet_tick(game, STEP));
        compare_poses(players);
        note(players[ALONE], tick);
        quintet_root_motion motion;
        OK(quintet_animator_root_motion(players[ALONE], &motion));
        CHECK(motion.turn == 0);
        x += motion.translation.x;
        z += motion.translation.z;
    }
    // Each list begins with a comma.
    printf("{\"transitions\":[%s],\"events\":[%s],\"root_motion\":[%f,0,%f]}\n", transitions + 1, events + 1, x, z);
    save_trace(players[TRACED], argv[2]);
    OK(quintet_close(game));
    OK(quintet_release_graph(graph));
    OK(quintet_animator_tick(players[ALONE], STEP));
    OK(quintet_release_animator(players[ALONE]));
    OK(quintet_release_animator(players[ON_SKELETON]));
    OK(quintet_release_animator(players[TRACED]));
    return 0;
}
