// Counts every allocation of the process, on any thread, while the demo and some objects of its own play.
// It stands in for glibc's malloc, and so cannot be built with AddressSanitizer.

#include "check.h"

extern void *__libc_malloc(size_t size);
extern void *__libc_calloc(size_t count, size_t size);
extern void *__libc_realloc(void *block, size_t size);
extern void *__libc_memalign(size_t alignment, size_t size);

static long allocations;

static void *counted(void *block) {
    __atomic_fetch_add(&allocations, 1, __ATOMIC_RELAXED);
    return block;
}

void *malloc(size_t size) {
    return counted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size) {
    return counted(__libc_calloc(count, size));
}

void *realloc(void *block, size_t size) {
    return counted(__libc_realloc(block, size));
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = counted(__libc_memalign(alignment, size));
    return *block == NULL;
}

static long take_allocations(void) {
    return __atomic_exchange_n(&allocations, 0, __ATOMIC_RELAXED);
}

// What was read, to show that something was happening.
static size_t joints_seen, events_seen, transitions_seen, particles_seen;

static void drive(quintet_animator animator, int tick) {
    OK(quintet_animator_set(animator, "forward", (float)(tick / 40 % 3 * 2)));
    OK(quintet_animator_set(animator, "jump", tick % 120 == 30));
    OK(quintet_animator_set(animator, "wave", tick % 120 == 90));
}

static void read_animator(quintet_animator animator) {
    quintet_event events[16];
    quintet_transition transitions[16];
    quintet_state states[4];
    quintet_mat4 matrices[64];
    quintet_joint_pose pose[64];
    quintet_root_motion motion;
    size_t count;
    OK(quintet_animator_events(animator, BUFFER(events), &count));
    events_seen += count;
    OK(quintet_animator_transitions(animator, BUFFER(transitions), &count));
    transitions_seen += count;
    OK(quintet_animator_states(animator, BUFFER(states), &count));
    OK(quintet_animator_matrices(animator, BUFFER(matrices), &count));
    OK(quintet_animator_local_pose(animator, BUFFER(pose), &count));
    OK(quintet_animator_root_motion(animator, &motion));
}

static void read_emitter(quintet_emitter emitter) {
    static quintet_particle particles[4096];
    quintet_emitter_info info;
    size_t count;
    OK(quintet_describe_emitter(emitter, &info));
    OK(quintet_emitter_particles(emitter, BUFFER(particles), &count));
    particles_seen += count;
}

static void read_frame(quintet_game game, quintet_entity camera_entity) {
    static quintet_part parts[256];
    quintet_light lights[64];
    quintet_emitter emitters[64];
    quintet_trigger_event visits[8];
    quintet_environment environment;
    quintet_camera camera;
    quintet_change change;
    size_t count;
    while (quintet_take_changes(game, &change, 1, &count) == QUINTET_OK && count > 0) {
        if (change.kind == QUINTET_ENTITY_ADDED || change.kind == QUINTET_ENTITY_CHANGED) {
            OK(quintet_parts(game, change.handle, BUFFER(parts), &count));
            joints_seen += count > 0 ? parts[0].joint_count : 0;
        }
    }
    OK(quintet_brush_parts(game, BUFFER(parts), &count));
    OK(quintet_lights(game, BUFFER(lights), &count));
    OK(quintet_get_camera(game, camera_entity, &camera));
    OK(quintet_get_environment(game, &environment));
    OK(quintet_trigger_events(game, BUFFER(visits), &count));
    OK(quintet_emitters(game, BUFFER(emitters), &count));
    for (size_t i = 0; i < count; i++) {
        read_emitter(emitters[i]);
    }
}

static void turn_and_follow(quintet_game game, quintet_entity character, quintet_entity camera, int tick) {
    quintet_transform transform;
    quintet_mat4 matrix;
    OK(quintet_get_transform(game, character, &transform));
    transform.rotation.y = (float)(tick % 120 * 3);
    OK(quintet_set_transform(game, character, &transform));
    OK(quintet_get_world_matrix(game, character, &matrix));
    matrix.m[13] += 2;
    OK(quintet_set_world_matrix(game, camera, &matrix));
}

// The character walks to and fro. The first round lets every list grow to the size that it needs.
static void play_level(quintet_game game, const char *level, const char *name) {
    quintet_animator animator;
    quintet_hit hit;
    double number;
    OK(quintet_load_level(game, level));
    quintet_entity character = named(game, name);
    quintet_entity camera = named(game, "Camera");
    float start = position_of(game, character).z;
    float farthest = 0;
    OK(quintet_get_animator(game, character, &animator));
    for (int tick = 0; tick < 360; tick++) {
        if (tick == 120) {
            CHECK(take_allocations() > 0);
            joints_seen = particles_seen = 0;
        }
        drive(animator, tick);
        OK(quintet_walk(game, character, vec3(0, 0, tick % 120 < 60 ? -1 : 1)));
        turn_and_follow(game, character, camera, tick);
        OK(quintet_tick(game, STEP));
        read_animator(animator);
        read_frame(game, camera);
        quintet_vec3 position = position_of(game, character);
        farthest = fmaxf(farthest, start - position.z);
        OK(quintet_cast_ray(game, vec3(position.x, position.y + 1, position.z), vec3(0, -1, 0), 5, character, &hit));
        OK(quintet_get_ground(game, character, &hit));
        OK(quintet_get_number(game, character, "Character.push_force", &number));
    }
    long made = take_allocations();
    CHECK(farthest > 0.5 && joints_seen > 0 && particles_seen > 0);
    printf("%s: %ld\n", level, made);
}

// These allocate nothing from their first tick on.
static void play_alone(quintet_game game) {
    quintet_graph graph;
    quintet_animator animator;
    quintet_emitter emitter;
    OK(quintet_load_graph(game, HERO_GRAPH, &graph));
    OK(quintet_create_animator(graph, &animator));
    OK(quintet_load_emitter(game, "prefabs/torch.level.ron", NULL, &emitter));
    // A level's ticks take long enough for the worker threads to have come to rest.
    play_level(game, COURTYARD, "Hero");
    take_allocations();
    events_seen = transitions_seen = particles_seen = 0;
    for (int tick = 0; tick < 600; tick++) {
        drive(animator, tick);
        OK(quintet_animator_tick(animator, STEP));
        read_animator(animator);
        if (tick == 300) {
            OK(quintet_emitter_fire(emitter));
        }
        OK(quintet_emitter_tick(emitter, STEP, NULL));
        read_emitter(emitter);
    }
    long made = take_allocations();
    CHECK(events_seen > 0 && transitions_seen > 0 && particles_seen > 0);
    printf("alone: %ld\n", made);
}

// One puppet is the level's, and walks off the edge of the ground. The other is told all by hand.
static void play_targets(const char *project) {
    quintet_game game = open_level(project, "yard.level.ron");
    quintet_entity puppet = named(game, "Puppet");
    quintet_graph graph;
    quintet_animator animator;
    OK(quintet_load_graph(game, "puppet.anim.ron", &graph));
    OK(quintet_create_animator(graph, &animator));
    for (int tick = 0; tick < 360; tick++) {
        quintet_mat4 place = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, (float)(tick % 120) * 0.02f, 1}};
        quintet_ground_ray rays[4];
        size_t count;
        if (tick == 120) {
            CHECK(take_allocations() > 0);
        }
        OK(quintet_set_world_matrix(game, puppet, &place));
        OK(quintet_tick(game, STEP));
        OK(quintet_animator_set(animator, "weight", tick % 50 == 0 ? 3 : 1));
        OK(quintet_animator_set_vector(animator, "spot", vec3(5, 1, (float)tick * 0.01f)));
        OK(quintet_animator_set_place(animator, &place));
        OK(quintet_animator_ground_rays(animator, BUFFER(rays), &count));
        for (uint32_t i = 0; i < count; i++) {
            quintet_ground_hit hit = {{rays[i].origin.x, 0.05f * (float)i, rays[i].origin.z}, {0, 1, 0}};
            OK(quintet_animator_set_ground(animator, i, &hit));
        }
        OK(quintet_animator_tick(animator, STEP));
    }
    long made = take_allocations();
    printf("targets: %ld\n", made);
    OK(quintet_close(game));
}

int main(int argc, char **argv) {
    if (argc == 3 && !strcmp(argv[2], "targets")) {
        play_targets(argv[1]);
        return 0;
    }
    quintet_game game;
    CHECK(argc == 2);
    OK(quintet_open(argv[1], &game));
    play_alone(game);
    play_level(game, CRYPT, "Guard");
    OK(quintet_close(game));
    return 0;
}
