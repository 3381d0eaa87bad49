// Curves, events that last, and seeds, on the graph that timelines.rs writes.

#include "check.h"

static quintet_animator created(quintet_graph graph) {
    quintet_animator animator;
    OK(quintet_create_animator(graph, &animator));
    return animator;
}

static void reads_curves(quintet_graph graph) {
    quintet_animator animator = created(graph);
    quintet_curve curves[4];
    size_t count;
    float value;
    OK(quintet_animator_tick(animator, 0.25f));
    OK(quintet_animator_curve(animator, "reach", &value));
    CHECK(near(value, 2));
    OK(quintet_animator_curve_by_number(animator, 0, &value));
    CHECK(near(value, 2));
    OK(quintet_animator_curves(animator, BUFFER(curves), &count));
    CHECK(count == 1 && !strcmp(curves[0].name, "reach") && near(curves[0].value, 2));
    FAILS(quintet_animator_curve(animator, "grip", &value), QUINTET_NOT_FOUND, "it has: reach");
    FAILS(quintet_animator_curve_by_number(animator, 1, &value), QUINTET_NOT_FOUND, "no curve 1");
    OK(quintet_release_animator(animator));
}

static void hears_a_span_to_its_end(quintet_graph graph) {
    quintet_animator animator = created(graph);
    quintet_event plain[4];
    quintet_event_details events[4];
    size_t count;
    OK(quintet_animator_tick(animator, 0.3f));
    OK(quintet_animator_events_and_ends(animator, BUFFER(events), &count));
    CHECK(count == 1 && events[0].phase == QUINTET_EVENT_BEGIN && !strcmp(events[0].name, "hit"));
    CHECK(near(events[0].delay, 0.2) && near(events[0].duration, 0.4) && !strcmp(events[0].text, "blade"));
    CHECK(events[0].number_count == 2 && events[0].numbers[0] == 12 && events[0].numbers[1] == 0.5f);
    OK(quintet_animator_active_events(animator, BUFFER(events), &count));
    CHECK(count == 1 && events[0].phase == QUINTET_EVENT_ACTIVE && near(events[0].progress, 0.25));

    static char snapshot[1 << 16];
    OK(quintet_animator_snapshot(animator, BUFFER(snapshot), &count));
    OK(quintet_animator_tick(animator, 0.5f));
    OK(quintet_animator_events_and_ends(animator, BUFFER(events), &count));
    CHECK(count == 1 && events[0].phase == QUINTET_EVENT_END && near(events[0].delay, 0.3));
    OK(quintet_animator_events(animator, BUFFER(plain), &count));
    CHECK(count == 0);

    OK(quintet_animator_restore(animator, snapshot));
    OK(quintet_animator_set(animator, "go", 1));
    OK(quintet_animator_tick(animator, STEP));
    OK(quintet_animator_events_and_ends(animator, BUFFER(events), &count));
    CHECK(count == 1 && events[0].phase == QUINTET_EVENT_INTERRUPTED && !strcmp(events[0].text, "blade"));
    OK(quintet_animator_active_events(animator, BUFFER(events), &count));
    CHECK(count == 0);
    OK(quintet_release_animator(animator));
}

// Whether a character with this seed picks the clip that moves it sideways.
static bool goes_sideways(quintet_graph graph, uint64_t seed) {
    quintet_animator animator = created(graph);
    quintet_root_motion motion;
    OK(quintet_animator_set_seed(animator, seed));
    OK(quintet_animator_set(animator, "go", 1));
    OK(quintet_animator_tick(animator, 0.3f));
    OK(quintet_animator_tick(animator, STEP));
    OK(quintet_animator_root_motion(animator, &motion));
    OK(quintet_release_animator(animator));
    return motion.translation.x > 0;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    quintet_game game;
    quintet_graph graph;
    OK(quintet_open(argv[1], &game));
    OK(quintet_load_graph(game, "walker.anim.ron", &graph));
    reads_curves(graph);
    hears_a_span_to_its_end(graph);
    for (uint64_t seed = 0; seed < 16; seed++) {
        putchar(goes_sideways(graph, seed) ? 'x' : 'z');
    }
    OK(quintet_release_graph(graph));
    OK(quintet_close(game));
    return 0;
}
