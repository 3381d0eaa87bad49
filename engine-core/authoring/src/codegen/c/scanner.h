/* Finds and checks values in JSON text. Nothing from here on is meant to be used directly, unless it is named above. */

enum {
    game_json_max_depth = 512
};

static inline const char *game_json_skip_space(const char *at) {
    while (at && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    return at;
}

/* What follows `word`, if that is next. */
static inline const char *game_json_skip_word(const char *at, const char *word) {
    at = game_json_skip_space(at);
    if (!at)
        return NULL;
    for (; *word; word++, at++) {
        if (*at != *word)
            return NULL;
    }
    return at;
}

static inline bool game_json_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static inline const char *game_json_skip_digits(const char *at) {
    if (!game_json_is_digit(*at))
        return NULL;
    while (game_json_is_digit(*at))
        at++;
    return at;
}

static inline const char *game_json_skip_number(const char *at) {
    at = game_json_skip_digits(*at == '-' ? at + 1 : at);
    if (at && *at == '.')
        at = game_json_skip_digits(at + 1);
    if (at && (*at == 'e' || *at == 'E'))
        at = game_json_skip_digits(at[1] == '+' || at[1] == '-' ? at + 2 : at + 1);
    return at;
}

/* The number in an escape of a backslash, a u and four digits; or -1 if none is next. */
static inline long game_json_code_unit(const char *at) {
    long unit = 0;
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int place = 2; place < 6; place++) {
        char digit = at[place];
        if (game_json_is_digit(digit))
            unit = unit * 16 + (digit - '0');
        else if (digit >= 'a' && digit <= 'f')
            unit = unit * 16 + (digit - 'a' + 10);
        else if (digit >= 'A' && digit <= 'F')
            unit = unit * 16 + (digit - 'A' + 10);
        else
            return -1;
    }
    return unit;
}

static inline size_t game_json_encode_utf8(long code, char bytes[4]) {
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    long lead = length == 1 ? 0 : length == 2 ? 0xC0 : length == 3 ? 0xE0 : 0xF0;
    for (size_t place = length - 1; place > 0; place--) {
        bytes[place] = (char)(0x80 | (code & 0x3F));
        code >>= 6;
    }
    bytes[0] = (char)(lead | code);
    return length;
}

/* Takes one byte or escape of a string. Returns how many bytes that gives: none at the string's end or at a fault. */
static inline size_t game_json_take_letter(const char **cursor, char bytes[4]) {
    const char *escapes = "\"\\/bfnrt", *meanings = "\"\\/\b\f\n\r\t";
    const char *at = *cursor;
    if (*at == '"' || (unsigned char)*at < 0x20)
        return 0;
    if (*at != '\\') {
        bytes[0] = *at;
        *cursor += 1;
        return 1;
    }
    const char *escape = at[1] ? strchr(escapes, at[1]) : NULL;
    if (escape) {
        bytes[0] = meanings[escape - escapes];
        *cursor += 2;
        return 1;
    }
    long code = game_json_code_unit(at);
    if (code < 0)
        return 0;
    *cursor += 6;
    long low = game_json_code_unit(*cursor);
    if (code >= 0xD800 && code < 0xDC00 && low >= 0xDC00 && low < 0xE000) {
        code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
        *cursor += 6;
    } else if (code >= 0xD800 && code < 0xE000) {
        code = 0xFFFD;
    }
    return game_json_encode_utf8(code, bytes);
}

static inline const char *game_json_skip_string(const char *at) {
    char bytes[4];
    at = game_json_skip_word(at, "\"");
    if (!at)
        return NULL;
    while (game_json_take_letter(&at, bytes) > 0)
        continue;
    return *at == '"' ? at + 1 : NULL;
}

/* Given a key, what follows its colon. */
static inline const char *game_json_value_of(const char *key) {
    return game_json_skip_space(game_json_skip_word(game_json_skip_string(key), ":"));
}

/* What follows the value, or NULL if it is not valid. */
static inline const char *game_json_skip_value(const char *at, int depth) {
    at = game_json_skip_space(at);
    if (!at || depth > game_json_max_depth)
        return NULL;
    if (*at == '"')
        return game_json_skip_string(at);
    if (*at == 't')
        return game_json_skip_word(at, "true");
    if (*at == 'f')
        return game_json_skip_word(at, "false");
    if (*at == 'n')
        return game_json_skip_word(at, "null");
    if (*at != '{' && *at != '[')
        return game_json_skip_number(at);
    bool is_object = *at == '{';
    const char *closing = is_object ? "}" : "]";
    const char *end = game_json_skip_word(++at, closing);
    while (at && !end) {
        at = game_json_skip_value(is_object ? game_json_value_of(at) : at, depth + 1);
        end = game_json_skip_word(at, closing);
        at = game_json_skip_word(at, ",");
    }
    return end;
}

static inline bool game_json_equals(const char *string, const char *text) {
    char bytes[4];
    size_t length;
    const char *at = game_json_skip_word(string, "\"");
    if (!at)
        return false;
    while ((length = game_json_take_letter(&at, bytes)) > 0) {
        for (size_t place = 0; place < length; place++, text++) {
            if (!*text || *text != bytes[place])
                return false;
        }
    }
    return *at == '"' && !*text;
}

static inline const char *game_json_first(const char *container) {
    const char *at = game_json_skip_space(container);
    if (!at || (*at != '[' && *at != '{'))
        return NULL;
    at = game_json_skip_space(at + 1);
    return *at == ']' || *at == '}' || !*at ? NULL : at;
}

static inline const char *game_json_next(const char *item) {
    const char *value = game_json_value_of(item);
    const char *end = game_json_skip_value(value ? value : item, 0);
    return game_json_skip_space(game_json_skip_word(end, ","));
}

static inline const char *game_json_find(const char *object, const char *key) {
    for (const char *at = game_json_first(object); at; at = game_json_next(at)) {
        if (game_json_equals(at, key))
            return game_json_value_of(at);
    }
    return NULL;
}

static inline bool game_json_copy_text(const char *string, char *buffer, size_t size) {
    char bytes[4];
    size_t length, used = 0;
    if (size == 0)
        return false;
    buffer[0] = 0;
    if (!game_json_skip_string(string))
        return false;
    const char *at = game_json_skip_word(string, "\"");
    while ((length = game_json_take_letter(&at, bytes)) > 0) {
        for (size_t place = 0; place < length; place++) {
            if (used + 1 >= size) {
                buffer[0] = 0;
                return false;
            }
            buffer[used++] = bytes[place];
        }
    }
    buffer[used] = 0;
    return true;
}
