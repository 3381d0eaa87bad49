/* The renderer's three programs. */
#ifndef SHADERS_H
#define SHADERS_H

#include "gl.h"

/* As in the shaders' text. */
enum {
    MAX_JOINTS = 256,
    MAX_LIGHTS = 8
};

GLuint compile_surface_program(void);
GLuint compile_shadow_program(void);
GLuint compile_particle_program(void);

#endif
