/* The character who is played, and the camera behind him. */
#ifndef HERO_H
#define HERO_H

#include <quintet.h>

/* What the player asks for in one step. */
typedef struct {
    float forward;
    float right;
    /* In degrees. */
    float turn;
    float tilt;
    bool runs;
    bool jumps;
    bool waves;
} Controls;

typedef struct {
    quintet_game game;
    quintet_entity entity;
    quintet_walker walker;
    /* Of the camera, in degrees. */
    float tilt;
    /* Of the feet, as the camera follows them smoothly over stairs. */
    float height;
} Hero;

/* Takes over the project's player, or else makes one at the level's Player start. */
Hero create_hero(quintet_game game);
/* Call it before each tick. */
void steer_hero(Hero *hero, const Controls *controls, float seconds);
quintet_camera camera_behind(const Hero *hero);

#endif
