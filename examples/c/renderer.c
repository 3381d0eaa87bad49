#include "renderer.h"

#include <math.h>
#include <stdlib.h>

#include "math3d.h"
#include "shaders.h"

enum {
    SHADOW_MAP_SIZE = 2048,
    SHADOW_MAP_UNIT = 1
};
/* Shadows fall within a square of this many metres around the camera. */
static const float SHADOW_REACH = 80.0f;
/* Text on the screen is measured as if the screen were this many metres high. */
static const float SCREEN_HEIGHT = 10.0f;
static const quintet_vec3 SKY_COLOR = {0.42f, 0.56f, 0.8f};
static const quintet_vec3 SKY_LIGHT = {0.42f, 0.47f, 0.56f};

typedef enum {
    SHADOW_PASS,
    OPAQUE_PASS,
    BLENDED_PASS,
    SCREEN_PASS
} Pass;

/* What one picture is drawn from. */
typedef struct {
    Renderer *renderer;
    Scene *scene;
    quintet_mat4 world_from_camera;
    quintet_mat4 clip_from_world;
    float aspect;
} Frame;

static void create_shadow_map(Renderer *renderer) {
    gl.GenTextures(1, &renderer->shadow_map);
    gl.ActiveTexture(GL_TEXTURE0 + SHADOW_MAP_UNIT);
    gl.BindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_MAP_SIZE, SHADOW_MAP_SIZE, 0, GL_DEPTH_COMPONENT,
                  GL_FLOAT, NULL);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0);

    gl.GenFramebuffers(1, &renderer->shadow_framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    gl.FramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, renderer->shadow_map, 0);
    gl.DrawBuffer(GL_NONE);
    gl.ReadBuffer(GL_NONE);
}

/* Each particle is an instance of a square, read straight from the library's struct. */
static void create_particle_array(Renderer *renderer) {
    gl.GenVertexArrays(1, &renderer->particle_array);
    gl.BindVertexArray(renderer->particle_array);
    gl.GenBuffers(1, &renderer->particle_buffer);
    gl.BindBuffer(GL_ARRAY_BUFFER, renderer->particle_buffer);
    const size_t offsets[] = {offsetof(quintet_particle, position), offsetof(quintet_particle, color)};
    for (GLuint location = 0; location < 2; location++) {
        gl.EnableVertexAttribArray(location);
        gl.VertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, sizeof(quintet_particle), (void *)offsets[location]);
        gl.VertexAttribDivisor(location, 1);
    }
}

Renderer create_renderer(void) {
    Renderer renderer = {0};
    renderer.surface_program = compile_surface_program();
    renderer.shadow_program = compile_shadow_program();
    renderer.particle_program = compile_particle_program();
    create_shadow_map(&renderer);
    create_particle_array(&renderer);
    gl.GenBuffers(1, &renderer.joint_buffer);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, 0, renderer.joint_buffer);
    gl.BufferData(GL_UNIFORM_BUFFER, MAX_JOINTS * sizeof(quintet_mat4), NULL, GL_DYNAMIC_DRAW);
    gl.Enable(GL_FRAMEBUFFER_SRGB);
    return renderer;
}

void free_renderer(Renderer *renderer) {
    free(renderer->particles.items);
}

static void use_program(const Frame *frame, GLuint program) {
    frame->renderer->program = program;
    gl.UseProgram(program);
}

static GLint uniform(const Frame *frame, const char *name) {
    return gl.GetUniformLocation(frame->renderer->program, name);
}

static void set_vector(const Frame *frame, const char *name, quintet_vec3 value) {
    gl.Uniform3f(uniform(frame, name), value.x, value.y, value.z);
}

static void set_matrix(const Frame *frame, const char *name, quintet_mat4 value) {
    gl.UniformMatrix4fv(uniform(frame, name), 1, GL_FALSE, value.m);
}

static void set_enabled(GLenum capability, bool is_on) {
    if (is_on) {
        gl.Enable(capability);
    } else {
        gl.Disable(capability);
    }
}

static void set_color_map(const Frame *frame, quintet_image image, bool is_srgb) {
    gl.Uniform1i(uniform(frame, "has_color_map"), image != QUINTET_NONE);
    if (image != QUINTET_NONE) {
        gl.BindTexture(GL_TEXTURE_2D, find_texture(&frame->scene->resources, image, is_srgb));
    }
}

static void set_material(const Frame *frame, quintet_material handle, const quintet_material_info *material) {
    quintet_map map;
    check(quintet_material_map(frame->scene->game, handle, QUINTET_MAP_COLOR, &map));
    set_color_map(frame, map.image, map.is_srgb);
    gl.UniformMatrix3x2fv(uniform(frame, "map_from_uv"), 1, GL_FALSE, map.transform);

    /* Glass is only faded, since this renderer cannot bend light. */
    quintet_vec4 color = material->base_color;
    float opacity = color.w * (1.0f - 0.8f * material->transmission);
    gl.Uniform4f(uniform(frame, "base_color"), color.x, color.y, color.z, opacity);
    bool glows_evenly = (material->maps & (1u << QUINTET_MAP_EMISSION)) == 0;
    set_vector(frame, "emission", scaled(material->emission, glows_evenly ? frame->scene->environment.glow : 0.0f));
    bool is_cut_out = material->alpha == QUINTET_ALPHA_CUT_OUT;
    gl.Uniform1f(uniform(frame, "alpha_cutoff"), is_cut_out ? material->alpha_cutoff : 0.0f);
    gl.Uniform1f(uniform(frame, "distance_range"), material->distance_range);
    gl.Uniform4f(uniform(frame, "distance_edge"), material->distance_outset, material->distance_softness,
                 material->is_distance_hollow, material->is_distance_in_alpha);
    gl.Uniform1i(uniform(frame, "is_unlit"), material->is_unlit);
    gl.Uniform1i(uniform(frame, "is_triplanar"), material->mapping != QUINTET_MAPPING_UV);
    gl.BlendFunc(GL_SRC_ALPHA, material->alpha == QUINTET_ALPHA_ADDITIVE ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
}

static bool belongs_to(Pass pass, const quintet_part *part, const quintet_material_info *material) {
    if (part->facing == QUINTET_FACING_SCREEN) {
        return pass == SCREEN_PASS;
    }
    bool is_blended = material->alpha == QUINTET_ALPHA_BLEND || material->alpha == QUINTET_ALPHA_ADDITIVE;
    if (is_blended || material->transmission > 0.0f) {
        return pass == BLENDED_PASS;
    }
    return pass == OPAQUE_PASS || pass == SHADOW_PASS;
}

static quintet_mat4 place_of(const Frame *frame, const quintet_part *part) {
    if (part->facing == QUINTET_FACING_CAMERA) {
        return turned_like(part->world_from_part, &frame->world_from_camera);
    }
    if (part->facing == QUINTET_FACING_SCREEN) {
        quintet_mat4 upright = identity();
        quintet_mat4 place = turned_like(part->world_from_part, &upright);
        place.m[12] = (part->anchor.x - 0.5f) * SCREEN_HEIGHT * frame->aspect;
        place.m[13] = (0.5f - part->anchor.y) * SCREEN_HEIGHT;
        place.m[14] = 0.0f;
        return place;
    }
    return part->world_from_part;
}

static void draw_part(const Frame *frame, Pass pass, const quintet_part *part) {
    quintet_material_info material;
    check(quintet_describe_material(frame->scene->game, part->material, &material));
    if (!belongs_to(pass, part, &material)) {
        return;
    }
    if (pass != SHADOW_PASS) {
        set_material(frame, part->material, &material);
    }
    quintet_mat4 place = place_of(frame, part);
    set_matrix(frame, "world_from_part", place);
    set_enabled(GL_CULL_FACE, pass != SHADOW_PASS && !material.is_double_sided);
    gl.FrontFace(is_mirrored(&place) ? GL_CW : GL_CCW);

    bool is_skinned = part->joint_count > 0 && part->joint_count <= MAX_JOINTS;
    gl.Uniform1i(uniform(frame, "is_skinned"), is_skinned);
    if (is_skinned) {
        gl.BufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)(part->joint_count * sizeof *part->joints), part->joints);
    }
    const Mesh *mesh = find_mesh(&frame->scene->resources, part->mesh);
    gl.BindVertexArray(mesh->vertex_array);
    /* These stand for the attributes that a mesh lacks. */
    gl.VertexAttrib4f(NORMAL, 0, 0, 0, 0);
    gl.VertexAttrib4f(COLOR, 1, 1, 1, 1);
    gl.DrawElements(mesh->topology, mesh->index_count, GL_UNSIGNED_INT, NULL);
}

static void draw_pass(const Frame *frame, Pass pass) {
    const Scene *scene = frame->scene;
    set_enabled(GL_BLEND, pass == BLENDED_PASS || pass == SCREEN_PASS);
    set_enabled(GL_DEPTH_TEST, pass != SCREEN_PASS);
    gl.DepthMask(pass != BLENDED_PASS);
    for (size_t index = 0; index < scene->brushes.count; index++) {
        draw_part(frame, pass, &scene->brushes.items[index]);
    }
    for (size_t entity = 0; entity < scene->entities.capacity; entity++) {
        const Parts *parts = &scene->entities.items[entity];
        for (size_t index = 0; index < parts->count; index++) {
            if (!parts->items[index].is_brushwork) {
                draw_part(frame, pass, &parts->items[index]);
            }
        }
    }
}

/* The level's first sun, or one that gives no light. */
static quintet_light find_sun(const Scene *scene) {
    for (size_t index = 0; index < scene->lights.count; index++) {
        if (scene->lights.items[index].kind == QUINTET_LIGHT_SUN) {
            return scene->lights.items[index];
        }
    }
    return (quintet_light){.direction = {0, -1, 0}};
}

/* Returns the matrix from the world into the map. */
static quintet_mat4 draw_shadow_map(const Frame *frame, const quintet_light *sun) {
    /* Moving it in steps keeps the shadows' edges from crawling. */
    quintet_vec3 eye = column(&frame->world_from_camera, 3);
    quintet_vec3 center = vec3(8 * roundf(eye.x / 8), 8 * roundf(eye.y / 8), 8 * roundf(eye.z / 8));
    quintet_mat4 sun_from_world = inverse_of_rigid(facing(center, sun->direction));
    quintet_mat4 shadow_from_world = multiply(orthographic(SHADOW_REACH, 1, -200, 200), sun_from_world);

    gl.BindFramebuffer(GL_FRAMEBUFFER, frame->renderer->shadow_framebuffer);
    gl.Viewport(0, 0, SHADOW_MAP_SIZE, SHADOW_MAP_SIZE);
    gl.DepthMask(GL_TRUE);
    gl.Clear(GL_DEPTH_BUFFER_BIT);
    if (sun->casts_shadows) {
        use_program(frame, frame->renderer->shadow_program);
        set_matrix(frame, "clip_from_world", shadow_from_world);
        draw_pass(frame, SHADOW_PASS);
    }
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    return shadow_from_world;
}

static quintet_vec4 with_w(quintet_vec3 vector, float w) {
    return (quintet_vec4){vector.x, vector.y, vector.z, w};
}

/* Moves the lamp that is nearest to `eye`, of those from `first` on, to the place `first`. False if there is none. */
static bool bring_nearest_lamp_to(Scene *scene, size_t first, quintet_vec3 eye) {
    quintet_light *nearest = NULL;
    for (size_t index = first; index < scene->lights.count; index++) {
        quintet_light *light = &scene->lights.items[index];
        bool is_nearer = nearest == NULL || distance(light->position, eye) < distance(nearest->position, eye);
        if (light->kind != QUINTET_LIGHT_SUN && is_nearer) {
            nearest = light;
        }
    }
    if (nearest == NULL) {
        return false;
    }
    quintet_light displaced = scene->lights.items[first];
    scene->lights.items[first] = *nearest;
    *nearest = displaced;
    return true;
}

static void set_lamps(const Frame *frame) {
    quintet_vec4 packed[MAX_LIGHTS][3] = {{{0}}};
    size_t count = 0;
    while (count < MAX_LIGHTS && bring_nearest_lamp_to(frame->scene, count, column(&frame->world_from_camera, 3))) {
        const quintet_light *lamp = &frame->scene->lights.items[count];
        bool is_spot = lamp->kind == QUINTET_LIGHT_SPOT;
        float edge = is_spot ? cosf(lamp->outer_angle * RADIANS_PER_DEGREE) : -3.0f;
        float core = is_spot ? cosf(lamp->inner_angle * RADIANS_PER_DEGREE) : -2.0f;
        packed[count][0] = with_w(lamp->position, lamp->range);
        packed[count][1] = with_w(scaled(lamp->color, lamp->intensity), edge);
        packed[count][2] = with_w(lamp->direction, fmaxf(core, edge + 0.001f));
        count++;
    }
    gl.Uniform1i(uniform(frame, "light_count"), (GLint)count);
    gl.Uniform4fv(uniform(frame, "lights"), MAX_LIGHTS * 3, &packed[0][0].x);
}

static void draw_particles(const Frame *frame) {
    Renderer *renderer = frame->renderer;
    use_program(frame, renderer->particle_program);
    set_matrix(frame, "clip_from_world", frame->clip_from_world);
    set_matrix(frame, "world_from_camera", frame->world_from_camera);
    gl.Disable(GL_CULL_FACE);
    gl.BindVertexArray(renderer->particle_array);
    gl.BindBuffer(GL_ARRAY_BUFFER, renderer->particle_buffer);
    for (size_t index = 0; index < frame->scene->emitters.count; index++) {
        quintet_emitter emitter = frame->scene->emitters.items[index];
        quintet_emitter_info info;
        check(quintet_describe_emitter(emitter, &info));
        FILL(renderer->particles, quintet_emitter_particles, emitter);

        set_color_map(frame, info.image, true);
        float glow = info.glow * frame->scene->environment.exposure_factor;
        gl.Uniform1f(uniform(frame, "brightness"), info.glow > 0.0f ? glow : 1.0f);
        gl.BlendFunc(GL_SRC_ALPHA, info.is_additive ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
        GLsizeiptr size = (GLsizeiptr)(renderer->particles.count * sizeof(quintet_particle));
        gl.BufferData(GL_ARRAY_BUFFER, size, renderer->particles.items, GL_STREAM_DRAW);
        gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)renderer->particles.count);
    }
}

static void clear_to_background(const quintet_environment *environment) {
    quintet_vec3 color = scaled(SKY_COLOR, environment->intensity * environment->exposure_factor);
    if (environment->has_background_color) {
        color = environment->background_color;
    }
    gl.ClearColor(color.x, color.y, color.z, 1.0f);
    gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static quintet_mat4 projection_of(const quintet_camera *camera, float aspect) {
    if (camera->is_orthographic) {
        return orthographic(camera->height, aspect, camera->near_distance, camera->far_distance);
    }
    return perspective(camera->field_of_view, aspect, camera->near_distance, camera->far_distance);
}

void draw_scene(Renderer *renderer, Scene *scene, const quintet_camera *camera, int width, int height) {
    Frame frame = {.renderer = renderer, .scene = scene, .world_from_camera = camera->world_from_camera};
    frame.aspect = (float)width / (float)height;
    frame.clip_from_world = multiply(projection_of(camera, frame.aspect), inverse_of_rigid(camera->world_from_camera));
    quintet_light sun = find_sun(scene);
    quintet_mat4 shadow_from_world = draw_shadow_map(&frame, &sun);

    gl.Viewport(0, 0, width, height);
    clear_to_background(&scene->environment);
    use_program(&frame, renderer->surface_program);
    set_matrix(&frame, "clip_from_world", frame.clip_from_world);
    set_matrix(&frame, "shadow_from_world", shadow_from_world);
    gl.Uniform1i(uniform(&frame, "shadow_map"), SHADOW_MAP_UNIT);
    gl.Uniform1f(uniform(&frame, "exposure"), scene->environment.exposure_factor);
    set_vector(&frame, "sky_light", scaled(SKY_LIGHT, scene->environment.intensity));
    set_vector(&frame, "sun_light", scaled(sun.color, sun.intensity));
    set_vector(&frame, "to_sun", scaled(sun.direction, -1.0f));
    set_lamps(&frame);
    draw_pass(&frame, OPAQUE_PASS);
    draw_pass(&frame, BLENDED_PASS);
    draw_particles(&frame);

    use_program(&frame, renderer->surface_program);
    set_matrix(&frame, "clip_from_world", orthographic(SCREEN_HEIGHT, frame.aspect, -100, 100));
    draw_pass(&frame, SCREEN_PASS);
}
