// Sets targets and answers ground rays for a puppet of its own, and lets the game do that for the level's.

#include "check.h"

static quintet_vec3 joint_at(quintet_animator animator, int joint) {
    quintet_mat4 matrices[64];
    size_t count;
    OK(quintet_animator_matrices(animator, BUFFER(matrices), &count));
    return vec3(matrices[joint].m[12], matrices[joint].m[13], matrices[joint].m[14]);
}

static void check_mistakes(quintet_animator animator) {
    const quintet_mat4 flat = {{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    quintet_ground_hit hit = {{0, NAN, 0}, {0, 1, 0}};
    FAILS(quintet_animator_set(animator, "spot", 1), QUINTET_BAD_ARGUMENT, "is a vector");
    FAILS(quintet_animator_set_vector(animator, "weight", vec3(0, 0, 0)), QUINTET_BAD_ARGUMENT, "is not a vector");
    FAILS(quintet_animator_set_vector_by_number(animator, 9, vec3(0, 0, 0)), QUINTET_NOT_FOUND, "no parameter 9");
    FAILS(quintet_animator_set_place(animator, &flat), QUINTET_BAD_ARGUMENT, "scale of zero");
    FAILS(quintet_animator_set_ground(animator, 4, NULL), QUINTET_NOT_FOUND, "it has 4");
    FAILS(quintet_animator_set_ground(animator, 0, &hit), QUINTET_BAD_ARGUMENT, "hit.point");
}

static void check_verdict(quintet_animator animator) {
    quintet_verdict verdict;
    size_t count;
    OK(quintet_animator_explain(animator, STEP, &verdict, 1, &count));
    CHECK(count == 1 && verdict.outcome == QUINTET_OUTCOME_CONDITIONS);
    CHECK(!strcmp(verdict.from, "First") && !strcmp(verdict.parameter, "weight"));
    CHECK(verdict.wanted == 2 && verdict.actual == 1);
    OK(quintet_animator_set(animator, "weight", 3));
    OK(quintet_animator_explain(animator, STEP, &verdict, 1, &count));
    CHECK(verdict.outcome == QUINTET_OUTCOME_TAKEN);
}

// The arguments are the project, and the numbers of the left foot and the right hand.
int main(int argc, char **argv) {
    CHECK(argc == 4);
    int foot = atoi(argv[2]);
    int hand = atoi(argv[3]);
    quintet_game game = open_level(argv[1], "yard.level.ron");
    quintet_graph graph;
    quintet_animator own, in_level;
    OK(quintet_load_graph(game, "puppet.anim.ron", &graph));
    OK(quintet_create_animator(graph, &own));
    OK(quintet_get_animator(game, named(game, "Puppet"), &in_level));

    // The level's puppet stands here too.
    const quintet_mat4 place = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1}};
    quintet_ground_ray rays[8];
    size_t count;
    OK(quintet_animator_set_place(own, &place));
    OK(quintet_animator_ground_rays(own, BUFFER(rays), &count));
    CHECK(count == 4);
    for (uint32_t i = 0; i < count; i++) {
        quintet_hit hit;
        OK(quintet_cast_ray(game, rays[i].origin, rays[i].direction, rays[i].length, named(game, "Puppet"), &hit));
        quintet_ground_hit ground = {hit.point, hit.normal};
        OK(quintet_animator_set_ground(own, i, hit.entity != QUINTET_NONE ? &ground : NULL));
    }
    OK(quintet_animator_set_vector(own, "spot", vec3(4.7f, 1.3f, 0.3f)));
    OK(quintet_animator_set_vector_by_number(in_level, 2, vec3(4.7f, 1.3f, 0.3f)));
    OK(quintet_animator_tick(own, STEP));
    OK(quintet_tick(game, STEP));

    quintet_animator both[] = {own, in_level};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        quintet_vec3 spot;
        quintet_parameter parameters[8];
        OK(quintet_animator_get_vector(both[i], "spot", &spot));
        OK(quintet_animator_parameters(both[i], BUFFER(parameters), &count));
        CHECK(spot.x == 4.7f && parameters[2].kind == QUINTET_PARAMETER_VECTOR);
        CHECK(near(joint_at(both[i], foot).y, 0.28));
        CHECK(near(joint_at(both[i], hand).x, -0.3) && near(joint_at(both[i], hand).z, 0.3));
    }
    check_mistakes(own);
    check_verdict(own);
    OK(quintet_close(game));
    return 0;
}
