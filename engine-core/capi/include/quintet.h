/*
 * quintet.h: play Quintet's levels, animation graphs, particles and fonts in your own engine.
 *
 * It is C99, and C++ can include it. Link libquintet. That opens no window and draws nothing.
 * This file is generated from engine-core/capi/src. Do not edit it.
 *
 *     quintet_game game;
 *     if (quintet_open("assets", &game) || quintet_load_level(game, "levels/courtyard.level.ron")) {
 *         fprintf(stderr, "%s\n", quintet_last_error());
 *         return 1;
 *     }
 *     while (is_running) {
 *         quintet_tick(game, 1.0f / 60.0f);
 *         quintet_change change;
 *         size_t count;
 *         while (quintet_take_changes(game, &change, 1, &count) == QUINTET_OK && count > 0) {
 *             follow(game, &change);
 *         }
 *         draw();
 *     }
 *     quintet_close(game);
 *
 * HANDLES are numbers, which you can copy, compare and hash. A stale or wrong one is an error, never a crash.
 *
 * OWNERSHIP. You never free a pointer from the library, and it keeps none of yours but a reader's.
 *   - What you open, create, or load as a graph, font or emitter is yours to close or release.
 *   - Entities, meshes, materials and images belong to their game.
 *   - An array that is "lent" is the library's own. It lasts until the next call that says "Changes the game", or until
 *     the game, or the font or emitter that the image came with, is gone. Upload or copy it before then.
 *   - Names and paths that come as `const char *` last for ever, unless their function says otherwise.
 *
 * LISTS go into your own buffers, as `out`, `capacity` and `count`. The count is that of the whole list, even if it
 * does not fit, which is QUINTET_SHORT_BUFFER. With NULL and 0 you ask only for the count.
 *
 * TEXT is UTF-8 and ends in a NUL. It goes into your buffers as lists do. Its `length` leaves out the NUL, and may be
 * NULL.
 *
 * THREADS. Any thread may use an object, but only one at a time: a call on one that is in use returns QUINTET_BUSY at
 * once. Different objects can be used at the same time, so animators that you created can tick on as many threads as
 * you like. Loading and building use a pool with a worker thread for each core.
 *
 * LATER VERSIONS add functions, add values to enums, and put new fields in the place of `reserved`. No struct changes
 * its size. Set a struct that you pass in to zero before you fill it.
 */

#ifndef QUINTET_H
#define QUINTET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// =====================================================================================================================
// ERRORS
//
// A function that can fail returns a quintet_status, and leaves a message for quintet_last_error. It then sets its
// outputs to zero. An empty answer, such as a ray that meets nothing, is not a failure.
// =====================================================================================================================

// How a call ended.
typedef enum {
    QUINTET_OK = 0,
    // A handle is QUINTET_NONE, of another kind or of another game, or what it stood for is gone.
    QUINTET_BAD_HANDLE = 1,
    // A pointer is NULL, a text is not UTF-8, a number is not finite or out of range, or the call does not suit its
    // entity.
    QUINTET_BAD_ARGUMENT = 2,
    // There is no asset, component, field or parameter of that name.
    QUINTET_NOT_FOUND = 3,
    // A file cannot be read or used. The message names it.
    QUINTET_BAD_FILE = 4,
    // The buffer holds only the start of the answer. The count says how much there is.
    QUINTET_SHORT_BUFFER = 5,
    // Another call is using the object. This one has done nothing.
    QUINTET_BUSY = 6,
    // The library cannot serve a program that was compiled with this header.
    QUINTET_WRONG_VERSION = 7,
    // Too many objects of one kind exist.
    QUINTET_OVER_LIMIT = 8,
    // A bug in the library. Release the object that the call was made on, and please report the message.
    QUINTET_INTERNAL_ERROR = 9,
} quintet_status;

// =====================================================================================================================
// HANDLES AND VERSIONS
// =====================================================================================================================

// Goes up with a change that breaks compiled programs. It is the number in libquintet.so.0.
#define QUINTET_ABI 0

// Goes up when functions, values or fields are added.
#define QUINTET_REVISION 1

// The handle that stands for nothing.
#define QUINTET_NONE 0

// A project or a built folder, and the level of it that is playing.
typedef uint64_t quintet_game;

// An entity of one loading of one level.
typedef uint64_t quintet_entity;

// Vertices and indices. They never change, so the handle can key a GPU buffer.
typedef uint64_t quintet_mesh;

// Factors and maps. They never change.
typedef uint64_t quintet_material;

// Pixels. They never change, so the handle can key a GPU texture.
typedef uint64_t quintet_image;

// An animation graph, compiled for one skeleton.
typedef uint64_t quintet_graph;

// One character that plays a graph.
typedef uint64_t quintet_animator;

// A source of particles.
typedef uint64_t quintet_emitter;

// A font that is ready to lay text out.
typedef uint64_t quintet_font;

// A navigation mesh as it was at one time, with the memory for searching it.
typedef uint64_t quintet_navigator;

// Call it first, as quintet_check_version(QUINTET_ABI, QUINTET_REVISION). It fails if the library is of another ABI, or
// is older than your header.
//
// Threads: any.
quintet_status quintet_check_version(uint32_t abi, uint32_t revision);

// The release that the library is from, such as "0.1.0". The text lasts for ever.
//
// Threads: any.
const char *quintet_version(void);

// Why the last call that failed on this thread did so, or "". The text lasts until another fails on this thread.
//
// Threads: any.
const char *quintet_last_error(void);

// =====================================================================================================================
// VECTORS AND MATRICES
//
// Lengths are in metres and times in seconds. Y is up, the axes are right-handed, and cameras and lights look along
// -Z. Colours are linear.
// =====================================================================================================================

// A point on a plane, or texture coordinates.
typedef struct {
    float x;
    float y;
} quintet_vec2;

// A point, a direction, or red, green and blue.
typedef struct {
    float x;
    float y;
    float z;
} quintet_vec3;

// A colour with alpha, a tangent, or a quaternion.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} quintet_vec4;

// Column by column, as in OpenGL and glTF: the translation is m[12], m[13] and m[14].
typedef struct {
    float m[16];
} quintet_mat4;

// A box along the axes. In an empty one, min is greater than max.
typedef struct {
    quintet_vec3 min;
    quintet_vec3 max;
} quintet_bounds;

// =====================================================================================================================
// GAMES AND LEVELS
//
// A game is your own copy of a project: nothing is ever written back. Assets are named by their paths in the project,
// such as "levels/courtyard.level.ron", also when the game was opened on a built folder.
// =====================================================================================================================

// Gives the bytes at a path. It returns how many there are, or -1 if there is no such thing. If they fit in `capacity`
// it also copies them to `buffer`, which is NULL when only the size is wanted.
//
// `path` is from the root, with forward slashes, and never leads out of it. The root itself is "".
typedef int64_t (*quintet_read_function)(void *user, const char *path, void *buffer, size_t capacity);

// Your own source of files, such as an archive.
//
// Its functions are called on the library's worker threads and on yours, but only while you are inside a call on this
// game. They must not call the library, throw or longjmp.
typedef struct {
    // Gives a file's contents. A built folder needs nothing else.
    quintet_read_function read;
    // Gives the names of the files and folders directly in a folder, one a line, or -1 for what is not a folder. A
    // project needs it. It may be NULL for a built folder.
    quintet_read_function list;
    // Passed to both. It must stay valid until the game is closed.
    void *user;
    // Set it if several calls may run at once, which loads faster. Otherwise they come one at a time.
    bool is_thread_safe;
    uint64_t reserved[4];
} quintet_reader;

// The size and pace of the player, from the project's settings.
typedef struct {
    float height;
    float radius;
    float step_height;
    // In degrees.
    float max_slope;
    float speed;
    float run_speed;
    float jump_height;
    float gravity;
    // In degrees, from the bottom of the picture to the top.
    float field_of_view;
    bool is_third_person;
} quintet_walker;

// How a game stands.
typedef struct {
    // The path of the level that is playing, or "".
    const char *level;
    // The name that the project gives the entity that is played, or "".
    const char *player;
    // The seconds ticked since the level was loaded.
    double time;
    quintet_walker walker;
    uint64_t reserved[8];
} quintet_game_info;

// A fault that did not stop the game, such as a missing model or an error in a script.
typedef struct {
    // Otherwise it is a warning.
    bool is_error;
    // Counted from 1, or 0 if it is not known.
    uint32_t line;
    const char *path;
    const char *message;
    // The entity that it is about, or QUINTET_NONE.
    quintet_entity entity;
    uint64_t reserved[2];
} quintet_problem;

// Opens a built folder, or the project that `path` lies in. There is no level yet. The game is yours to close.
//
// Threads: any.
quintet_status quintet_open(const char *path, quintet_game *out);

// As quintet_open, but every file comes from `reader`, and none from the disk. Its root holds manifest.json or
// project.ron. The struct is copied.
//
// Threads: any.
quintet_status quintet_open_reader(const quintet_reader *reader, quintet_game *out);

// Frees a game with its entities, meshes, materials and images. What you have loaded or created from it, such as a
// graph or a font, stays yours.
//
// Threads: any, one at a time for each game.
quintet_status quintet_close(quintet_game game);

// Switches to a level, and returns when its assets have loaded. What only the last level used is freed. On a failure
// the last level stays. A missing asset is no failure: it shows as a magenta cube, and is a problem.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_load_level(quintet_game game, const char *path);

// Takes in files that have been saved, then advances animators, particles and physics. Root motion is reported, not
// applied. It also ends the step of input.
//
// Animators, particles, attachments and walking characters allocate nothing once they have settled. These do: a reload,
// a trace, and the first tick after an edit; 64 or more animators, which go to worker threads; a character's first
// visit to a mesh; dynamic bodies; a collider that moves; entering or leaving a trigger; and moving brushes, blockout
// or decals, or a mesh under a decal.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_tick(quintet_game game, float seconds);

// Gives the level, the time and the project's settings.
//
// Threads: any, one at a time for each game.
quintet_status quintet_describe_game(quintet_game game, quintet_game_info *out);

// Lists the faults that are in force, errors first. Their texts last until this is next called on the game, or that is
// closed.
//
// Threads: any, one at a time for each game.
quintet_status quintet_problems(quintet_game game, quintet_problem *out, size_t capacity, size_t *count);

// From now on, each tick takes in what has been saved or built again on the disk. An edit of the level changes only the
// fields that were edited, so the game carries on from where it is. With your own reader, use quintet_reload.
//
// Threads: any, one at a time for each game.
quintet_status quintet_watch(quintet_game game);

// Has a game that watches look for changes soon, without waiting for the system to report any. Call it when your
// window gains focus.
//
// Threads: any, one at a time for each game.
quintet_status quintet_rescan(quintet_game game);

// Takes in at once what has been saved or built again, through whichever reader the game has, and tells whether anything
// had. For a built folder it reads the manifest, and then what differs. For a project it compares the files in use:
// by size and time on the disk, and by their bytes with your own reader. A broken file keeps its last good version.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_reload(quintet_game game,
                              bool *out);

// =====================================================================================================================
// ASSETS
// =====================================================================================================================

// One asset of a project.
typedef struct {
    const char *path;
    // "level", "model", "material", "texture", "graph", "font", "typeface", "components" or "script".
    const char *kind;
    uint64_t reserved[2];
} quintet_asset;

// Lists the assets, in the order of their paths.
//
// Threads: any, one at a time for each game.
quintet_status quintet_assets(quintet_game game, quintet_asset *out, size_t capacity, size_t *count);

// Loads a texture that no entity need use. The game keeps it until quintet_unload. After a reload the image is freed,
// and this gives the new one.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_load_image(quintet_game game, const char *path, quintet_image *out);

// As quintet_load_image, for a material file.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_load_material(quintet_game game, const char *path, quintet_material *out);

// Lets go of an image or a material that you loaded. It is freed unless the level uses it.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_unload(quintet_game game, const char *path);

// =====================================================================================================================
// ENTITIES
//
// An entity's handle lasts until it is destroyed or its level is left. Lists are in the outliner's order, each parent
// before its children.
// =====================================================================================================================

// Where an entity is, relative to its parent.
typedef struct {
    quintet_vec3 position;
    // Degrees about X, Y and Z. Z is applied first, then X, then Y.
    quintet_vec3 rotation;
    quintet_vec3 scale;
} quintet_transform;

// Lists every entity.
//
// Threads: any, one at a time for each game.
quintet_status quintet_entities(quintet_game game, quintet_entity *out, size_t capacity, size_t *count);

// Lists the entities that have a component, such as "Camera" or one that the project declares.
//
// Threads: any, one at a time for each game.
quintet_status quintet_entities_with(quintet_game game,
                                     const char *component,
                                     quintet_entity *out,
                                     size_t capacity,
                                     size_t *count);

// Gives the first entity of a name, or QUINTET_NONE.
//
// Threads: any, one at a time for each game.
quintet_status quintet_find(quintet_game game, const char *name, quintet_entity *out);

// Gives the entity with an id, as a component's JSON refers to it, or QUINTET_NONE.
//
// Threads: any, one at a time for each game.
quintet_status quintet_find_by_id(quintet_game game, const char *id, quintet_entity *out);

// Tells whether a handle stands for an entity of this game now. No value of `entity` makes it fail.
//
// Threads: any, one at a time for each game.
quintet_status quintet_is_alive(quintet_game game, quintet_entity entity, bool *out);

// A small number for a handle of any kind, to index arrays of your own. No two living entities of a game share one, nor
// do two of its meshes, materials or images. It is used again once its holder is gone.
//
// Threads: any.
uint32_t quintet_index(uint64_t handle);

// Gives its name, which may be empty or shared.
//
// Threads: any, one at a time for each game.
quintet_status quintet_name(quintet_game game, quintet_entity entity, char *out, size_t capacity, size_t *length);

// Gives its id in the level's file, which has 36 characters. Unlike a handle, it can go into a saved game.
//
// Threads: any, one at a time for each game.
quintet_status quintet_id(quintet_game game, quintet_entity entity, char *out, size_t capacity, size_t *length);

// Gives its parent, or QUINTET_NONE at the top of the level.
//
// Threads: any, one at a time for each game.
quintet_status quintet_parent(quintet_game game, quintet_entity entity, quintet_entity *out);

// Lists the entities directly below it.
//
// Threads: any, one at a time for each game.
quintet_status quintet_children(quintet_game game,
                                quintet_entity entity,
                                quintet_entity *out,
                                size_t capacity,
                                size_t *count);

// Gives it another parent, or none with QUINTET_NONE. It stays where it is in the world.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_set_parent(quintet_game game, quintet_entity entity, quintet_entity parent);

// Makes an entity at the top of the level, with nothing but a transform. That may be NULL, for the origin. The game
// owns the entity.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_spawn(quintet_game game,
                             const char *name,
                             const quintet_transform *transform,
                             quintet_entity *out);

// As quintet_spawn, with the entities of the level at `path` below it. That file stays loaded until the level is left.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_spawn_prefab(quintet_game game,
                                    const char *path,
                                    const quintet_transform *transform,
                                    quintet_entity *out);

// Removes an entity, with all that is below it.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_destroy(quintet_game game, quintet_entity entity);

// Gives its transform, relative to its parent.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_transform(quintet_game game, quintet_entity entity, quintet_transform *out);

// Sets its transform, relative to its parent.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_set_transform(quintet_game game, quintet_entity entity, const quintet_transform *transform);

// Gives where its origin is in the world.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_position(quintet_game game, quintet_entity entity, quintet_vec3 *out);

// Moves it to a point in the world. A character or a dynamic body is teleported.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_set_position(quintet_game game, quintet_entity entity, quintet_vec3 position);

// Gives the matrix from its own space to the world.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_world_matrix(quintet_game game, quintet_entity entity, quintet_mat4 *out);

// Places it in the world, as nearly as a transform can: that holds no shear.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_set_world_matrix(quintet_game game, quintet_entity entity, const quintet_mat4 *world_from_local);

// =====================================================================================================================
// COMPONENTS
//
// A path names a component, built in or declared, or something in one: "Door", "Door.swing", "Light.kind.range",
// "Patrol.stops.0". It passes through a choice to the fields of the present one, and through an optional value to its
// content. Fields that the level leaves out have their defaults.
//
// JSON is as in the JSON export: an asset is its path, an entity its id, and a choice its name or {"Name": {fields}}.
// The readers that `quintet codegen` writes take it. Setting anything in a component that the entity lacks adds it.
// =====================================================================================================================

// Lists the names of its components.
//
// Threads: any, one at a time for each game.
quintet_status quintet_components(quintet_game game,
                                  quintet_entity entity,
                                  const char **out,
                                  size_t capacity,
                                  size_t *count);

// Tells whether it has a component.
//
// Threads: any, one at a time for each game.
quintet_status quintet_has(quintet_game game, quintet_entity entity, const char *component, bool *out);

// Gives the nearest entity at or above it that has a component, or QUINTET_NONE. A trigger of several brushes has its
// components on their parent.
//
// Threads: any, one at a time for each game.
quintet_status quintet_find_above(quintet_game game, quintet_entity entity, const char *component, quintet_entity *out);

// Takes a component away. It is no failure if the entity lacks it.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_remove(quintet_game game, quintet_entity entity, const char *component);

// Gives a component, or anything in one, as JSON.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_json(quintet_game game,
                                quintet_entity entity,
                                const char *path,
                                char *out,
                                size_t capacity,
                                size_t *length);

// Sets a component, or anything in one, from JSON. The fields that an object leaves out keep their values, so "{}" adds
// a component with its defaults. On a failure nothing is changed.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_set_json(quintet_game game, quintet_entity entity, const char *path, const char *json);

// Gives a number of any kind; the number of a choice; or the bits of a set of flags.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_number(quintet_game game, quintet_entity entity, const char *path, double *out);

// Sets a number. A field of integers takes only whole ones.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_set_number(quintet_game game, quintet_entity entity, const char *path, double value);

// Gives a switch.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_bool(quintet_game game, quintet_entity entity, const char *path, bool *out);

// Sets a switch.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_set_bool(quintet_game game, quintet_entity entity, const char *path, bool value);

// Lists the two to four numbers of a vector or a colour.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_vector(quintet_game game,
                                  quintet_entity entity,
                                  const char *path,
                                  float *out,
                                  size_t capacity,
                                  size_t *count);

// Sets a vector or a colour, from as many numbers as it has.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_set_vector(quintet_game game,
                                  quintet_entity entity,
                                  const char *path,
                                  const float *values,
                                  size_t count);

// Gives a text; the name of a choice; or the path of an asset, which is empty for none.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_text(quintet_game game,
                                quintet_entity entity,
                                const char *path,
                                char *out,
                                size_t capacity,
                                size_t *length);

// Sets a text, a choice by its name, or an asset by its path. NULL clears an asset or an optional value.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_set_text(quintet_game game, quintet_entity entity, const char *path, const char *value);

// Gives the entity that a field refers to, or QUINTET_NONE. References within a prefab lead to the same instance.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_entity(quintet_game game, quintet_entity entity, const char *path, quintet_entity *out);

// Has a field refer to an entity, or to none with QUINTET_NONE.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_set_entity(quintet_game game, quintet_entity entity, const char *path, quintet_entity value);

// Gives how many items a list has. An optional value has 1 or 0.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_length(quintet_game game, quintet_entity entity, const char *path, size_t *out);

// =====================================================================================================================
// SCRIPTS AND INPUT
//
// To play a level as the player does, take fixed steps: tell of the keys, run the scripts, and tick.
//
// A key is named by its place on the keyboard: "W", "1", "Space", "ShiftLeft", "ArrowUp", "MouseLeft", "GamepadSouth".
// Letter case does not count. The project's settings bind them to actions and axes.
// =====================================================================================================================

// An action, an axis or a key, in this step.
typedef struct {
    // A tap that began and ended within the step counts.
    bool is_held;
    bool was_pressed;
    bool was_released;
    // As an axis.
    float value;
} quintet_action;

// Calls `update` in the level's scripts, after `start` in those that are new. A script that fails is stopped, and is a
// problem. A script may switch levels. It allocates.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_run_scripts(quintet_game game, float seconds);

// Tells of a key or a button that has gone down or come up. Repeats are ignored.
//
// Threads: any, one at a time for each game.
quintet_status quintet_set_key(quintet_game game, const char *key, bool is_down);

// Adds to how far "MouseX", "MouseY" or "Wheel" has gone in this step.
//
// Threads: any, one at a time for each game.
quintet_status quintet_add_motion(quintet_game game, const char *motion, float amount);

// Tells where a stick or a trigger is, from -1 to 1, such as "GamepadLeftX". It stays there until the next call.
//
// Threads: any, one at a time for each game.
quintet_status quintet_set_analog(quintet_game game, const char *name, float value);

// Lets go of every key and stick. Call it when your window loses the keyboard.
//
// Threads: any, one at a time for each game.
quintet_status quintet_release_keys(quintet_game game);

// Reads an action or an axis of the project. A name that is neither is taken as a key's.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_action(quintet_game game, const char *name, quintet_action *out);

// =====================================================================================================================
// FOLLOWING A LEVEL WITH YOUR OWN RENDERER
//
// Each frame, after the tick, take the changes. Keep a list of parts for each entity, and read it again when the entity
// is listed. Upload a mesh or an image when you first meet its handle, and delete it when you hear that it is freed.
// A file that is reloaded comes as new handles.
// =====================================================================================================================

// What has happened. Pass over kinds that you do not know.
typedef enum {
    QUINTET_ENTITY_ADDED = 1,
    // Its place, its pose, its parts or any of its components may differ.
    QUINTET_ENTITY_CHANGED = 2,
    // The handle is stale already. It comes before any entity that takes over its quintet_index.
    QUINTET_ENTITY_REMOVED = 3,
    // Call quintet_brush_parts again.
    QUINTET_BRUSHES_CHANGED = 4,
    // Call quintet_get_environment again.
    QUINTET_ENVIRONMENT_CHANGED = 5,
    // The handle is stale already. Its quintet_index is not used again before you have taken this.
    QUINTET_MESH_FREED = 6,
    QUINTET_MATERIAL_FREED = 7,
    QUINTET_IMAGE_FREED = 8,
} quintet_change_kind;

// One thing for a renderer to catch up with.
typedef struct {
    quintet_change_kind kind;
    // The entity's place in the world differs. It is set for a new one too.
    bool has_moved;
    // The entity's parts have other meshes or materials. It is set for a new one too.
    bool has_new_parts;
    // The entity, mesh, material or image.
    uint64_t handle;
} quintet_change;

// Takes up to `capacity` of the changes since they were last taken. The rest wait, so call it until the count is 0. An
// entity is listed once, however often it has changed.
//
// Threads: any, one at a time for each game.
quintet_status quintet_take_changes(quintet_game game, quintet_change *out, size_t capacity, size_t *count);

// =====================================================================================================================
// PARTS
//
// A part is one draw call: a mesh, a material and a matrix. Models, blockout, text, decals and brushes all come as
// parts.
// =====================================================================================================================

// Which way a part is turned.
typedef enum {
    // It turns with its entity.
    QUINTET_FACING_FIXED = 0,
    // Keep the place and the scale of its matrix, and turn its +Z to the camera.
    QUINTET_FACING_CAMERA = 1,
    // Draw it over everything, with its origin at `anchor`. The screen counts as 10 m high.
    QUINTET_FACING_SCREEN = 2,
} quintet_facing;

// One draw call. To pose a vertex, add its weighted morph offsets, then apply the weighted sum of its joints, and then
// `world_from_part`.
typedef struct {
    quintet_mesh mesh;
    quintet_material material;
    // The entity that it moves with. It is QUINTET_NONE for static brushes that are merged.
    quintet_entity entity;
    // If its determinant is negative, front faces wind the other way.
    quintet_mat4 world_from_part;
    // The skinning matrices, with the inverse bind matrices applied, or NULL. Lent.
    const quintet_mat4 *joints;
    size_t joint_count;
    // One for each morph target, or NULL. Lent.
    const float *morph_weights;
    size_t morph_count;
    quintet_facing facing;
    // From (0, 0) at the top left of the screen to (1, 1).
    quintet_vec2 anchor;
    // It is of a brush or a patch. Draw either these, or what quintet_brush_parts gives.
    bool is_brushwork;
    uint64_t reserved[4];
} quintet_part;

// Lists what an entity shows, in its present place and pose. Most entities show nothing, or a few parts. The game owns
// their meshes and materials.
//
// Threads: any, one at a time for each game.
quintet_status quintet_parts(quintet_game game,
                             quintet_entity entity,
                             quintet_part *out,
                             size_t capacity,
                             size_t *count);

// Lists the parts of an entity's Mesh component alone and at rest, even if that is hidden.
//
// Threads: any, one at a time for each game.
quintet_status quintet_rest_parts(quintet_game game,
                                  quintet_entity entity,
                                  quintet_part *out,
                                  size_t capacity,
                                  size_t *count);

// Lists all that is drawn of the level's brushes and patches, merged by material: parts for the static ones, and for
// each entity that moves some. They are merged again only after QUINTET_BRUSHES_CHANGED, so call it each frame to
// follow those that move. The game owns their meshes and materials.
//
// Threads: any, one at a time for each game.
quintet_status quintet_brush_parts(quintet_game game, quintet_part *out, size_t capacity, size_t *count);

// Gives a box in the world around what an entity shows in its present pose, for culling.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_bounds(quintet_game game, quintet_entity entity, quintet_bounds *out);

// =====================================================================================================================
// MESHES AND IMAGES
//
// Their arrays are the library's own, not copies, and are lent.
// =====================================================================================================================

// What a mesh's indices describe.
typedef enum {
    // Anticlockwise from the front.
    QUINTET_TRIANGLES = 0,
    QUINTET_LINES = 1,
    QUINTET_POINTS = 2,
} quintet_topology;

// Each attribute is NULL, or has one value for each vertex.
typedef struct {
    quintet_topology topology;
    size_t index_count;
    const uint32_t *indices;
    size_t vertex_count;
    const quintet_vec3 *positions;
    // Without them, shade the triangles flat.
    const quintet_vec3 *normals;
    // As in glTF, w is 1 or -1 and gives the bitangent's direction.
    const quintet_vec4 *tangents;
    // (0, 0) is an image's top left corner.
    const quintet_vec2 *uvs[4];
    // They multiply the base colour.
    const quintet_vec4 *colors;
    // How many sets of four joints each vertex has. It is 0 unless the mesh is skinned, and seldom over 1.
    size_t influence_sets;
    size_t morph_count;
    // It is 0 unless the model was built with levels of detail.
    size_t lod_count;
    uint64_t reserved[8];
} quintet_mesh_info;

// Four joints that move one vertex.
typedef struct {
    // Indices into a part's `joints`. One whose weight is 0 may be out of range.
    uint16_t joints[4];
    // Divide by the sum of a vertex's weights, which exporters do not always make 1.
    float weights[4];
} quintet_influence;

// A morph target's offsets. Each is NULL, or has one value for each vertex.
typedef struct {
    const quintet_vec3 *positions;
    const quintet_vec3 *normals;
} quintet_morph;

// A level of detail: fewer triangles over the same vertices.
typedef struct {
    const uint32_t *indices;
    size_t index_count;
    // About how far it lies from the full surface, in the mesh's own units.
    float error;
} quintet_lod;

// RGBA pixels, top row first, with no padding. One of the two arrays is NULL.
typedef struct {
    uint32_t width;
    uint32_t height;
    // Whether these are sRGB depends on the map that uses them.
    const uint8_t *bytes;
    // Linear light, as from an HDR file.
    const float *floats;
    uint64_t reserved[8];
} quintet_image_info;

// Gives a mesh's vertices and indices. They are lent.
//
// Threads: any, one at a time for each game.
quintet_status quintet_describe_mesh(quintet_game game, quintet_mesh mesh, quintet_mesh_info *out);

// Lists one set of a mesh's skin weights, with an item for each vertex.
//
// Threads: any, one at a time for each game.
quintet_status quintet_mesh_influences(quintet_game game,
                                       quintet_mesh mesh,
                                       size_t set,
                                       quintet_influence *out,
                                       size_t capacity,
                                       size_t *count);

// Lists a mesh's morph targets. Their offsets are lent.
//
// Threads: any, one at a time for each game.
quintet_status quintet_mesh_morphs(quintet_game game,
                                   quintet_mesh mesh,
                                   quintet_morph *out,
                                   size_t capacity,
                                   size_t *count);

// Lists a mesh's levels of detail, from fine to coarse. Their indices are lent.
//
// Threads: any, one at a time for each game.
quintet_status quintet_mesh_lods(quintet_game game,
                                 quintet_mesh mesh,
                                 quintet_lod *out,
                                 size_t capacity,
                                 size_t *count);

// Gives an image's pixels. They are lent.
//
// Threads: any, one at a time for each game.
quintet_status quintet_describe_image(quintet_game game, quintet_image image, quintet_image_info *out);

// =====================================================================================================================
// MATERIALS
//
// They are glTF's metallic-roughness materials, with its extensions. Each map multiplies its factor.
// =====================================================================================================================

// What opacity does.
typedef enum {
    QUINTET_ALPHA_OPAQUE = 0,
    // There are holes where it is below `alpha_cutoff`.
    QUINTET_ALPHA_CUT_OUT = 1,
    QUINTET_ALPHA_BLEND = 2,
    QUINTET_ALPHA_ADDITIVE = 3,
} quintet_alpha;

// What the maps' transforms start from.
typedef enum {
    QUINTET_MAPPING_UV = 0,
    // Positions in the world, in metres, cast along each of its axes.
    QUINTET_MAPPING_WORLD_TRIPLANAR = 1,
    // The same in the entity's own axes.
    QUINTET_MAPPING_OBJECT_TRIPLANAR = 2,
} quintet_mapping;

// What lies beyond a texture's edge.
typedef enum {
    QUINTET_WRAP_REPEAT = 0,
    QUINTET_WRAP_MIRROR = 1,
    QUINTET_WRAP_CLAMP = 2,
} quintet_wrap;

// How a sampler chooses among mipmap levels.
typedef enum {
    QUINTET_MIPMAPS_BLENDED = 0,
    QUINTET_MIPMAPS_NEAREST = 1,
    QUINTET_MIPMAPS_UNUSED = 2,
} quintet_mipmaps;

// What a map does in a material.
typedef enum {
    QUINTET_MAP_COLOR = 0,
    // In tangent space, with green pointing up.
    QUINTET_MAP_NORMAL = 1,
    QUINTET_MAP_ROUGHNESS = 2,
    QUINTET_MAP_METALLIC = 3,
    QUINTET_MAP_EMISSION = 4,
    // Multiplies the base colour's alpha.
    QUINTET_MAP_OPACITY = 5,
    QUINTET_MAP_OCCLUSION = 6,
    // For parallax: 1 on the surface, and 0 at `parallax_depth` below it.
    QUINTET_MAP_HEIGHT = 7,
    QUINTET_MAP_TRANSMISSION = 8,
    QUINTET_MAP_THICKNESS = 9,
    QUINTET_MAP_SPECULAR = 10,
    QUINTET_MAP_SPECULAR_COLOR = 11,
    QUINTET_MAP_CLEARCOAT = 12,
    QUINTET_MAP_CLEARCOAT_ROUGHNESS = 13,
    QUINTET_MAP_CLEARCOAT_NORMAL = 14,
    QUINTET_MAP_SHEEN_COLOR = 15,
    QUINTET_MAP_SHEEN_ROUGHNESS = 16,
    // Multiplies the base colour, and changes nothing where it is middle grey.
    QUINTET_MAP_DETAIL_COLOR = 17,
    // Its slopes add to those of the normal map.
    QUINTET_MAP_DETAIL_NORMAL = 18,
} quintet_map_kind;

// A material's factors.
typedef struct {
    const char *name;
    // It has the map of a kind if the bit (1 << kind) is set.
    uint32_t maps;
    // Its alpha is the opacity.
    quintet_vec4 base_color;
    float metallic;
    float roughness;
    // It may exceed 1.
    quintet_vec3 emission;
    quintet_alpha alpha;
    float alpha_cutoff;
    float normal_strength;
    float occlusion_strength;
    float transmission;
    // In the mesh's own space. 0 is a thin wall.
    float thickness;
    quintet_vec3 attenuation_color;
    float attenuation_distance;
    float ior;
    float specular;
    quintet_vec3 specular_color;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_strength;
    quintet_vec3 sheen_color;
    float sheen_roughness;
    // In the height map's own UVs.
    float parallax_depth;
    float detail_color_strength;
    float detail_normal_strength;
    quintet_mapping mapping;
    // The power of the normal's components that weighs the three sides.
    float triplanar_sharpness;
    // If it is not 0, the colour map is a signed distance field, as for text, and this is its range in pixels. The
    // median of red, green and blue is the distance, with the edge at 0.5. Do not read it as sRGB.
    float distance_range;
    // Draw decals before other blended parts, and the higher order later.
    int32_t decal_order;
    // It lies just above another surface, and casts no shadow.
    bool is_decal;
    bool is_double_sided;
    bool is_unlit;
    // The roughness map holds one minus roughness.
    bool is_gloss;
    // The editor draws a line on it at each whole metre of the world, as on bare blockout.
    bool has_grid;
    // For a text's outline or glow: leave the glyph itself clear.
    bool is_distance_hollow;
    // For the outline, glow or shadow of an MTSDF text: the distance is the map's alpha, and not the median.
    bool is_distance_in_alpha;
    // A text's outline, glow and shadow are parts of their own, which come before its letters: draw them in that order.
    // Such a part is half opaque this many of the map's pixels outside the glyph, and fades over `distance_softness`.
    float distance_outset;
    float distance_softness;
    uint64_t reserved[15];
} quintet_material_info;

// An image, as a material uses it.
typedef struct {
    // QUINTET_NONE if the material has no such map. The game owns it.
    quintet_image image;
    // From 0 for red to 3 for alpha, where one number is wanted.
    uint32_t channel;
    // An index into the mesh's `uvs`.
    uint32_t uv_set;
    // The image's u is t[0] u + t[2] v + t[4], and its v is t[1] u + t[3] v + t[5].
    float transform[6];
    quintet_wrap wrap_u;
    quintet_wrap wrap_v;
    quintet_mipmaps mipmaps;
    bool is_nearest_when_magnified;
    bool is_nearest_when_minified;
    // The image's bytes are sRGB colours, and not plain numbers.
    bool is_srgb;
    uint64_t reserved[2];
} quintet_map;

// Gives a material's factors.
//
// Threads: any, one at a time for each game.
quintet_status quintet_describe_material(quintet_game game, quintet_material material, quintet_material_info *out);

// Gives one of a material's maps. `kind` is a quintet_map_kind.
//
// Threads: any, one at a time for each game.
quintet_status quintet_material_map(quintet_game game, quintet_material material, uint32_t kind, quintet_map *out);

// Gives the custom properties that a material has in its model, as a JSON object.
//
// Threads: any, one at a time for each game.
quintet_status quintet_material_extras(quintet_game game,
                                       quintet_material material,
                                       char *out,
                                       size_t capacity,
                                       size_t *length);

// =====================================================================================================================
// LIGHTS, CAMERAS AND THE ENVIRONMENT
// =====================================================================================================================

// How a light spreads.
typedef enum {
    QUINTET_LIGHT_SUN = 0,
    QUINTET_LIGHT_POINT = 1,
    QUINTET_LIGHT_SPOT = 2,
} quintet_light_kind;

// How light that is brighter than the screen is brought into range.
typedef enum {
    // Khronos PBR Neutral.
    QUINTET_TONE_NEUTRAL = 0,
    QUINTET_TONE_ACES = 1,
    QUINTET_TONE_AGX = 2,
    QUINTET_TONE_REINHARD = 3,
    QUINTET_TONE_OFF = 4,
} quintet_tone_mapping;

// A light, in the world.
typedef struct {
    // The entity that has it, as a component or in its model.
    quintet_entity entity;
    quintet_light_kind kind;
    quintet_vec3 position;
    // The way that it shines, of length 1.
    quintet_vec3 direction;
    // With its temperature applied.
    quintet_vec3 color;
    // Lux for a sun, and candela for the others, as in glTF. About 3 lux looks like daylight.
    float intensity;
    // Where it has faded to nothing. It is 0 for a sun.
    float range;
    // Degrees from a spot's axis to where it starts to fade, and to its edge.
    float inner_angle;
    float outer_angle;
    // The radius within which nothing casts a shadow.
    float size;
    bool casts_shadows;
    uint64_t reserved[4];
} quintet_light;

// A point of view.
typedef struct {
    // It has no scale. Its inverse is the view matrix.
    quintet_mat4 world_from_camera;
    bool is_orthographic;
    // Of a perspective camera: degrees from the bottom of the picture to the top.
    float field_of_view;
    // Of an orthographic camera: metres from the bottom of the picture to the top.
    float height;
    float near_distance;
    float far_distance;
    uint64_t reserved[4];
} quintet_camera;

// Haze and mist. Through a density d, exp(-d * metres) of the light passes.
typedef struct {
    // What far things fade to, whatever the exposure.
    quintet_vec3 color;
    // Of the haze, which is the same everywhere.
    float density;
    // There is none nearer to the camera than this.
    float start;
    // Of the mist, at `height` and below. It halves with each `falloff` above that.
    float height_density;
    float height;
    float falloff;
    // How much it covers the background.
    float sky;
} quintet_fog;

// The sky, and how light becomes a picture. For bloom, occlusion and colour grading, read the fields of the entity's
// Environment component.
typedef struct {
    // QUINTET_NONE if the level has no Environment. The rest then has the defaults.
    quintet_entity entity;
    // A panorama, twice as wide as it is high, or QUINTET_NONE. The game owns it.
    quintet_image sky;
    // Multiplies the sky's light.
    float intensity;
    // Multiplies the emission of materials.
    float glow;
    // Of the sky, in degrees about Y.
    float rotation;
    // Multiplies all light, before tone mapping.
    float exposure_factor;
    quintet_tone_mapping tone_mapping;
    // From 0, which is sharp, to 1.
    float sky_blur;
    quintet_vec3 background_color;
    // The background is that colour, and not the sky.
    bool has_background_color;
    bool has_fog;
    quintet_fog fog;
    uint64_t reserved[8];
} quintet_environment;

// Lists every light that is on, with those in models. Its cost follows their number, so call it each frame.
//
// Threads: any, one at a time for each game.
quintet_status quintet_lights(quintet_game game, quintet_light *out, size_t capacity, size_t *count);

// Gives the camera of an entity that has a Camera component.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_camera(quintet_game game, quintet_entity entity, quintet_camera *out);

// Gives the environment that is in force.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_environment(quintet_game game, quintet_environment *out);

// =====================================================================================================================
// ANIMATORS
//
// These work on an entity's animator and on one that you created. Parameters, states and events have both names and
// numbers. A number is quicker, but an edit of the graph may change it.
// =====================================================================================================================

// What a parameter holds. For a bool or a trigger, any number but zero is true.
typedef enum {
    QUINTET_PARAMETER_FLOAT = 0,
    QUINTET_PARAMETER_INT = 1,
    QUINTET_PARAMETER_BOOL = 2,
    // It stays set for one tick, or for its buffer time, unless a transition uses it up.
    QUINTET_PARAMETER_TRIGGER = 3,
    // A point or a direction, which quintet_animator_set_vector sets. As a number it is 0.
    QUINTET_PARAMETER_VECTOR = 4,
} quintet_parameter_kind;

// A parameter, with its present value.
typedef struct {
    const char *name;
    quintet_parameter_kind kind;
    float value;
} quintet_parameter;

// A state of a graph.
typedef struct {
    const char *name;
    uint32_t number;
} quintet_state;

// A transition that fired in the last tick.
typedef struct {
    quintet_state from;
    quintet_state to;
    // Seconds into the tick.
    float delay;
} quintet_transition;

// An event of a clip's timeline that the last tick passed.
typedef struct {
    const char *name;
    uint32_t number;
    // Seconds into the tick.
    float delay;
} quintet_event;

// A move over the ground, in the character's own axes as they were before it.
typedef struct {
    quintet_vec3 translation;
    // Radians about Y.
    float turn;
} quintet_root_motion;

// Gives an entity's animator, or QUINTET_NONE if it has none that plays. The game owns it and ticks it. The handle lasts
// as long as the entity does, through reloads of the graph. A call on it is a call on the game.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_animator(quintet_game game,
                                    quintet_entity entity,
                                    quintet_animator *out);

// Sets a parameter.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_set(quintet_animator animator, const char *name, float value);

// Sets a parameter by its place in quintet_animator_parameters.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_set_by_number(quintet_animator animator, uint32_t number, float value);

// Gives a parameter's value.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_get(quintet_animator animator, const char *name, float *out);

// Lists the parameters, by their numbers.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_parameters(quintet_animator animator,
                                           quintet_parameter *out,
                                           size_t capacity,
                                           size_t *count);

// Lists the state that each layer is in.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_states(quintet_animator animator, quintet_state *out, size_t capacity, size_t *count);

// Lists the transitions of the last tick, layer by layer.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_transitions(quintet_animator animator,
                                            quintet_transition *out,
                                            size_t capacity,
                                            size_t *count);

// Lists the events that the last tick passed or began, in order of time. There are at most 256.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_events(quintet_animator animator, quintet_event *out, size_t capacity, size_t *count);

// Gives how far the first layer moved the character in the last tick. Moving it is up to you.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_root_motion(quintet_animator animator, quintet_root_motion *out);

// Gives all that an animator remembers, as text, for a saved game or for rewinding.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_snapshot(quintet_animator animator, char *out, size_t capacity, size_t *length);

// Carries on from a snapshot. It fails if that was taken with a graph of another shape. An entity shows the pose after
// the next tick.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_restore(quintet_animator animator, const char *snapshot);

// Starts to record what an animator is told, in place of any earlier recording, or with `false` drops the recording.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_set_tracing(quintet_animator animator, bool is_on);

// Gives the recording so far. Save it as NAME.trace.ron, and the animation editor can rewind it and tell why each
// transition did or did not fire.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_trace(quintet_animator animator, char *out, size_t capacity, size_t *length);

// =====================================================================================================================
// CURVES, EVENTS THAT LAST, AND RANDOM PICKS
//
// A clip's timeline can have curves, which are numbers that change as it plays, and events with a duration and a
// payload. Each event that begins also ends, once, whatever happens to its state.
// =====================================================================================================================

// What has happened to an event.
typedef enum {
    // An event with no duration has been passed.
    QUINTET_EVENT_MOMENT = 0,
    QUINTET_EVENT_BEGIN = 1,
    // It has played to its end.
    QUINTET_EVENT_END = 2,
    // It has ended early: its state was left, its clip or its layer lost all weight, or an edit took it away.
    QUINTET_EVENT_INTERRUPTED = 3,
    // It has begun, and not yet ended.
    QUINTET_EVENT_ACTIVE = 4,
} quintet_event_phase;

// A curve, with its present value.
typedef struct {
    const char *name;
    float value;
} quintet_curve;

// An event, with its payload.
typedef struct {
    const char *name;
    // As in quintet_event.
    uint32_t number;
    quintet_event_phase phase;
    // Seconds into the tick. It is 0 for an active event.
    float delay;
    // In seconds of its clip.
    float duration;
    // The share of an active event that has played. It is 0 for the others.
    float progress;
    // How many of `numbers` are its own. The rest are 0.
    uint32_t number_count;
    float numbers[16];
    // Never NULL. It lasts as long as the process, as names do.
    const char *text;
    uint64_t reserved[2];
} quintet_event_details;

// Gives a curve's value, blended as the poses are. A clip that lacks the curve counts as 0.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_curve(quintet_animator animator, const char *name, float *out);

// Gives a curve's value by its place in quintet_animator_curves.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_curve_by_number(quintet_animator animator, uint32_t number, float *out);

// Lists the curves, by their numbers.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_curves(quintet_animator animator, quintet_curve *out, size_t capacity, size_t *count);

// As quintet_animator_events, with the payloads, and with the ends of events that have a duration. There are at most
// 384.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_events_and_ends(quintet_animator animator,
                                                quintet_event_details *out,
                                                size_t capacity,
                                                size_t *count);

// Lists the events that have begun and not yet ended, the oldest first. There are at most 64.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_active_events(quintet_animator animator,
                                              quintet_event_details *out,
                                              size_t capacity,
                                              size_t *count);

// Sets the seed of an animator's random pickers. Before its first tick, that also picks its first clips anew. An
// entity's animator has a seed of its own already. One that you create has 0, so give each of a crowd another.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_set_seed(quintet_animator animator, uint64_t seed);

// =====================================================================================================================
// TARGETS AND THE GROUND
//
// IK and look-at take their targets from Vector parameters. They, and feet and springs, also need to know where the
// character is. A game tells its entities' animators that, and finds the ground for them. For an animator that you
// created, do this before each tick: set its place, list its ground rays, cast them in your own world, and answer each.
// =====================================================================================================================

// A ray that looks for the ground under a foot, in the world.
typedef struct {
    quintet_vec3 origin;
    // Of length 1.
    quintet_vec3 direction;
    float length;
} quintet_ground_ray;

// Where a ground ray met the ground, in the world.
typedef struct {
    quintet_vec3 point;
    quintet_vec3 normal;
} quintet_ground_hit;

// Sets a Vector parameter. The graph says whether that is in the model's space or the world's.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_set_vector(quintet_animator animator, const char *name, quintet_vec3 value);

// Sets a Vector parameter by its place in quintet_animator_parameters.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_set_vector_by_number(quintet_animator animator, uint32_t number, quintet_vec3 value);

// Gives a Vector parameter's value.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_get_vector(quintet_animator animator, const char *name, quintet_vec3 *out);

// Says where the character is in the world, for the next ticks. A move of over a metre plus 50 m/s, or a turn of over
// 90 degrees, is a teleport, which shakes nothing.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_set_place(quintet_animator animator, const quintet_mat4 *world_from_model);

// Lists the rays whose answers the feet need for the next tick. A graph always has the same number.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_ground_rays(quintet_animator animator,
                                            quintet_ground_ray *out,
                                            size_t capacity,
                                            size_t *count);

// Answers a ray, by its place in quintet_animator_ground_rays. The answer stays until the next one. With NULL, as for a
// miss or for a character that is jumping, the foot is left as in the clip.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_set_ground(quintet_animator animator, uint32_t ray, const quintet_ground_hit *hit);

// =====================================================================================================================
// WHY A TRANSITION DOES NOT FIRE
// =====================================================================================================================

// That a transition fires, or the reason why it does not.
typedef enum {
    QUINTET_OUTCOME_TAKEN = 0,
    // It would fire, but an earlier one does.
    QUINTET_OUTCOME_OUTRANKED = 1,
    // A condition fails.
    QUINTET_OUTCOME_CONDITIONS = 2,
    // Its exit time is not reached.
    QUINTET_OUTCOME_EXIT_TIME = 3,
    // Its exit time counts only in the last state of the machine that it leaves.
    QUINTET_OUTCOME_MACHINE_NOT_ENDED = 4,
    // A fade that cannot be interrupted is still running.
    QUINTET_OUTCOME_FADE_IS_LOCKED = 5,
    // It comes from any state, and leads to the one that is playing.
    QUINTET_OUTCOME_ALREADY_THERE = 6,
    // A reason that this header has no name for.
    QUINTET_OUTCOME_OTHER = 7,
} quintet_outcome;

// What the next tick would do with one transition.
typedef struct {
    // The name of the state that it leaves. It is empty for any state.
    const char *from;
    const char *to;
    // The parameter of the first condition that fails. It is empty for other outcomes.
    const char *parameter;
    quintet_outcome outcome;
    // What that parameter is compared with, or the exit time.
    float wanted;
    // That parameter's value, or how far the state has played.
    float actual;
} quintet_verdict;

// Lists what a tick of `seconds` would do with each transition out of the current states, layer by layer and in order.
// It is for debugging, and allocates.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_explain(quintet_animator animator,
                                        float seconds,
                                        quintet_verdict *out,
                                        size_t capacity,
                                        size_t *count);

// =====================================================================================================================
// ANIMATION GRAPHS, WITH NO LEVEL
//
// Load a graph once, and create an animator from it for each character. It can drive your own skeleton: its clips then
// play on your joints of the same names, whatever the units and the axes of the root, as they do on another model of
// the same rig. A namespace such as "mixamorig:" is ignored. Joints that no clip moves keep your rest pose.
// =====================================================================================================================

// Where a joint is, relative to its parent.
typedef struct {
    quintet_vec3 translation;
    // A quaternion.
    quintet_vec4 rotation;
    quintet_vec3 scale;
} quintet_joint_pose;

// A joint of your own skeleton.
typedef struct {
    const char *name;
    // The index of its parent, which may come before or after it, or -1.
    int32_t parent;
    // How many morph targets the mesh of this name has. Their weights come in the model's order.
    uint32_t morph_count;
    quintet_joint_pose rest;
    uint64_t reserved[2];
} quintet_skeleton_joint;

// Loads a graph for its own model. It fails if the graph has an error. The graph is yours to release, and does not need
// the game afterwards.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_load_graph(quintet_game game, const char *path, quintet_graph *out);

// As quintet_load_graph, for your own skeleton, which is copied. Poses then have your joints in your order. It fails if
// a clip cannot be retargeted to them, or if the graph's root joint or a joint of a mask has no match among them.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_load_graph_for_skeleton(quintet_game game,
                                               const char *path,
                                               const quintet_skeleton_joint *joints,
                                               size_t joint_count,
                                               quintet_graph *out);

// Releases a graph. Its animators play on.
//
// Threads: any, one at a time for each graph.
quintet_status quintet_release_graph(quintet_graph graph);

// Creates an animator in the graph's entry states. It is yours to tick and to release.
//
// Threads: any, one at a time for each graph.
quintet_status quintet_create_animator(quintet_graph graph, quintet_animator *out);

// Releases an animator that you created.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_release_animator(quintet_animator animator);

// Advances an animator that you created. The same calls give the same results. It allocates nothing, unless it is traced.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_tick(quintet_animator animator,
                                     float seconds);

// Has an animator that you created carry on with another graph, such as a new version of its own. What the two share
// keeps its value, its state and its time.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_switch_graph(quintet_animator animator, quintet_graph graph);

// =====================================================================================================================
// POSES
//
// An animator's joints are all the nodes of its model, or those of your own skeleton. To draw an entity you need none
// of this, since its parts have their skinning matrices.
// =====================================================================================================================

// A joint of an animator's skeleton.
typedef struct {
    const char *name;
    // An index, or -1.
    int32_t parent;
    uint32_t morph_count;
    quintet_joint_pose rest;
    uint64_t reserved[2];
} quintet_joint;

// Lists the joints, with their names and their rest pose.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_joints(quintet_animator animator, quintet_joint *out, size_t capacity, size_t *count);

// Lists the matrix from each joint's space to the model's, in the present pose. For skinning, multiply each by its
// inverse bind matrix, on the right.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_matrices(quintet_animator animator, quintet_mat4 *out, size_t capacity, size_t *count);

// Lists where each joint is relative to its parent, in the present pose, for your own IK or ragdolls to start from.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_local_pose(quintet_animator animator,
                                           quintet_joint_pose *out,
                                           size_t capacity,
                                           size_t *count);

// Lists the weight of each morph target of one joint's mesh.
//
// Threads: any, one at a time for each animator, or for each game if it is an entity's.
quintet_status quintet_animator_morph_weights(quintet_animator animator,
                                              size_t joint,
                                              float *out,
                                              size_t capacity,
                                              size_t *count);

// =====================================================================================================================
// PARTICLES
//
// A particle is a square that faces the camera. The game ticks the emitters of its level. You can also create your own,
// with no level.
// =====================================================================================================================

// How to draw an emitter's particles.
typedef struct {
    // QUINTET_NONE for one that you created.
    quintet_entity entity;
    // In sRGB, and an image of the game that the emitter came from. With QUINTET_NONE, draw a soft dot.
    quintet_image image;
    // No more particles than this live at once.
    uint32_t max_count;
    // Above 0, they give off this many times their colour as light, which is exposed. At 0 they are painted over the
    // picture in their own colours.
    float glow;
    // They add to what is behind them, and do not cover it.
    bool is_additive;
    // It is false before it is fired, and once the last particle of a one-shot has gone.
    bool is_playing;
    uint64_t reserved[4];
} quintet_emitter_info;

// A living particle.
typedef struct {
    // Of its centre, in the world.
    quintet_vec3 position;
    // Its width.
    float size;
    // With straight alpha.
    quintet_vec4 color;
} quintet_particle;

// Lists the level's emitters. The game owns them, and each handle lasts as long as its entity. A call on one is a call
// on the game.
//
// Threads: any, one at a time for each game.
quintet_status quintet_emitters(quintet_game game, quintet_emitter *out, size_t capacity, size_t *count);

// Starts the emitters of an entity, and of all below it, afresh.
//
// Threads: any, one at a time for each game.
quintet_status quintet_fire(quintet_game game, quintet_entity entity);

// Creates an emitter from the JSON of a ParticleEmitter component. `game` finds its texture, and may be QUINTET_NONE if
// it has none. The emitter is yours to tick and to release.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_create_emitter(quintet_game game, const char *json, quintet_emitter *out);

// As quintet_create_emitter, from the entity of a name in a level or a prefab that need not be playing. With NULL for
// the name, it takes the first that has an emitter.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_load_emitter(quintet_game game, const char *path, const char *name, quintet_emitter *out);

// Releases an emitter that you created.
//
// Threads: any, one at a time for each emitter, or for each game if it is an entity's.
quintet_status quintet_release_emitter(quintet_emitter emitter);

// Advances an emitter that you created. New particles start from `world_from_local`, or with NULL from the origin. The
// result does not depend on the frame rate. It allocates nothing.
//
// Threads: any, one at a time for each emitter, or for each game if it is an entity's.
quintet_status quintet_emitter_tick(quintet_emitter emitter, float seconds, const quintet_mat4 *world_from_local);

// Starts one emitter afresh.
//
// Threads: any, one at a time for each emitter, or for each game if it is an entity's.
quintet_status quintet_emitter_fire(quintet_emitter emitter);

// Gives how to draw an emitter's particles.
//
// Threads: any, one at a time for each emitter, or for each game if it is an entity's.
quintet_status quintet_describe_emitter(quintet_emitter emitter, quintet_emitter_info *out);

// Lists the living particles, in no particular order.
//
// Threads: any, one at a time for each emitter, or for each game if it is an entity's.
quintet_status quintet_emitter_particles(quintet_emitter emitter,
                                         quintet_particle *out,
                                         size_t capacity,
                                         size_t *count);

// =====================================================================================================================
// TEXT
//
// This is for your own interface, and needs no level. The words in a level come as parts.
// =====================================================================================================================

// Where shorter lines lie in a block of text.
typedef enum {
    QUINTET_JUSTIFY_LEFT = 0,
    QUINTET_JUSTIFY_CENTER = 1,
    QUINTET_JUSTIFY_RIGHT = 2,
} quintet_justify;

// Which way a paragraph reads. Only a shaped font orders letters by it.
typedef enum {
    // As its first letter does.
    QUINTET_DIRECTION_AUTO = 0,
    QUINTET_DIRECTION_LEFT_TO_RIGHT = 1,
    QUINTET_DIRECTION_RIGHT_TO_LEFT = 2,
} quintet_direction;

// The bits of a style's `flags`.
typedef enum {
    // Obeys tags: the font's styles as `[bold]...[/bold]`, `[icon=coin]` and `[color=#f80]...[/color]`. `[[` is a bracket.
    QUINTET_TEXT_MARKUP = 1,
    // Left and right change places for `justify` in a paragraph that reads from right to left.
    QUINTET_TEXT_MIRROR_JUSTIFY = 2,
} quintet_text_flag;

// The bits of a glyph's `flags`.
typedef enum {
    // It is part of a run that reads from right to left.
    QUINTET_GLYPH_RIGHT_TO_LEFT = 1,
    // The font lacks the right glyph, so this is its fallback or is blank.
    QUINTET_GLYPH_ABSENT = 2,
    // It is only the outline and shadow of a glyph that comes later in the list.
    QUINTET_GLYPH_BACK = 4,
    // Its sheet holds colours and coverage, though the font is a distance field.
    QUINTET_GLYPH_PICTURE = 8,
} quintet_glyph_flag;

// A font's measures, in its own pixels.
typedef struct {
    // The em size.
    float size;
    float line_height;
    // From the top of a line to its baseline.
    float base;
    // As a material's. It is 0 for a bitmap font, whose sheets hold sRGB colours and coverage.
    float distance_range;
    // Otherwise it is pixel art, to magnify without filtering.
    bool is_smooth;
    // It is an MTSDF: the alpha of its sheets is the true distance, for outlines and glows.
    bool has_true_distance;
    uint64_t reserved[4];
} quintet_font_info;

// An outline, glow or shadow of a distance-field font: draw a text's glyphs with it, before drawing them as they are.
typedef struct {
    quintet_vec4 color;
    // To the right and down, in the font's pixels.
    quintet_vec2 offset;
    // These three are as a material's.
    float distance_outset;
    float distance_softness;
    bool is_distance_hollow;
    uint64_t reserved[2];
} quintet_underlay;

// How to lay a text out. Zero is the default for each field.
typedef struct {
    // The em size, in the units that you want back. With 0 they are the font's pixels.
    float size;
    // Breaks lines that are longer than this, by Unicode's rules. With 0, lines end only where the text says.
    float wrap;
    // Added between characters, in ems.
    float character_spacing;
    // Multiplies the line height. 0 counts as 1.
    float line_spacing;
    // A quintet_justify.
    uint32_t justify;
    // Any of quintet_text_flag.
    uint16_t flags;
    // A quintet_direction.
    uint16_t direction;
    // A tag such as "ur", which chooses among a shaped font's forms. If it is empty, the font's is used.
    char language[8];
    uint64_t reserved[3];
} quintet_text_style;

// One glyph's rectangle, from the top left of the block, with Y down. That of a space has no area.
typedef struct {
    // The sheet to draw it from, which is an image of the game that the font came from.
    quintet_image image;
    quintet_vec2 top_left;
    quintet_vec2 bottom_right;
    quintet_vec2 uv_top_left;
    quintet_vec2 uv_bottom_right;
    // Where the pen stood, at the top of the line, as for a caret.
    quintet_vec2 pen;
    float advance;
    // The Unicode code point that its cluster starts with.
    uint32_t character;
    // Counted from 0.
    uint32_t line;
    // The byte of the text at which its cluster starts. A ligature has one cluster, as has a letter with its marks.
    uint32_t cluster;
    // Its glyph id in its typeface. It is 0 in a font that is not shaped, and for an icon.
    uint16_t index;
    // Any of quintet_glyph_flag.
    uint16_t flags;
    // The colour that markup gives it, as sRGB and opacity. Without any it is white.
    uint8_t color[4];
} quintet_glyph;

// Loads a font. It is yours to release, and its sheets stay in the game until then.
//
// Changes the game.
// Threads: any, one at a time for each game.
quintet_status quintet_load_font(quintet_game game, const char *path, quintet_font *out);

// Releases a font. The pixels of its sheets go with it, unless the level uses them.
//
// Threads: any, one at a time for each font.
quintet_status quintet_release_font(quintet_font font);

// Gives a font's measures.
//
// Threads: any, one at a time for each font.
quintet_status quintet_describe_font(quintet_font font, quintet_font_info *out);

// Lists what the plain style of a distance-field font was baked to have behind its letters, from back to front.
//
// Threads: any, one at a time for each font.
quintet_status quintet_font_underlays(quintet_font font, quintet_underlay *out, size_t capacity, size_t *count);

// Lists the glyphs of a text of up to 100,000 characters, shaped and kerned, line by line and from left to right.
// Draw them in that order. `size` gets the width and the height of the block. It and `style` may be NULL. It allocates,
// so keep the glyphs of a text that stays the same.
//
// Threads: any, one at a time for each font.
quintet_status quintet_layout_text(quintet_font font,
                                   const char *text,
                                   const quintet_text_style *style,
                                   quintet_glyph *out,
                                   size_t capacity,
                                   size_t *count,
                                   quintet_vec2 *size);

// =====================================================================================================================
// RAYS AND OVERLAPS
//
// These test the triangles of meshes, blockout, brushes and patches, from both sides. Only surfaces count, and a
// character counts as it stands at rest. Each passes over the entity `ignored`, which may be QUINTET_NONE, and all that
// is below it. A box is the cube of one metre around the origin, after a matrix.
// =====================================================================================================================

// Where something was met, in the world.
typedef struct {
    // QUINTET_NONE if nothing was.
    quintet_entity entity;
    quintet_vec3 point;
    // Of length 1, and pointing away from what was met.
    quintet_vec3 normal;
    // For a cast, how far it went. For an overlap, how deep the point lies in the sphere.
    float distance;
} quintet_hit;

// Gives the first surface within `reach`, which may be INFINITY.
//
// Threads: any, one at a time for each game.
quintet_status quintet_cast_ray(quintet_game game,
                                quintet_vec3 origin,
                                quintet_vec3 direction,
                                float reach,
                                quintet_entity ignored,
                                quintet_hit *out);

// Lists one contact for each entity whose surface is in a sphere, the deepest first.
//
// Threads: any, one at a time for each game.
quintet_status quintet_overlap_sphere(quintet_game game,
                                      quintet_vec3 center,
                                      float radius,
                                      quintet_entity ignored,
                                      quintet_hit *out,
                                      size_t capacity,
                                      size_t *count);

// Lists the entities whose surface is in a box.
//
// Threads: any, one at a time for each game.
quintet_status quintet_overlap_box(quintet_game game,
                                   const quintet_mat4 *world_from_box,
                                   quintet_entity ignored,
                                   quintet_entity *out,
                                   size_t capacity,
                                   size_t *count);

// Lists the trigger brushes that share a point with a sphere. With a radius of 0, it lists those that hold a point.
//
// Threads: any, one at a time for each game.
quintet_status quintet_triggers_in_sphere(quintet_game game,
                                          quintet_vec3 center,
                                          float radius,
                                          quintet_entity *out,
                                          size_t capacity,
                                          size_t *count);

// Lists the trigger brushes that share a point with a box.
//
// Threads: any, one at a time for each game.
quintet_status quintet_triggers_in_box(quintet_game game,
                                       const quintet_mat4 *world_from_box,
                                       quintet_entity *out,
                                       size_t capacity,
                                       size_t *count);

// =====================================================================================================================
// COLLIDER SHAPES, FOR YOUR OWN PHYSICS
// =====================================================================================================================

// What moves a collider.
typedef enum {
    // Nothing meets the entity.
    QUINTET_NO_COLLIDER = 0,
    QUINTET_STATIC = 1,
    // The game does. It pushes and carries others.
    QUINTET_MOVED = 2,
    QUINTET_DYNAMIC = 3,
} quintet_motion;

// A shape's form. The first three are centred on the origin.
typedef enum {
    QUINTET_SHAPE_BOX = 0,
    QUINTET_SHAPE_SPHERE = 1,
    // Along Y.
    QUINTET_SHAPE_CAPSULE = 2,
    // The convex hull of its vertices.
    QUINTET_SHAPE_HULL = 3,
    // Solid from both sides, with nothing inside.
    QUINTET_SHAPE_MESH = 4,
} quintet_shape_kind;

// What an entity collides as.
typedef struct {
    quintet_motion motion;
    // It stops nothing.
    bool is_trigger;
    // Bits, by quintet_collision_layers. Two colliders meet if each is in a layer that the other collides with.
    uint32_t member_of;
    uint32_t collides_with;
    // In kilograms. With 0, a dynamic body weighs 500 for each cubic metre.
    float mass;
    float friction;
    float bounce;
    // The dynamic entity that it is part of, or else itself.
    quintet_entity body;
    quintet_mat4 body_from_local;
    quintet_mat4 world_from_local;
    uint64_t reserved[4];
} quintet_collider;

// One shape of a collider.
typedef struct {
    quintet_shape_kind kind;
    // The same for all placements that share it, for as long as one of them lives.
    uint64_t id;
    // Into the entity's space. Like that entity's own matrix, it may scale unevenly and mirror.
    quintet_mat4 local_from_shape;
    quintet_vec3 half_extents;
    float radius;
    // Of a capsule, with both caps.
    float height;
    // Its surface, whatever its kind. Lent.
    const quintet_vec3 *vertices;
    size_t vertex_count;
    // Three for each triangle. Lent.
    const uint32_t *indices;
    size_t index_count;
    uint64_t reserved[4];
} quintet_shape;

// Gives what an entity collides as.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_collider(quintet_game game, quintet_entity entity, quintet_collider *out);

// Lists an entity's shapes. Those of a trigger or a dynamic body are all convex. The first call for a mesh makes its
// hull or its decomposition, which can take a second. Their arrays are lent.
//
// Threads: any, one at a time for each game.
quintet_status quintet_collider_shapes(quintet_game game,
                                       quintet_entity entity,
                                       quintet_shape *out,
                                       size_t capacity,
                                       size_t *count);

// Makes every hull and decomposition now, on all cores.
//
// Threads: any, one at a time for each game.
quintet_status quintet_cook_colliders(quintet_game game);

// Takes up to `capacity` of the living entities whose colliders have come, gone, moved or changed. At first that is all
// that have one. Call it until the count is 0. quintet_take_changes tells of entities that are removed.
//
// Threads: any, one at a time for each game.
quintet_status quintet_take_collider_changes(quintet_game game, quintet_entity *out, size_t capacity, size_t *count);

// Lists the names of the collision layers, by their bits. The first is "Default".
//
// Threads: any, one at a time for each game.
quintet_status quintet_collision_layers(quintet_game game, const char **out, size_t capacity, size_t *count);

// =====================================================================================================================
// CHARACTERS, BODIES AND TRIGGERS
//
// Each tick moves the entities that have a Character, and dynamic bodies, among the level's colliders.
// =====================================================================================================================

// A character, or a moved or dynamic collider, has entered or left a trigger.
typedef struct {
    quintet_entity trigger;
    quintet_entity other;
    // Otherwise it has left. Destroying either counts as leaving, and that one's handle is then stale.
    bool has_entered;
} quintet_trigger_event;

// Has a character walk at a velocity in the world, on the ground and in the air, until it is given another. Y is not used.
//
// Threads: any, one at a time for each game.
quintet_status quintet_walk(quintet_game game,
                            quintet_entity entity,
                            quintet_vec3 velocity);

// Has a character jump so that its feet rise by `height`, and tells whether it did. It must be on the ground.
//
// Threads: any, one at a time for each game.
quintet_status quintet_jump(quintet_game game, quintet_entity entity, float height, bool *out);

// Gives what a character stood on after the last tick. In the air, that is nothing.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_ground(quintet_game game, quintet_entity entity, quintet_hit *out);

// Gives its velocity in the world. For a character or a moved collider, that is how fast it really went in the last tick.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_velocity(quintet_game game,
                                    quintet_entity entity,
                                    quintet_vec3 *out);

// Sets a dynamic body's velocity, or throws a character.
//
// Threads: any, one at a time for each game.
quintet_status quintet_set_velocity(quintet_game game, quintet_entity entity, quintet_vec3 velocity);

// Gives a dynamic body's spin: its axis in the world, times degrees a second.
//
// Threads: any, one at a time for each game.
quintet_status quintet_get_angular_velocity(quintet_game game, quintet_entity entity, quintet_vec3 *out);

// Sets a dynamic body's spin.
//
// Threads: any, one at a time for each game.
quintet_status quintet_set_angular_velocity(quintet_game game, quintet_entity entity, quintet_vec3 degrees);

// Strikes a dynamic body, or a character, which weighs 70 kg. The unit is newton seconds. `point` is in the world, or is
// NULL for the centre of mass.
//
// Threads: any, one at a time for each game.
quintet_status quintet_apply_impulse(quintet_game game,
                                     quintet_entity entity,
                                     quintet_vec3 impulse,
                                     const quintet_vec3 *point);

// Lists what entered and left triggers in the last tick, in order.
//
// Threads: any, one at a time for each game.
quintet_status quintet_trigger_events(quintet_game game, quintet_trigger_event *out, size_t capacity, size_t *count);

// Lists what was inside a trigger, or inside any below the entity, after the last tick.
//
// Threads: any, one at a time for each game.
quintet_status quintet_inside(quintet_game game,
                              quintet_entity trigger,
                              quintet_entity *out,
                              size_t capacity,
                              size_t *count);

// Gives the first solid collider or character, other than `ignored`, that a sphere meets on its way. With a radius of 0
// it is a ray. The hit's distance is how far the centre got.
//
// Threads: any, one at a time for each game.
quintet_status quintet_cast_sphere(quintet_game game,
                                   quintet_vec3 origin,
                                   quintet_vec3 direction,
                                   float radius,
                                   float reach,
                                   quintet_entity ignored,
                                   quintet_hit *out);

// Lists the solid colliders and characters that would be in the way of the project's walker, if it stood at `feet`.
//
// Threads: any, one at a time for each game.
quintet_status quintet_overlap_walker(quintet_game game,
                                      quintet_vec3 feet,
                                      quintet_entity *out,
                                      size_t capacity,
                                      size_t *count);

// =====================================================================================================================
// PATHS
//
// `agent` is the name of one in the project's settings, or "walker", or NULL for the first. Its navigation mesh is built
// at the first call, so make one while the level loads. Later calls build again only where something static has changed.
// =====================================================================================================================

// How a point of a path is reached from the one before.
typedef enum {
    QUINTET_TRAVEL_WALK = 0,
    QUINTET_TRAVEL_JUMP = 1,
    QUINTET_TRAVEL_DROP = 2,
    // By a link that was drawn, such as a ladder.
    QUINTET_TRAVEL_LINK = 3,
} quintet_travel;

// A point of a path.
typedef struct {
    quintet_vec3 position;
    quintet_travel travel;
} quintet_waypoint;

// A place where an agent can stand.
typedef struct {
    quintet_vec3 position;
    bool is_found;
} quintet_spot;

// Lists the points of the cheapest way, with both ends. If there is no way, there are none.
//
// Threads: any, one at a time for each game.
quintet_status quintet_find_path(quintet_game game,
                                 const char *agent,
                                 quintet_vec3 from,
                                 quintet_vec3 to,
                                 quintet_waypoint *out,
                                 size_t capacity,
                                 size_t *count);

// Gives the nearest point where an agent can stand, within a metre of its side and its height up or down.
//
// Threads: any, one at a time for each game.
quintet_status quintet_nearest_walkable(quintet_game game, const char *agent, quintet_vec3 point, quintet_spot *out);

// Creates a navigator on an agent's mesh as it is now, for another thread to search while the game goes on. Several
// share the mesh. It is yours to release.
//
// Threads: any, one at a time for each game.
quintet_status quintet_create_navigator(quintet_game game, const char *agent, quintet_navigator *out);

// Releases a navigator.
//
// Threads: any, one at a time for each navigator.
quintet_status quintet_release_navigator(quintet_navigator navigator);

// As quintet_find_path.
//
// Threads: any, one at a time for each navigator.
quintet_status quintet_navigator_find_path(quintet_navigator navigator,
                                           quintet_vec3 from,
                                           quintet_vec3 to,
                                           quintet_waypoint *out,
                                           size_t capacity,
                                           size_t *count);

#ifdef __cplusplus
}
#endif

#endif
