#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For each component, here named Door, there is:

   game_Door                        Its struct.
   game_default_Door                One with every default.
   game_read_Door(json, &door)      Reads the object that `json` starts with. A field that is missing, or has another
                                    type, gets its default. If `json` is NULL or no valid object, or memory runs out,
                                    it returns false and all fields have their defaults.
   game_get_Door(game, e, &door)    The same from an entity, if quintet.h is included before this file. It also
                                    returns false if the entity is gone or lacks the component.
   game_free_Door(&door)            Frees the text and lists that either has read, which do not point into `json`.
                                    Call it before reading into the same struct again.

   Text is UTF-8 and never NULL. An entity is its id, and an asset its path; either is NULL for none.
   Nothing here keeps any state, so any thread may call it. */

#if defined(__GNUC__) || defined(__clang__)
#define GAME_CONSTANT __attribute__((unused)) static const
#else
#define GAME_CONSTANT static const
#endif

typedef struct game_vec2 {
    float x, y;
} game_vec2;
typedef struct game_vec3 {
    float x, y, z;
} game_vec3;
typedef struct game_vec4 {
    float x, y, z, w;
} game_vec4;

/* These find their way in the JSON of a level. A value is a pointer to where it starts in text that ends in NUL.
   Each takes NULL, and gives NULL if there is no such value. */

/* An object's value for a key. */
static inline const char *game_json_find(const char *object, const char *key);
/* The first item of an array, or the first key of an object. */
static inline const char *game_json_first(const char *container);
/* The item or the key after this one. */
static inline const char *game_json_next(const char *item);
/* Copies a string without its escapes. Returns false, and leaves the buffer empty, if it is no string or too long. */
static inline bool game_json_copy_text(const char *string, char *buffer, size_t size);
