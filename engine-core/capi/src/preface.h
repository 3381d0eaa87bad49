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
