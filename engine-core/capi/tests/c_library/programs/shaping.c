// Lays out marked-up text of mixed directions, and prints each glyph.

#include "check.h"

int main(int argc, char **argv) {
    CHECK(argc == 3);
    quintet_game game;
    quintet_font font;
    quintet_text_style style;
    quintet_glyph glyphs[64];
    size_t count;
    OK(quintet_open(argv[1], &game));
    OK(quintet_load_font(game, "a.font.ron", &font));
    memset(&style, 0, sizeof style);
    style.flags = QUINTET_TEXT_MARKUP | QUINTET_TEXT_MIRROR_JUSTIFY;
    style.direction = QUINTET_DIRECTION_RIGHT_TO_LEFT;
    strcpy(style.language, "ur");
    OK(quintet_layout_text(font, argv[2], &style, BUFFER(glyphs), &count, NULL));
    for (size_t i = 0; i < count; i++) {
        const quintet_glyph *glyph = &glyphs[i];
        bool is_rtl = glyph->flags & QUINTET_GLYPH_RIGHT_TO_LEFT;
        printf("%u %u %d %.2f %.2f ", glyph->index, glyph->cluster, is_rtl, glyph->top_left.x, glyph->top_left.y);
        printf("%02x%02x%02x%02x\n", glyph->color[0], glyph->color[1], glyph->color[2], glyph->color[3]);
    }
    style.direction = 3;
    FAILS(quintet_layout_text(font, "a", &style, NULL, 0, &count, NULL), QUINTET_BAD_ARGUMENT, "quintet_direction");
    OK(quintet_release_font(font));
    OK(quintet_close(game));
    return 0;
}
