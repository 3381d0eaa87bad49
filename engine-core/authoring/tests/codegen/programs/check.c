/* Reads the sample's exported level through the generated header. It is both C and C++. */

#include <assert.h>

#include "sample.h"

#include "quintet.h"

/* The second time adds the getters. */
#include "sample.h"

#define FIRST_ID "00000000-0000-4000-8000-000000000001"

static char level[1 << 16];

static bool same(const char *text, const char *expected) {
    return text && strcmp(text, expected) == 0;
}

static const char *component(const char *entity, const char *name) {
    for (const char *record = game_json_first(game_json_find(level, "records")); record;
         record = game_json_next(record)) {
        char own[32];
        assert(game_json_copy_text(game_json_find(record, "name"), own, sizeof own));
        if (own[0] == entity[0])
            return game_json_find(game_json_find(record, "components"), name);
    }
    abort();
}

/* Stands in for the library. Entity 1 has a short component, 2 one that needs a larger buffer, and others none. */
quintet_status quintet_get_json(quintet_game source, quintet_entity entity, const char *path, char *out,
                                size_t capacity, size_t *length) {
    assert(source == 7);
    if (entity > 2 || !same(path, "Chest"))
        return QUINTET_NOT_FOUND;
    *length = (size_t)snprintf(out, capacity, "{\"coins\": %*d}", entity == 1 ? 1 : 5000, (int)entity);
    return *length < capacity ? QUINTET_OK : QUINTET_SHORT_BUFFER;
}

static void check_defaults(const game_Chest *chest) {
    assert(chest->weight == 1.5f && chest->coins == -7 && chest->is_open);
    assert(same(chest->label, "Loot") && same(chest->story, ""));
    assert(chest->uv.x == 0.5f && chest->size.z == 3.0f && chest->plane.w == 0.0f && chest->tint.z == 0.25f);
    assert(same(chest->lid, "models/chest.gltf#mesh/Lid") && !chest->sound && !chest->key);
    assert(chest->wood == game_Chest_wood_Pine && game_Chest_wood_Pine == -5 && game_Chest_wood_None == -4);
    assert(chest->trap.kind == game_Chest_trap_Darts && chest->trap.as_Darts.count == 9);
    assert(same(chest->trap.as_Darts.poison, "weak"));
    assert(chest->locks == (game_Chest_locks_Red | game_Chest_locks_Blue));
    assert(chest->hinge.angle == 45.0f && chest->hinge.side == game_Chest_hinge__side_Left);
    assert(chest->limit.has_value && chest->limit.value == 4.0f && !chest->motto.has_value);
    assert(chest->stops.count == 1 && chest->stops.items[0].x == 1.0f);
    assert(chest->grid.count == 2 && chest->grid.items[0].items[1] == 2 && chest->grid.items[1].count == 0);
    assert(chest->items.value.count == 2 && !chest->items.value.items[1].has_value);
    assert(chest->items.value.items[0].value.count == 2 && same(chest->items.value.items[0].value.title, "Coin"));
    assert(chest->guards.count == 0 && chest->moods.count == 0 && !chest->maybe.has_value);
}

static void check_full(const game_Chest *chest) {
    assert(chest->weight == 0.1f && chest->coins == INT64_C(9007199254740993) && !chest->is_open);
    assert(same(chest->label, "a\"\\\n\001\303\251\360\237\230\200") && same(chest->story, "Once"));
    assert(chest->uv.y == 4.0f && chest->size.x == -1e-7f && chest->size.z == 1e20f && chest->plane.w == 4.0f);
    assert(chest->tint.z == 1.0f && chest->glow.w == 0.4f);
    assert(!chest->lid && same(chest->sound, "models/chest.gltf") && same(chest->key, FIRST_ID));
    assert(chest->wood == game_Chest_wood_None);
    assert(chest->trap.kind == game_Chest_trap_Pit && chest->trap.as_Pit._0 == 7.5f && chest->trap.as_Pit._1);
    assert(chest->locks == (UINT64_C(1) << 63 | 2));
    assert(chest->hinge.angle == 90.0f && chest->hinge.side == game_Chest_hinge__side_Right);
    assert(!chest->limit.has_value && chest->motto.has_value && same(chest->motto.value, "Mine"));
    assert(chest->stops.count == 2 && chest->stops.items[1].z == 6.0f);
    assert(chest->grid.items[0].count == 0 && chest->grid.items[1].count == 3 && chest->grid.items[1].items[2] == 9);
    assert(chest->guards.count == 2 && same(chest->guards.items[0], FIRST_ID) && !chest->guards.items[1]);
    assert(!chest->items.value.items[0].has_value && chest->items.value.items[1].value.count == 1);
    assert(same(chest->items.value.items[1].value.title, "Gem"));
    assert(chest->moods.items[0] == INT64_C(5000000000) && chest->moods.items[1] == game_Chest_moods_Calm);
    assert(chest->maybe.has_value && chest->maybe.value.has_value);
}

static void check_chests(void) {
    game_Chest chest;
    check_defaults(&game_default_Chest);
    assert(game_read_Chest(component("Plain", "Chest"), &chest));
    check_defaults(&chest);
    game_free_Chest(&chest);

    assert(game_read_Chest(component("Full", "Chest"), &chest));
    check_full(&chest);
    game_free_Chest(&chest);
    game_free_Chest(&chest);
    check_defaults(&chest);

    assert(game_read_Chest(component("Misfit", "Chest"), &chest) && !chest.is_open);
    chest.is_open = true;
    check_defaults(&chest);
    game_free_Chest(&chest);

    for (quintet_entity entity = 1; entity <= 3; entity++) {
        assert(game_get_Chest(7, entity, &chest) == (entity < 3));
        assert(chest.coins == (entity < 3 ? (int64_t)entity : -7));
        game_free_Chest(&chest);
    }
}

static void check_odd_text(const game_String *odd) {
    const char text[] = "\"*/ ?\?/ \\ \r\n\0001 \342\200\256\302\205 \303\251\360\237\230\200 {x} %s";
    assert(memcmp(odd->text, text, sizeof text) == 0);
    assert(odd->least == INT64_MIN && odd->most == INT64_MAX && odd->tiny == 1e-45f && odd->huge == FLT_MAX);
}

static void check_names(void) {
    game_String odd;
    check_odd_text(&game_default_String);
    assert(game_read_String(component("Plain", "String"), &odd));
    check_odd_text(&odd);
    game_free_String(&odd);

    game_class words;
    assert(game_read_class(component("Full", "class"), &words));
    assert(words.class_ == -1.0f && words.self == -2.0f && words.errno_ == -4.0f && words.near_ == 5.0f);
    assert(words.max_speed == -8.0f && words.maxSpeed == -9.0f && words.MaxSpeed_ == 10.0f);

    game_Door door;
    assert(game_read_Door(component("Full", "Door"), &door));
    assert(door.Door_ == -1.0f && door.mode == game_Door_mode__default && door.bits == game_Door_bits__bits);

    game_Light light;
    game_Marker marker;
    assert(game_read_Light(component("Full", "Light"), &light) && light.lux == 8.0f);
    assert(game_read_Marker(component("Plain", "Marker"), &marker));
    assert(!game_read_Marker(component("Full", "Marker"), &marker));

    assert(same(GAME_People_Hero_PATH, "people/hero.anim.ron") && same(GAME_People_Hero_PARAMETER_speed, "speed"));
    assert(same(GAME_People_Hero_STATE_Jump_start_, "Jump start") &&
           same(GAME_People_Hero_EVENT_Jump_start, "Jump_start"));
    assert(same(GAME_People_Hero_CURVE_Jump_start, "Jump_start"));
}

static float weight_of(const char *json) {
    game_Chest chest;
    assert(game_read_Chest(json, &chest));
    return chest.weight;
}

/* What other programs write when they pass JSON on. */
static void check_other_spellings(void) {
    game_Chest chest;
    assert(weight_of("{\"weight\":2}") == 2.0f && weight_of("\t{ \"w\\u0065ight\" :\r\n-25E-1 } ") == -2.5f);
    assert(weight_of("{\"weight\":0.000000000000000000000000000000000000000000000000000000000000000000000125e+70}") ==
           1.25f);
    assert(weight_of("{\"weight\":1250000000000000000000000000000000000000000000000000000000000000000000000e-72}") ==
           1.25f);
    assert(weight_of("{\"weight\":1e99999999999999999999999}") == 1.5f && weight_of("{\"weight\":1e-9999}") == 0.0f);
    assert(
        game_read_Chest("{\"new\":[{}],\"label\":\"\\ud83d\\uDE00\\ud83d\\/\",\"coins\":9223372036854775808}", &chest));
    assert(same(chest.label, "\360\237\230\200\357\277\275/") && chest.coins == -7);
    game_free_Chest(&chest);
    assert(game_read_Chest("{\"trap\":\"Darts\",\"items\":[3,{}]}", &chest) && chest.trap.as_Darts.count == 3);
    assert(!chest.items.value.items[0].has_value && chest.items.value.items[1].value.count == 1);
    game_free_Chest(&chest);
}

/* Each text is in memory of its own size, so that a sanitizer sees any read past its end. */
static bool read_copy(const char *json, size_t length, size_t damaged, char damage) {
    game_Chest chest;
    char *copy = (char *)calloc(length + 1, 1);
    memcpy(copy, json, length);
    if (damaged < length)
        copy[damaged] = damage;
    bool is_read = game_read_Chest(copy, &chest);
    game_json_find(copy, "absent");
    free(copy);
    if (!is_read)
        check_defaults(&chest);
    game_free_Chest(&chest);
    return is_read;
}

static void check_damage(void) {
    static char deep[100000];
    const char *json = component("Full", "Chest"), *letters = "\"\\{}[]:,-.e0nu \377";
    size_t length = (size_t)(game_json_skip_value(json, 0) - json);
    for (size_t place = 0; place < length; place++) {
        if (json[place] == ' ')
            continue;
        assert(!read_copy(json, place, length, 0));
        for (const char *letter = letters; *letter; letter++) {
            if ((place + (size_t)(letter - letters)) % 4 == 0)
                read_copy(json, length, place, *letter);
        }
    }
    assert(!read_copy("{\"coins\":1,}", 12, 12, 0) && !read_copy("[]", 2, 2, 0));
    memset(deep, '[', sizeof deep);
    memcpy(deep, "{\"a\":", 5);
    assert(!read_copy(deep, sizeof deep, sizeof deep, 0));
}

int main(int count, char **arguments) {
    FILE *file = fopen(arguments[count - 1], "rb");
    assert(file && fread(level, 1, sizeof level - 1, file) > 0);
    check_chests();
    check_names();
    check_other_spellings();
    check_damage();
    return fclose(file);
}
