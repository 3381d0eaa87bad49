cmake_minimum_required(VERSION 3.16)
project(courtyard C)

find_package(Quintet REQUIRED)
find_package(glfw3 REQUIRED)

add_executable(courtyard gl.c hero.c main.c math3d.c renderer.c resources.c scene.c shaders.c support.c)
set_target_properties(courtyard PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
# Quintet::quintet_static leaves no library to ship.
target_link_libraries(courtyard PRIVATE Quintet::quintet glfw)
if(UNIX)
    target_link_libraries(courtyard PRIVATE m)
endif()
