/* Most components fit the stack. */
static inline bool game_json_get_component(quintet_game source, quintet_entity entity, const char *name,
                                           const game_json_type *type, void *component, void **blocks) {
    char usual[1024];
    char *large = NULL;
    size_t length = 0;
    quintet_status status = quintet_get_json(source, entity, name, usual, sizeof usual, &length);
    if (status == QUINTET_SHORT_BUFFER)
        large = (char *)malloc(length + 1);
    if (large)
        status = quintet_get_json(source, entity, name, large, length + 1, &length);
    const char *json = large ? large : usual;
    bool is_read = game_json_read_component(status == QUINTET_OK ? json : NULL, type, component, blocks);
    free(large);
    return is_read;
}
