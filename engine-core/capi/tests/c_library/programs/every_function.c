// Has one good object of each kind. interface.rs adds a call for each bad value of each parameter in the header.

#include "check.h"

#define REFUSED(call) CHECK(is_refusal(call))
#define SURVIVED(call) CHECK((call) != QUINTET_INTERNAL_ERROR)

static bool is_refusal(quintet_status status) {
    return status == QUINTET_BAD_HANDLE || status == QUINTET_BAD_ARGUMENT;
}

// Room for any one struct.
static uint64_t *zeros(void) {
    static uint64_t room[128];
    return memset(room, 0, sizeof room);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    const quintet_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    quintet_game closed_game = open_level(argv[1], "prefabs/torch.level.ron");
    quintet_entity old_entity = named(closed_game, "Flame");
    OK(quintet_close(closed_game));

    quintet_game game = open_level(argv[1], CRYPT);
    quintet_entity hero = named(game, "Guard");
    quintet_part parts[16];
    quintet_image image;
    quintet_graph graph;
    quintet_animator animator;
    quintet_emitter emitter;
    quintet_font font;
    quintet_navigator navigator;
    size_t count;
    OK(quintet_load_image(game, "textures/seal.png", &image));
    OK(quintet_load_graph(game, HERO_GRAPH, &graph));
    OK(quintet_create_animator(graph, &animator));
    OK(quintet_create_emitter(game, "{}", &emitter));
    OK(quintet_load_font(game, "fonts/painted.font.ron", &font));
    OK(quintet_create_navigator(game, NULL, &navigator));
    OK(quintet_parts(game, hero, BUFFER(parts), &count));

    // The calls go here.

    OK(quintet_tick(game, STEP));
    OK(quintet_set_world_matrix(game, hero, &identity));
    OK(quintet_close(game));
    return 0;
}
