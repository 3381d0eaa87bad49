#include "gl.h"

GlFunctions gl;

#define LOAD_GL_FUNCTION(upper, name) gl.name = (PFNGL##upper##PROC)glfwGetProcAddress("gl" #name);

void load_gl_functions(void) {
    GL_FUNCTIONS(LOAD_GL_FUNCTION)
}
