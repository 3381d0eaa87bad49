/* The functions of OpenGL 3.3 that the renderer calls, as gl.Clear and so on. */
#ifndef GL_H
#define GL_H

#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>

#define GL_FUNCTIONS(X)                                                                                                \
    X(ACTIVETEXTURE, ActiveTexture)                                                                                    \
    X(ATTACHSHADER, AttachShader)                                                                                      \
    X(BINDBUFFER, BindBuffer)                                                                                          \
    X(BINDBUFFERBASE, BindBufferBase)                                                                                  \
    X(BINDFRAMEBUFFER, BindFramebuffer)                                                                                \
    X(BINDTEXTURE, BindTexture)                                                                                        \
    X(BINDVERTEXARRAY, BindVertexArray)                                                                                \
    X(BLENDFUNC, BlendFunc)                                                                                            \
    X(BUFFERDATA, BufferData)                                                                                          \
    X(BUFFERSUBDATA, BufferSubData)                                                                                    \
    X(CLEAR, Clear)                                                                                                    \
    X(CLEARCOLOR, ClearColor)                                                                                          \
    X(COMPILESHADER, CompileShader)                                                                                    \
    X(CREATEPROGRAM, CreateProgram)                                                                                    \
    X(CREATESHADER, CreateShader)                                                                                      \
    X(DELETEBUFFERS, DeleteBuffers)                                                                                    \
    X(DELETETEXTURES, DeleteTextures)                                                                                  \
    X(DELETEVERTEXARRAYS, DeleteVertexArrays)                                                                          \
    X(DEPTHMASK, DepthMask)                                                                                            \
    X(DISABLE, Disable)                                                                                                \
    X(DRAWARRAYSINSTANCED, DrawArraysInstanced)                                                                        \
    X(DRAWBUFFER, DrawBuffer)                                                                                          \
    X(DRAWELEMENTS, DrawElements)                                                                                      \
    X(ENABLE, Enable)                                                                                                  \
    X(ENABLEVERTEXATTRIBARRAY, EnableVertexAttribArray)                                                                \
    X(FRAMEBUFFERTEXTURE, FramebufferTexture)                                                                          \
    X(FRONTFACE, FrontFace)                                                                                            \
    X(GENBUFFERS, GenBuffers)                                                                                          \
    X(GENERATEMIPMAP, GenerateMipmap)                                                                                  \
    X(GENFRAMEBUFFERS, GenFramebuffers)                                                                                \
    X(GENTEXTURES, GenTextures)                                                                                        \
    X(GENVERTEXARRAYS, GenVertexArrays)                                                                                \
    X(GETPROGRAMINFOLOG, GetProgramInfoLog)                                                                            \
    X(GETPROGRAMIV, GetProgramiv)                                                                                      \
    X(GETSHADERINFOLOG, GetShaderInfoLog)                                                                              \
    X(GETSHADERIV, GetShaderiv)                                                                                        \
    X(GETUNIFORMLOCATION, GetUniformLocation)                                                                          \
    X(LINKPROGRAM, LinkProgram)                                                                                        \
    X(PIXELSTOREI, PixelStorei)                                                                                        \
    X(READBUFFER, ReadBuffer)                                                                                          \
    X(READPIXELS, ReadPixels)                                                                                          \
    X(SHADERSOURCE, ShaderSource)                                                                                      \
    X(TEXIMAGE2D, TexImage2D)                                                                                          \
    X(TEXPARAMETERI, TexParameteri)                                                                                    \
    X(UNIFORM1F, Uniform1f)                                                                                            \
    X(UNIFORM1I, Uniform1i)                                                                                            \
    X(UNIFORM3F, Uniform3f)                                                                                            \
    X(UNIFORM4F, Uniform4f)                                                                                            \
    X(UNIFORM4FV, Uniform4fv)                                                                                          \
    X(UNIFORMMATRIX3X2FV, UniformMatrix3x2fv)                                                                          \
    X(UNIFORMMATRIX4FV, UniformMatrix4fv)                                                                              \
    X(USEPROGRAM, UseProgram)                                                                                          \
    X(VERTEXATTRIB4F, VertexAttrib4f)                                                                                  \
    X(VERTEXATTRIBDIVISOR, VertexAttribDivisor)                                                                        \
    X(VERTEXATTRIBPOINTER, VertexAttribPointer)                                                                        \
    X(VIEWPORT, Viewport)

#define DECLARE_GL_FUNCTION(upper, name) PFNGL##upper##PROC name;
typedef struct {
    GL_FUNCTIONS(DECLARE_GL_FUNCTION)
} GlFunctions;

extern GlFunctions gl;

/* Call it once the window's context is current. */
void load_gl_functions(void);

#endif
