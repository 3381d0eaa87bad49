/* A small game on Quintet's C library: it walks a level of a project or of a built folder, and follows saves. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gl.h"
#include "hero.h"
#include "renderer.h"

static const char USAGE[] =
    "usage: courtyard FOLDER [LEVEL] [PICTURE.ppm]\n"
    "Plays a level of a project or of a built folder. With PICTURE, it walks for a second, saves that and ends.\n"
    "W, A, S and D walk; Shift runs; Space jumps; E waves; the arrows or a drag look around; Esc quits.";

static const float STEP = 1.0f / 60.0f;
/* After a longer frame than this, the game slows down and does not try to catch up. */
static const double LONGEST_FRAME = 0.25;

typedef struct {
    GLFWwindow *window;
    quintet_game game;
    Hero hero;
    Scene scene;
    Renderer renderer;
    /* Presses and drags that no step has taken yet. */
    Controls pending;
    double pointer_x;
    double pointer_y;
    /* The window's title, which names the level or its first error. */
    char title[512];
} App;

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    App *app = glfwGetWindowUserPointer(window);
    if (action != GLFW_PRESS) {
        return;
    }
    app->pending.jumps |= key == GLFW_KEY_SPACE;
    app->pending.waves |= key == GLFW_KEY_E;
    if (key == GLFW_KEY_ESCAPE) {
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    }
}

static void on_pointer(GLFWwindow *window, double x, double y) {
    App *app = glfwGetWindowUserPointer(window);
    if (glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS) {
        app->pending.turn += (float)(x - app->pointer_x) * 0.25f;
        app->pending.tilt += (float)(y - app->pointer_y) * 0.25f;
    }
    app->pointer_x = x;
    app->pointer_y = y;
}

static void on_glfw_error(int code, const char *message) {
    fprintf(stderr, "GLFW error %d: %s\n", code, message);
}

static void open_window(App *app, bool is_for_picture) {
    glfwSetErrorCallback(on_glfw_error);
    if (!glfwInit()) {
        fail("there is no display");
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SRGB_CAPABLE, GLFW_TRUE);
    app->window = glfwCreateWindow(is_for_picture ? 480 : 960, is_for_picture ? 270 : 540, "Quintet", NULL, NULL);
    if (app->window == NULL) {
        fail("OpenGL 3.3 is needed");
    }
    glfwSetWindowUserPointer(app->window, app);
    glfwSetKeyCallback(app->window, on_key);
    glfwSetCursorPosCallback(app->window, on_pointer);
    glfwMakeContextCurrent(app->window);
    glfwSwapInterval(1);
    load_gl_functions();
}

static float axis(const App *app, int positive_key, int negative_key) {
    bool is_positive = glfwGetKey(app->window, positive_key) == GLFW_PRESS;
    bool is_negative = glfwGetKey(app->window, negative_key) == GLFW_PRESS;
    return (float)(is_positive - is_negative);
}

static Controls take_controls(App *app) {
    Controls controls = app->pending;
    app->pending = (Controls){0};
    float forward = axis(app, GLFW_KEY_W, GLFW_KEY_S);
    float right = axis(app, GLFW_KEY_D, GLFW_KEY_A);
    /* Two keys are no faster than one. */
    float length = fmaxf(hypotf(forward, right), 1.0f);
    controls.forward = forward / length;
    controls.right = right / length;
    controls.turn += axis(app, GLFW_KEY_RIGHT, GLFW_KEY_LEFT) * 120.0f * STEP;
    controls.tilt += axis(app, GLFW_KEY_DOWN, GLFW_KEY_UP) * 60.0f * STEP;
    controls.runs = glfwGetKey(app->window, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS;
    return controls;
}

/* A save or a script may have removed the hero, or his Character. */
static void keep_hero(App *app) {
    bool can_walk = false;
    if (quintet_has(app->game, app->hero.entity, "Character", &can_walk) != QUINTET_OK || !can_walk) {
        app->hero = create_hero(app->game);
    }
}

static void step(App *app, const Controls *controls) {
    steer_hero(&app->hero, controls, STEP);
    check(quintet_run_scripts(app->game, STEP));
    check(quintet_tick(app->game, STEP));
    keep_hero(app);
}

static void draw(App *app) {
    int width;
    int height;
    glfwGetFramebufferSize(app->window, &width, &height);
    quintet_camera camera = camera_behind(&app->hero);
    update_scene(&app->scene);
    if (width > 0 && height > 0) {
        draw_scene(&app->renderer, &app->scene, &camera, width, height);
    }
}

static void update_title(App *app) {
    quintet_game_info info;
    check(quintet_describe_game(app->game, &info));
    quintet_problem first = {0};
    size_t count;
    /* There may be more than the one that fits. Errors come first. */
    quintet_problems(app->game, &first, 1, &count);
    char title[sizeof app->title];
    if (first.is_error) {
        snprintf(title, sizeof title, "%s: %s", first.path, first.message);
    } else {
        snprintf(title, sizeof title, "%s", info.level);
    }
    if (strcmp(title, app->title) != 0) {
        strcpy(app->title, title);
        glfwSetWindowTitle(app->window, title);
        fprintf(stderr, "%s\n", title);
    }
}

static void play(App *app) {
    if (quintet_watch(app->game) != QUINTET_OK) {
        fprintf(stderr, "warning: %s\n", quintet_last_error());
    }
    double last_frame = glfwGetTime();
    double lag = 0.0;
    while (!glfwWindowShouldClose(app->window)) {
        glfwPollEvents();
        double now = glfwGetTime();
        lag += fmin(now - last_frame, LONGEST_FRAME);
        last_frame = now;
        while (lag >= STEP) {
            Controls controls = take_controls(app);
            step(app, &controls);
            lag -= STEP;
        }
        draw(app);
        update_title(app);
        glfwSwapBuffers(app->window);
    }
}

static void save_picture(const App *app, const char *path) {
    int width;
    int height;
    glfwGetFramebufferSize(app->window, &width, &height);
    FILE *file = fopen(path, "wb");
    if (file == NULL) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    LIST_OF(unsigned char) row = {0};
    RESERVE(row, (size_t)width * 3);
    fprintf(file, "P6\n%d %d\n255\n", width, height);
    gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int y = height - 1; y >= 0; y--) {
        gl.ReadPixels(0, y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row.items);
        fwrite(row.items, 3, (size_t)width, file);
    }
    free(row.items);
    if (fclose(file) != 0) {
        fail("the picture could not be written");
    }
}

static void take_picture(App *app, const char *path) {
    const Controls walking = {.forward = 1.0f};
    for (int steps = 0; steps < 60; steps++) {
        step(app, &walking);
    }
    draw(app);
    save_picture(app, path);
}

int main(int argument_count, char **arguments) {
    if (argument_count < 2 || argument_count > 4 || arguments[1][0] == '-') {
        fprintf(stderr, "%s\n", USAGE);
        return 2;
    }
    const char *level = argument_count > 2 ? arguments[2] : "levels/courtyard.level.ron";
    const char *picture = argument_count > 3 ? arguments[3] : NULL;

    App app = {0};
    check(quintet_check_version(QUINTET_ABI, QUINTET_REVISION));
    check(quintet_open(arguments[1], &app.game));
    check(quintet_load_level(app.game, level));
    app.hero = create_hero(app.game);
    open_window(&app, picture != NULL);
    app.scene = create_scene(app.game);
    app.renderer = create_renderer();

    if (picture != NULL) {
        take_picture(&app, picture);
    } else {
        play(&app);
    }

    free_renderer(&app.renderer);
    free_scene(&app.scene);
    check(quintet_close(app.game));
    glfwTerminate();
    return EXIT_SUCCESS;
}
