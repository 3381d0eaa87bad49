// Reads a game through its own functions, and then from the disk, and takes in an edit each way. The second folder is
// the first with its cube moved and its texture painted green.
//
// reader project|built BEFORE AFTER

#define _POSIX_C_SOURCE 200809L

#include <dirent.h>
#include <time.h>

#include "check.h"

#define LEVEL "room.level.ron"

struct archive {
    const char *folder;
    quintet_game game;
    int calls_under_way;
    int refusals;
};

static void path_in(const struct archive *archive, const char *path, char *whole, size_t capacity) {
    CHECK(path[0] != '/' && !strstr(path, ".."));
    snprintf(whole, capacity, "%s/%s", archive->folder, path);
}

static int64_t read_file(void *user, const char *path, void *buffer, size_t capacity) {
    struct archive *archive = user;
    char whole[4096];
    int64_t size = -1;
    CHECK(++archive->calls_under_way == 1);
    // The game is in use by the call that led here.
    archive->refusals += archive->game && quintet_close(archive->game) == QUINTET_BUSY;
    path_in(archive, path, whole, sizeof whole);
    FILE *file = fopen(whole, "rb");
    if (file) {
        fseek(file, 0, SEEK_END);
        size = ftell(file);
        rewind(file);
        CHECK(!buffer || (size_t)size > capacity || fread(buffer, 1, (size_t)size, file) == (size_t)size);
        fclose(file);
    }
    archive->calls_under_way--;
    return size;
}

static int64_t list_folder(void *user, const char *path, void *buffer, size_t capacity) {
    char whole[4096];
    size_t size = 0;
    path_in(user, path, whole, sizeof whole);
    DIR *folder = opendir(whole);
    if (!folder) {
        return -1;
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        size_t length = strlen(entry->d_name);
        if (size + length + 1 <= capacity) {
            memcpy((char *)buffer + size, entry->d_name, length);
            ((char *)buffer)[size + length] = '\n';
        }
        size += length + 1;
    }
    closedir(folder);
    return (int64_t)size;
}

static quintet_image texture_of(quintet_game game, quintet_entity entity) {
    quintet_part part;
    quintet_map map;
    size_t count;
    OK(quintet_parts(game, entity, &part, 1, &count));
    OK(quintet_material_map(game, part.material, QUINTET_MAP_COLOR, &map));
    return map.image;
}

static bool is_green(quintet_game game, quintet_entity entity) {
    quintet_image_info image;
    OK(quintet_describe_image(game, texture_of(game, entity), &image));
    return image.bytes[1] == 255;
}

static void through_reader(bool is_built, const char *before, const char *after) {
    struct archive archive = {before, QUINTET_NONE, 0, 0};
    quintet_reader reader = {0};
    quintet_game game;
    bool has_changed;
    FAILS(quintet_open_reader(&reader, &game), QUINTET_BAD_ARGUMENT, "`reader.read` is NULL");
    reader.read = read_file;
    reader.user = &archive;
    if (!is_built) {
        FAILS(quintet_open_reader(&reader, &game), QUINTET_BAD_ARGUMENT, "needs `reader.list`");
        reader.list = list_folder;
    }
    OK(quintet_open_reader(&reader, &game));
    archive.game = game;
    OK(quintet_load_level(game, LEVEL));
    FAILS(quintet_load_level(game, "../" LEVEL), QUINTET_BAD_FILE, "no such level");
    FAILS(quintet_watch(game), QUINTET_BAD_ARGUMENT, "quintet_reload");
    quintet_entity cube = named(game, "Cube");
    quintet_image old = texture_of(game, cube);
    OK(quintet_reload(game, &has_changed));
    CHECK(archive.refusals > 0 && !has_changed && !is_green(game, cube));
    CHECK(count_changes(game, QUINTET_IMAGE_FREED, old) == 0);

    archive.folder = after;
    OK(quintet_reload(game, &has_changed));
    CHECK(has_changed && position_of(game, cube).x == 5 && is_green(game, cube));
    CHECK(count_changes(game, QUINTET_IMAGE_FREED, old) == 1);
    OK(quintet_close(game));
}

static void from_disk(const char *before, const char *after) {
    const struct timespec pause = {0, 10 * 1000 * 1000};
    char command[8192];
    quintet_game game = open_level(before, LEVEL);
    quintet_entity cube = named(game, "Cube");
    OK(quintet_watch(game));
    snprintf(command, sizeof command, "cp -R '%s/.' '%s'", after, before);
    CHECK(system(command) == 0);
    // The limit is only there so that a failure ends.
    for (int tries = 0; position_of(game, cube).x != 5 || !is_green(game, cube); tries++) {
        CHECK(tries < 6000);
        nanosleep(&pause, NULL);
        OK(quintet_tick(game, STEP));
    }
    OK(quintet_close(game));
}

int main(int argc, char **argv) {
    CHECK(argc == 4);
    through_reader(strcmp(argv[1], "built") == 0, argv[2], argv[3]);
    from_disk(argv[2], argv[3]);
    return 0;
}
