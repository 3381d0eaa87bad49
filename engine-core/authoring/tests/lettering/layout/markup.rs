//! Styles, icons and colours in a text.

use engine_core::assets::AssetRef;
use engine_core::font::{Icon, LoadedFont, Style, Text};
use engine_core::runtime::Game;
use glam::{Vec4, vec4};

use super::{SIZE, assert_near, indices, on_page, settings, text};
use crate::studio::Studio;

/// Its font has the style `big`, and the icon `coin`, which is also typed as U+E000.
fn studio() -> Studio {
    let studio = Studio::new();
    let mut bake = settings(&studio, "Sans SansArabic", "abcdefgilnor[]/=#0 سلم");
    let image: AssetRef = studio.add("coin.png", fixtures::png([255, 200, 0, 255]));
    bake.icons.push(Icon { character: '\u{e000}'.into(), name: "coin".into(), image });
    bake.styles.push(Style { name: "big".into(), size: Some(2.0 * SIZE), ..Style::default() });
    studio.bake(&bake);
    studio
}

fn marked(words: &str) -> Text {
    Text { markup: true, ..text(words) }
}

#[test]
fn styles_share_a_baseline_and_make_their_line_taller() {
    let font = studio().load();
    let layout = font.layout(&marked("l[big]l[/big]l\nl"));
    let [small, big, after, below] = layout.quads[..] else { panic!("{layout:?}") };
    assert_eq!([small, big, after].map(|quad| (quad.style, quad.cluster)), [(0, 0), (1, 6), (0, 13)]);
    assert_near(big.advance, 2.0 * small.advance);
    assert_eq!([small.origin.y, big.origin.y], [font.font.styles[0].base; 2]);
    assert!((big.corners[1].y - small.corners[1].y).abs() <= 1.0, "both stand on it");
    assert_eq!(below.pen.y, font.font.styles[0].line_height);
    assert_eq!(layout.size.y, below.pen.y + font.font.line_height);
    assert_eq!(indices(&font.layout(&marked("س[big]ل[/big]م"))), indices(&font.layout(&text("سلم"))));
}

#[test]
fn colours_nest_and_leave_letters_joined() {
    let font = studio().load();
    let words =
        Text { color: vec4(0.0, 0.0, 0.0, 0.5), ..marked("س[color=#f00]ل[color=#00ff0000]م[/color][/color]") };
    let layout = font.layout(&words);
    assert_eq!(indices(&layout), indices(&font.layout(&text("سلم"))));
    let colors = Vec::from_iter(layout.quads.iter().map(|quad| quad.color));
    assert_eq!(colors, [Vec4::Y, vec4(1.0, 0.0, 0.0, 0.5), words.color]);
    let figure = font.figure(&words);
    assert!(colors.iter().all(|color| figure.slots.iter().any(|surface| surface.base_color == *color)));
}

#[test]
fn an_icon_goes_with_the_words_around_it_by_name_or_by_character() {
    let font = studio().load();
    let named = font.layout(&marked("سل [icon=coin] م"));
    let typed = font.layout(&text("سل \u{e000} م"));
    assert_eq!(on_page(&named), "م \u{fffc} لس");
    assert!(named.quads[2].has_ink() && named.quads[2].index.is_none());
    assert!(named.quads.iter().map(|quad| quad.corners).eq(typed.quads.iter().map(|quad| quad.corners)));
    assert_eq!(on_page(&font.layout(&text("\u{e000} سل"))), "لس \u{e000}");
}

#[test]
fn a_tag_that_means_nothing_stays_text_and_is_a_problem() {
    let font = studio().load();
    for (words, problem) in [
        ("[bold]a", "[bold] is not a style of the font; write [[ for a bracket"),
        ("a[/big]", "[/big] closes nothing"),
        ("[icon=]", "[icon=] is not an icon of the font"),
        ("[color=#00]", "[color=#00] needs a colour such as #f80 or #ff8800"),
        ("a [ b", "a [ starts no tag; write [[ for a bracket"),
    ] {
        let layout = font.layout(&marked(words));
        assert_eq!(on_page(&layout), words);
        assert_eq!(layout.problems, [problem]);
    }
    assert_eq!(on_page(&font.layout(&marked("[[big]"))), "[big]");
    assert_eq!(font.layout(&marked(&"[big]".repeat(40))).problems, ["[big] passes the limit of 32 open tags"]);
    let plain = font.layout(&text("[big]a[/big]"));
    assert!(on_page(&plain) == "[big]a[/big]" && plain.problems.is_empty());
}

#[test]
fn a_level_names_what_its_text_lacks_and_a_build_draws_the_same() {
    let studio = studio();
    let id = studio.index().catalog.at("a.font.ron").unwrap().id;
    let words = "[big]سلم[/big] [icon=coin][old]z";
    let record = format!(r#"name: "Sign", Text: (text: "{words}", markup: true, font: "{id}")"#);
    fixtures::write(studio.root(), "a.level.ron", fixtures::level(&[(1, &record)]));
    studio.index();
    let built = tempfile::tempdir().unwrap();
    authoring::build::build(studio.root(), built.path()).unwrap();
    let [source, copy] = [studio.root(), built.path()].map(|folder| {
        let mut game = Game::open(folder).unwrap();
        game.load_level("a.level.ron").unwrap();
        let problems = format!("{:?}", game.problems());
        assert!(problems.contains("1 character: z") && problems.contains("[old] is not a style"), "{problems}");
        let triangles = game.look(game.find("Sign").unwrap()).unwrap().triangles();
        (triangles, game.load::<LoadedFont>(id).get().unwrap().layout(&marked(words)))
    });
    assert_eq!(source.0, 2 * source.1.quads.iter().filter(|quad| quad.has_ink()).count());
    assert_eq!(source, copy);
}
