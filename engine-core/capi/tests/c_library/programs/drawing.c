// Follows the demo's levels as a renderer would, reads every byte that it is lent, and prints what each level holds.

#include "check.h"

#define MAX_INDEX 8192

// By quintet_index.
static quintet_entity entities[MAX_INDEX];
static quintet_mesh meshes[MAX_INDEX];
static quintet_image images[MAX_INDEX];
static size_t triangles[MAX_INDEX];
static size_t brush_triangles[MAX_INDEX];

// Keeps the compiler from dropping the reads.
static volatile float sink;

static size_t index_of(uint64_t handle) {
    CHECK(quintet_index(handle) < MAX_INDEX);
    return quintet_index(handle);
}

// Returns whether it is new. Its place must be free, or its own.
static bool keep(uint64_t *kept, uint64_t handle) {
    uint64_t *place = &kept[index_of(handle)];
    bool is_new = *place == QUINTET_NONE;
    CHECK(is_new || *place == handle);
    *place = handle;
    return is_new;
}

static void upload_image(quintet_game game, quintet_image image) {
    quintet_image_info info;
    if (keep(images, image)) {
        OK(quintet_describe_image(game, image, &info));
        size_t last = (size_t)info.width * info.height * 4 - 1;
        sink = info.bytes ? info.bytes[last] : info.floats[last];
    }
}

static void upload_material(quintet_game game, quintet_material material) {
    quintet_material_info info;
    OK(quintet_describe_material(game, material, &info));
    for (uint32_t kind = 0; kind <= QUINTET_MAP_DETAIL_NORMAL; kind++) {
        quintet_map map;
        OK(quintet_material_map(game, material, kind, &map));
        CHECK((map.image != QUINTET_NONE) == (info.maps >> kind & 1));
        if (map.image) {
            CHECK(kind != QUINTET_MAP_NORMAL || !map.is_srgb);
            upload_image(game, map.image);
        }
    }
}

static void check_skin(quintet_game game, const quintet_part *part, size_t vertex_count) {
    quintet_influence *influences = malloc(vertex_count * sizeof *influences);
    size_t count;
    OK(quintet_mesh_influences(game, part->mesh, 0, influences, vertex_count, &count));
    CHECK(count == vertex_count);
    for (size_t vertex = 0; vertex < count; vertex++) {
        CHECK(influences[vertex].weights[0] > 0 && influences[vertex].joints[0] < part->joint_count);
        CHECK(near(part->joints[influences[vertex].joints[0]].m[15], 1));
    }
    free(influences);
}

// Returns its triangles.
static size_t upload_part(quintet_game game, const quintet_part *part) {
    quintet_mesh_info mesh;
    OK(quintet_describe_mesh(game, part->mesh, &mesh));
    if (keep(meshes, part->mesh)) {
        for (size_t i = 0; i < mesh.index_count; i++) {
            uint32_t vertex = mesh.indices[i];
            CHECK(vertex < mesh.vertex_count);
            sink = mesh.positions[vertex].z + (mesh.normals ? mesh.normals[vertex].z : 0) +
                   (mesh.uvs[0] ? mesh.uvs[0][vertex].y : 0) + (mesh.tangents ? mesh.tangents[vertex].w : 0);
        }
        if (mesh.influence_sets > 0) {
            check_skin(game, part, mesh.vertex_count);
        }
    }
    upload_material(game, part->material);
    return mesh.index_count / 3;
}

static void read_entity(quintet_game game, quintet_entity entity) {
    quintet_part parts[64];
    size_t count;
    size_t index = index_of(entity);
    OK(quintet_parts(game, entity, BUFFER(parts), &count));
    triangles[index] = brush_triangles[index] = 0;
    for (size_t i = 0; i < count; i++) {
        size_t own = upload_part(game, &parts[i]);
        triangles[index] += own;
        brush_triangles[index] += parts[i].is_brushwork ? own : 0;
    }
}

static void forget(uint64_t *kept, uint64_t handle) {
    CHECK(kept[index_of(handle)] == handle);
    kept[index_of(handle)] = QUINTET_NONE;
}

static void follow(quintet_game game) {
    quintet_change change;
    size_t count;
    while (quintet_take_changes(game, &change, 1, &count) == QUINTET_OK && count > 0) {
        if (change.kind == QUINTET_ENTITY_ADDED || change.kind == QUINTET_ENTITY_CHANGED) {
            CHECK(keep(entities, change.handle) == (change.kind == QUINTET_ENTITY_ADDED));
            if (change.has_new_parts) {
                read_entity(game, change.handle);
            }
        } else if (change.kind == QUINTET_ENTITY_REMOVED) {
            forget(entities, change.handle);
            triangles[index_of(change.handle)] = brush_triangles[index_of(change.handle)] = 0;
        } else if (change.kind == QUINTET_MESH_FREED) {
            forget(meshes, change.handle);
        } else if (change.kind == QUINTET_IMAGE_FREED) {
            forget(images, change.handle);
        }
    }
}

static size_t sum(const size_t *numbers) {
    size_t total = 0;
    for (size_t i = 0; i < MAX_INDEX; i++) {
        total += numbers[i];
    }
    return total;
}

static void check_brushes(quintet_game game) {
    quintet_part parts[256];
    size_t count;
    size_t merged = 0;
    OK(quintet_brush_parts(game, BUFFER(parts), &count));
    for (size_t i = 0; i < count; i++) {
        merged += upload_part(game, &parts[i]);
    }
    CHECK(merged == sum(brush_triangles));
}

// All that the renderer still holds must be there, so it has been told of all that went.
static void check_nothing_is_stale(quintet_game game) {
    for (size_t i = 0; i < MAX_INDEX; i++) {
        quintet_mesh_info mesh;
        quintet_image_info image;
        CHECK(!meshes[i] || quintet_describe_mesh(game, meshes[i], &mesh) == QUINTET_OK);
        CHECK(!images[i] || quintet_describe_image(game, images[i], &image) == QUINTET_OK);
    }
}

static void show(quintet_game game, const char *level) {
    size_t entity_count, light_count, emitter_count, problem_count;
    quintet_game_info info;
    quintet_environment environment;
    OK(quintet_load_level(game, level));
    for (int frame = 0; frame < 3; frame++) {
        OK(quintet_tick(game, STEP));
        follow(game);
    }
    check_brushes(game);
    check_nothing_is_stale(game);
    OK(quintet_describe_game(game, &info));
    OK(quintet_entities(game, NULL, 0, &entity_count));
    OK(quintet_lights(game, NULL, 0, &light_count));
    OK(quintet_emitters(game, NULL, 0, &emitter_count));
    OK(quintet_problems(game, NULL, 0, &problem_count));
    OK(quintet_get_environment(game, &environment));
    CHECK(problem_count == 0);
    printf("%s: %zu entities, %zu triangles, %zu lights, %zu emitters, sky %.3f\n", info.level, entity_count,
           sum(triangles), light_count, emitter_count, environment.intensity);
}

static void check_what_was_loaded_by_name(quintet_game game) {
    quintet_image image, again;
    quintet_material material;
    quintet_material_info info;
    OK(quintet_load_material(game, "materials/brick.material.ron", &material));
    OK(quintet_describe_material(game, material, &info));
    CHECK(info.maps & 1 << QUINTET_MAP_COLOR);
    OK(quintet_load_image(game, "fonts/painted.png", &image));
    OK(quintet_load_image(game, "fonts/painted.png", &again));
    CHECK(image == again && count_changes(game, QUINTET_IMAGE_FREED, image) == 0);
    OK(quintet_unload(game, "fonts/painted.png"));
    CHECK(count_changes(game, QUINTET_IMAGE_FREED, image) == 1);
}

int main(int argc, char **argv) {
    quintet_game game;
    quintet_part part;
    quintet_mesh_info mesh;
    size_t count;
    CHECK(argc == 2);
    OK(quintet_check_version(QUINTET_ABI, QUINTET_REVISION));
    OK(quintet_open(argv[1], &game));
    show(game, COURTYARD);
    OK(quintet_parts(game, named(game, "Floor 17"), &part, 1, &count));
    show(game, CRYPT);
    FAILS(quintet_describe_mesh(game, part.mesh, &mesh), QUINTET_BAD_HANDLE, "gone");
    check_what_was_loaded_by_name(game);
    OK(quintet_close(game));
    return 0;
}
