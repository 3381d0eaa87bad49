//! Damaged fonts and odd texts.

use engine_core::assets::{Load, Sources};
use engine_core::font::{Direction, Face, LoadedFont, Text};

use super::{baked, font, settings, text};
use crate::studio::Studio;

#[test]
fn damaged_tables_are_an_error_that_names_the_file() {
    let studio = Studio::new();
    let (_, whole) = studio.bake(&settings(&studio, "SansHebrew", "אב")).faces.remove(0);
    let damages: [fn(&mut Face); 4] = [
        |face| face.tables.truncate(face.tables.len() / 2),
        |face| face.tables.clear(),
        |face| face.set_sfnt(b"\0\x01\0\0\0\0\0\0\0\0\0\0"),
        |face| face.scale = 0.0,
    ];
    for damage in damages {
        studio.edit(|data| {
            data.faces[0].1 = whole.clone();
            damage(&mut data.faces[0].1);
        });
        let error = LoadedFont::load(&studio.font(), &Sources::for_project(&studio.font())).unwrap_err();
        assert_eq!(error.path, studio.font());
        assert!(error.message.ends_with("are damaged; bake the font again"), "{error}");
    }
}

#[test]
fn changed_bytes_in_the_tables_leave_every_cluster_inside_the_text() {
    let words = "שָׁלוֹם עוֹלָם";
    let mut data = baked("SansHebrew", words);
    let whole = data.faces[0].1.sfnt().unwrap();
    let mut random = fastrand::Rng::with_seed(24);
    for _ in 0..300 {
        let mut bytes = whole.clone();
        for _ in 0..8 {
            bytes[random.usize(..whole.len())] = random.u8(..);
        }
        data.faces[0].1.set_sfnt(&bytes);
        let layout = LoadedFont::without_pages(&data).layout(&Text { wrap: Some(30.0), ..text(words) });
        assert!(layout.quads.iter().all(|quad| words[quad.cluster..].starts_with(quad.character)));
    }
}

#[test]
fn any_jumble_shows_or_lists_each_of_its_letters() {
    let pieces = [
        "b",
        "لا",
        "ب",
        "\u{64e}",
        "क्षि",
        "\u{94d}",
        "א",
        "1",
        "١",
        " ",
        "\t",
        "\n",
        "\r",
        "(",
        ")",
        "-",
        "\u{ad}",
        "\u{200d}",
        "\u{202e}",
        "\u{2067}",
        "\u{2069}",
        "\u{1c}",
        "\u{fe0f}",
        "\u{fffc}",
        "日",
        "[",
        "]",
        "[color=#000]",
        "[/color]",
    ];
    let font = font("Sans SansArabic SansDevanagari SansHebrew", "bلاب\u{64e}क्षिא1١ ()-[]");
    let mut random = fastrand::Rng::with_seed(24);
    for _ in 0..3000 {
        let words: String = (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let jumble = Text {
            markup: random.bool(),
            wrap: random.choice([None, Some(0.0), Some(25.0), Some(60.0)]).unwrap(),
            direction: random.choice([Direction::Auto, Direction::LeftToRight, Direction::RightToLeft]).unwrap(),
            character_spacing: random.choice([0.0, 0.1, -1.0]).unwrap(),
            ..text(&words)
        };
        let layout = font.layout(&jumble);
        assert!(layout.quads.iter().all(|quad| words.is_char_boundary(quad.cluster) && quad.origin.is_finite()));
        let shown = layout.quads.iter().filter(|quad| quad.character == 'b' && quad.record == record_of_b(&font));
        assert_eq!(shown.count(), words.matches('b').count(), "{words:?}");
        let listed = layout.absent.iter().filter(|absent| absent.character == '日');
        assert_eq!(listed.count(), words.matches('日').count(), "{words:?}");
    }
}

fn record_of_b(font: &LoadedFont) -> engine_core::document::RecordId {
    font.layout(&text("b")).quads[0].record
}
