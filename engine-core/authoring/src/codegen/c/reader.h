/* Reads JSON into structs, by the tables that follow. */

enum {
    game_json_max_digits = 60
};

typedef enum game_json_kind {
    game_json_is_bool,
    game_json_is_int,
    game_json_is_float,
    game_json_is_text,
    game_json_is_reference,
    game_json_is_vector,
    game_json_is_option,
    game_json_is_list,
    game_json_is_struct,
    game_json_is_enum,
    game_json_is_flags
} game_json_kind;

typedef struct game_json_type game_json_type;

/* A field, a variant or a flag. */
typedef struct game_json_member {
    const char *name;
    const game_json_type *type;
    size_t offset;
    int64_t number;
} game_json_member;

struct game_json_type {
    game_json_kind kind;
    size_t size;
    /* NULL stands for zeros. */
    const void *initial;
    /* Up to one that has no name. */
    const game_json_member *members;
    /* What an option or a list holds. */
    const game_json_type *item;
    /* The offset of an option's value or of a list's count, or the size of an enum's number. */
    size_t detail;
};

/* What comes before each allocation. The number aligns what follows. */
typedef union game_json_block {
    union game_json_block *next;
    int64_t aligned;
} game_json_block;

typedef struct game_json_memory {
    game_json_block *blocks;
    bool has_run_out;
} game_json_memory;

static inline void *game_json_allocate(game_json_memory *memory, size_t count, size_t size) {
    game_json_block *block = NULL;
    if (count <= (SIZE_MAX - sizeof *block) / size)
        block = (game_json_block *)malloc(sizeof *block + count * size);
    if (!block) {
        memory->has_run_out = true;
        return NULL;
    }
    block->next = memory->blocks;
    memory->blocks = block;
    return block + 1;
}

static inline void game_json_release(void *blocks) {
    game_json_block *block = (game_json_block *)blocks;
    while (block) {
        game_json_block *next = block->next;
        free(block);
        block = next;
    }
}

/* For these readers the JSON is known to be valid. Each returns whether it fits, and changes nothing if not. */

static inline bool game_json_read_int(const char *at, int64_t *out) {
    bool is_negative = *at == '-';
    uint64_t limit = (uint64_t)INT64_MAX + (is_negative ? 1u : 0u), magnitude = 0;
    if (is_negative)
        at++;
    if (!game_json_is_digit(*at))
        return false;
    for (; game_json_is_digit(*at); at++) {
        uint64_t digit = (uint64_t)(*at - '0');
        if (magnitude > (limit - digit) / 10)
            return false;
        magnitude = magnitude * 10 + digit;
    }
    if (*at == '.' || *at == 'e' || *at == 'E')
        return false;
    *out = is_negative && magnitude > 0 ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
    return true;
}

/* strtof is given the digits and a power of ten, since it takes the decimal point from the locale. */
static inline bool game_json_read_float(const char *at, float *out) {
    char text[game_json_max_digits + 32];
    size_t length = 0;
    long long power = 0;
    bool is_fraction = false;
    if (!game_json_skip_number(at))
        return false;
    text[length++] = *at == '-' ? *at++ : '+';
    text[length++] = '0';
    for (; game_json_is_digit(*at) || *at == '.'; at++) {
        if (*at == '.') {
            is_fraction = true;
            continue;
        }
        if (is_fraction)
            power--;
        if (length >= game_json_max_digits)
            power++;
        else if (length > 2 || *at != '0')
            text[length++] = *at;
    }
    if (*at == 'e' || *at == 'E') {
        long long written = strtoll(at + 1, NULL, 10);
        power += written > INT32_MAX ? INT32_MAX : written < INT32_MIN ? INT32_MIN : written;
    }
    snprintf(text + length, sizeof text - length, "e%d", (int)(power > 999 ? 999 : power < -999 ? -999 : power));
    float number = strtof(text, NULL);
    if (number > FLT_MAX || number < -FLT_MAX)
        return false;
    *out = number;
    return true;
}

static inline bool game_json_read_text(const char *at, const char **out, game_json_memory *memory) {
    if (*at != '"')
        return false;
    size_t size = (size_t)(game_json_skip_string(at) - at);
    char *text = (char *)game_json_allocate(memory, size, 1);
    if (!text || !game_json_copy_text(at, text, size))
        return false;
    *out = text;
    return true;
}

static inline bool game_json_read_vector(const char *at, size_t size, char *out) {
    float numbers[4];
    const char *item = *at == '[' ? game_json_first(at) : NULL;
    for (size_t axis = 0; axis < size / sizeof(float); axis++, item = game_json_next(item)) {
        if (!item || !game_json_read_float(item, &numbers[axis]))
            return false;
    }
    if (item)
        return false;
    memcpy(out, numbers, size);
    return true;
}

static inline void game_json_reset(const game_json_type *type, char *out) {
    if (type->initial)
        memcpy(out, type->initial, type->size);
    else
        memset(out, 0, type->size);
}

static inline const game_json_member *game_json_member_named(const game_json_type *type, const char *string) {
    for (const game_json_member *member = type->members; member->name; member++) {
        if (game_json_equals(string, member->name))
            return member;
    }
    return NULL;
}

static inline bool game_json_read_value(const char *at, const game_json_type *type, char *out,
                                        game_json_memory *memory);

static inline bool game_json_read_list(const char *at, const game_json_type *type, char *out,
                                       game_json_memory *memory) {
    size_t count = 0;
    char *items = NULL;
    if (*at != '[')
        return false;
    for (const char *item = game_json_first(at); item; item = game_json_next(item))
        count++;
    if (count > 0) {
        items = (char *)game_json_allocate(memory, count, type->item->size);
        if (!items)
            return false;
        char *slot = items;
        for (const char *item = game_json_first(at); item; item = game_json_next(item), slot += type->item->size) {
            game_json_reset(type->item, slot);
            game_json_read_value(item, type->item, slot, memory);
        }
    }
    memcpy(out, &items, sizeof items);
    memcpy(out + type->detail, &count, sizeof count);
    return true;
}

static inline bool game_json_read_struct(const char *at, const game_json_type *type, char *out,
                                         game_json_memory *memory) {
    if (*at != '{')
        return false;
    game_json_reset(type, out);
    for (const char *key = game_json_first(at); key; key = game_json_next(key)) {
        const game_json_member *field = game_json_member_named(type, key);
        if (field)
            game_json_read_value(game_json_value_of(key), field->type, out + field->offset, memory);
    }
    return true;
}

/* The compiler chooses how large an enum is. */
static inline void game_json_store_number(int64_t number, size_t size, char *out) {
    uint8_t byte = (uint8_t)number;
    uint16_t half = (uint16_t)number;
    uint32_t word = (uint32_t)number;
    const void *sized = &number;
    if (size == sizeof byte)
        sized = &byte;
    if (size == sizeof half)
        sized = &half;
    if (size == sizeof word)
        sized = &word;
    memcpy(out, sized, size);
}

static inline bool game_json_read_enum(const char *at, const game_json_type *type, char *out,
                                       game_json_memory *memory) {
    const char *name = *at == '{' ? game_json_first(at) : at;
    const game_json_member *variant = game_json_member_named(type, name);
    if (!variant)
        return false;
    game_json_reset(type, out);
    game_json_store_number(variant->number, type->detail, out);
    if (*at == '{' && variant->type) {
        game_json_read_value(game_json_value_of(name), variant->type, out + variant->offset, memory);
    }
    return true;
}

static inline bool game_json_read_flags(const char *at, const game_json_type *type, char *out) {
    uint64_t bits = 0;
    if (*at != '[')
        return false;
    for (const char *name = game_json_first(at); name; name = game_json_next(name)) {
        const game_json_member *flag = game_json_member_named(type, name);
        if (flag)
            bits |= (uint64_t)flag->number;
    }
    memcpy(out, &bits, sizeof bits);
    return true;
}

static inline bool game_json_read_value(const char *at, const game_json_type *type, char *out,
                                        game_json_memory *memory) {
    void *place = out;
    bool may_be_null = type->kind == game_json_is_reference || type->kind == game_json_is_option;
    if (*at == 'n' && may_be_null) {
        game_json_reset(type, out);
        return true;
    }
    switch (type->kind) {
    case game_json_is_bool:
        if (*at != 't' && *at != 'f')
            return false;
        *(bool *)place = *at == 't';
        return true;
    case game_json_is_option:
        if (!game_json_read_value(at, type->item, out + type->detail, memory))
            return false;
        *(bool *)place = true;
        return true;
    case game_json_is_int:
        return game_json_read_int(at, (int64_t *)place);
    case game_json_is_float:
        return game_json_read_float(at, (float *)place);
    case game_json_is_text:
    case game_json_is_reference:
        return game_json_read_text(at, (const char **)place, memory);
    case game_json_is_vector:
        return game_json_read_vector(at, type->size, out);
    case game_json_is_list:
        return game_json_read_list(at, type, out, memory);
    case game_json_is_struct:
        return game_json_read_struct(at, type, out, memory);
    case game_json_is_enum:
        return game_json_read_enum(at, type, out, memory);
    case game_json_is_flags:
        return game_json_read_flags(at, type, out);
    }
    return false;
}

/* `blocks` is the field of `component` that holds its memory. */
static inline bool game_json_read_component(const char *json, const game_json_type *type, void *component,
                                            void **blocks) {
    game_json_memory memory = {NULL, false};
    const char *at = game_json_skip_space(json);
    bool is_read = game_json_skip_value(at, 0) && game_json_read_struct(at, type, (char *)component, &memory);
    if (is_read && !memory.has_run_out) {
        *blocks = memory.blocks;
        return true;
    }
    game_json_release(memory.blocks);
    game_json_reset(type, (char *)component);
    return false;
}

GAME_CONSTANT char *const game_json_empty_text = "";

GAME_CONSTANT game_json_type game_json_type_bool = {game_json_is_bool, sizeof(bool), NULL, NULL, NULL, 0};
GAME_CONSTANT game_json_type game_json_type_int = {game_json_is_int, sizeof(int64_t), NULL, NULL, NULL, 0};
GAME_CONSTANT game_json_type game_json_type_float = {game_json_is_float, sizeof(float), NULL, NULL, NULL, 0};
GAME_CONSTANT game_json_type game_json_type_text = {
    game_json_is_text, sizeof(char *), &game_json_empty_text, NULL, NULL, 0};
GAME_CONSTANT game_json_type game_json_type_reference = {game_json_is_reference, sizeof(char *), NULL, NULL, NULL, 0};
GAME_CONSTANT game_json_type game_json_type_vec2 = {game_json_is_vector, sizeof(game_vec2), NULL, NULL, NULL, 0};
GAME_CONSTANT game_json_type game_json_type_vec3 = {game_json_is_vector, sizeof(game_vec3), NULL, NULL, NULL, 0};
GAME_CONSTANT game_json_type game_json_type_vec4 = {game_json_is_vector, sizeof(game_vec4), NULL, NULL, NULL, 0};
