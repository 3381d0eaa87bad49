# Gives the targets Quintet::quintet, which is shared, and Quintet::quintet_static.

if(TARGET Quintet::quintet)
    return()
endif()
get_filename_component(_quintet_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(Quintet::quintet SHARED IMPORTED)
set_target_properties(Quintet::quintet PROPERTIES
    IMPORTED_LOCATION "${_quintet_prefix}/lib/@SHARED@"
    INTERFACE_INCLUDE_DIRECTORIES "${_quintet_prefix}/include")

add_library(Quintet::quintet_static STATIC IMPORTED)
set_target_properties(Quintet::quintet_static PROPERTIES
    IMPORTED_LOCATION "${_quintet_prefix}/lib/libquintet.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_quintet_prefix}/include"
    INTERFACE_LINK_LIBRARIES "@SYSTEM_LIBRARIES@")

unset(_quintet_prefix)
