//! Fonts that follow string tables, and their export for engines that cannot shape.

use std::path::PathBuf;

use authoring::font::coverage::{self, Coverage};
use authoring::font::export::Variant;
use authoring::font::preshaped::Preshaping;
use authoring::project::Operation;
use authoring::strings::Table;
use engine_core::Diagnostic;
use engine_core::document::Document;
use engine_core::font::{Bake, FontData, Justify, LoadedFont, Text};

use crate::studio::{Studio, shaped};

/// A project whose font is baked for `lang/strings.csv`.
struct Game {
    studio: Studio,
    settings: Bake,
    data: FontData,
    out: tempfile::TempDir,
}

impl Game {
    fn new(rows: &str) -> Self {
        let studio = Studio::new();
        let mut settings = shaped(studio.add_noto("NotoSans-Regular.ttf"), "");
        settings.fallbacks =
            ["NotoSansArabic-Regular.ttf", "NotoSansDevanagari-Regular.ttf"].map(|it| studio.add_noto(it)).into();
        settings.strings = vec!["lang".into()];
        let mut game = Self { studio, settings, data: FontData::default(), out: tempfile::tempdir().unwrap() };
        game.translate(rows);
        game
    }

    fn translate(&mut self, rows: &str) {
        fixtures::write(self.studio.root(), "lang/strings.csv", rows);
        self.data = self.studio.bake(&self.settings);
    }

    fn document(&self) -> Document {
        Document::read(&self.studio.font(), &engine_core::font::format()).unwrap().document
    }

    fn fnt(&self) -> PathBuf {
        self.out.path().join("ui.fnt")
    }

    fn export_to(&self, out: &std::path::Path, width: Option<f32>) -> Result<Vec<Diagnostic>, Diagnostic> {
        let index = self.studio.index();
        let source = &self.studio.font();
        let paths = &self.settings.strings;
        let preshaping = Preshaping { data: &self.data, source, catalog: &index.catalog, unsaved: &[], paths, width };
        preshaping.export(out, Variant::Text, &|_| ())
    }

    fn exported(&self, width: Option<f32>) -> Vec<String> {
        self.export_to(&self.fnt(), width).unwrap();
        let bytes = std::fs::read(self.out.path().join("ui_strings/lang/strings.csv")).unwrap();
        Table::parse(&bytes, self.out.path(), "strings.csv").unwrap().entries.into_iter().map(|it| it.text).collect()
    }
}

/// With one star for each run of private characters.
fn outline(text: &str) -> String {
    let mut outline = String::new();
    for letter in text.chars() {
        if !('\u{e000}'..='\u{f8ff}').contains(&letter) {
            outline.push(letter);
        } else if !outline.ends_with('*') {
            outline.push('*');
        }
    }
    outline
}

/// The top left corner and the size of each glyph that has ink.
fn ink(data: &FontData, text: &str) -> Vec<[glam::Vec2; 2]> {
    let layout =
        LoadedFont::without_pages(data).layout(&Text { text: text.into(), justify: Justify::Left, ..Text::default() });
    let boxes = layout.quads.iter().map(|quad| [quad.corners[0], quad.corners[1] - quad.corners[0]]);
    boxes.filter(|[_, size]| size.min_element() > 0.0).collect()
}

#[test]
fn a_plain_engine_draws_the_export_as_quintet_draws_the_original() {
    let originals = ["السَّلَامُ عَلَيْكُمْ", "किताब क्षत्रिय हिन्दी", "لا (Go) 12", "दुनिया"];
    let game =
        Game::new(&format!("key,ar,hi\nA,{},{}\nB,{},{}\n", originals[0], originals[1], originals[2], originals[3]));
    let exported = game.exported(None);
    let plain = FontData::read(&game.fnt()).unwrap().0;
    for (original, exported) in originals.iter().zip(&exported) {
        let [wanted, drawn] = [ink(&game.data, original), ink(&plain, exported)];
        assert_eq!(drawn.len(), wanted.len(), "{original}");
        for (wanted, drawn) in wanted.iter().zip(&drawn) {
            assert!(wanted[1].abs_diff_eq(drawn[1], 0.01), "{original}: another glyph");
            // Whole advances add up to a little more or less along a line.
            assert!(
                (wanted[0] - drawn[0]).abs().cmple(glam::vec2(2.5, 0.51)).all(),
                "{original}: {wanted:?} {drawn:?}"
            );
        }
        for letter in exported.chars() {
            assert!(plain.glyph(&letter.into()).unwrap().1.advance > 0.0, "raylib misreads an advance of zero");
        }
    }
    assert!(outline(&exported[2]).contains("Go"));
    assert_eq!(game.export_to(&game.fnt(), None).unwrap(), []);
}

#[test]
fn placeholders_and_tags_take_their_places_on_the_page() {
    let cases = [
        ("مرحبا {name}!", "!{name} *"),
        ("من {0} الى {1:N2}", "{1:N2} * {0} *"),
        ("من {0}/{1}", "{0}/{1} *"),
        ("من %s الى %.2f", "%2$.2f * %1$s *"),
        ("من {} الى {}", "{1} * {0} *"),
        ("من %d:%d", "%d:%d *"),
        ("من %2$s الى %1$s", "%1$s * %2$s *"),
        ("من <b>هنا [color=red]الى</b> $WHO", "$WHO <b>*[color=red] *</b> *"),
        ("من <b>هنا [i]الى[/i]</b> {{x}}", "{{x}} <b>[i]*[/i] *</b> *"),
        ("من %d%%\\nالى: ", "%%%d *\\n :*"),
        ("{n, plural, one {باب} other {# ابواب}} هنا", "* {n, plural, one {*} other {* #}}"),
        ("Office 100% {0}", "Office 100% {0}"),
    ];
    let rows: String = cases.iter().map(|(string, _)| format!("K,\"{string}\"\n")).collect();
    let game = Game::new(&format!("key,ar\n{rows}"));
    let exported: Vec<_> = game.exported(None).iter().map(|text| outline(text)).collect();
    assert_eq!(exported, cases.map(|(_, expected)| expected));
    let warnings = game.export_to(&game.fnt(), None).unwrap();
    assert!(warnings.iter().any(|it| it.message.contains("in 2 strings") && it.line == Some(5)), "{warnings:?}");
}

/// Each case is an Arabic string and the outline of its export.
fn assert_exports(cases: &[(&str, &str)]) -> Game {
    let rows: String = cases.iter().map(|(string, _)| format!("K,\"{string}\"\n")).collect();
    let game = Game::new(&format!("key,ar\n{rows}"));
    let exported: Vec<_> = game.exported(None).iter().map(|text| outline(text)).collect();
    assert_eq!(exported, cases.iter().map(|(_, expected)| *expected).collect::<Vec<_>>());
    game
}

#[test]
fn reordering_makes_no_syntax_and_keeps_quotes() {
    assert_exports(&[
        ("{n, plural, one {'من' هنا} other {'من' # هنا}}", "{n, plural, one {* *} other {* # *}}"),
        ("من'{name} هنا", "* {name}*"),
        ("من ''{name}'' هنا", "* ''{name}'' *"),
        ("من '{name}' هنا", "* '{name}' *"),
        ("{n, plural, other {من '}' #}}", "{n, plural, other {# '}' *}}"),
        ("من '{}' الى {}", "{1} * *{0}* *"),
        ("من@ ^", "* *"),
        ("من x\u{200f}$WHO", "$WHO* *"),
    ]);
}

#[test]
fn plural_bars_links_and_escapes_are_kept() {
    let game = assert_exports(&[
        ("من {a} | {n} هنا|<b>الى</b> | باب", "{a} * | * {n}|<b>*</b> | *"),
        ("من @:common.name هنا @.upper:(a.b)", "@.upper:(a.b) * @:common.name *"),
        ("ب@:name هنا", "* @:{'name'}*"),
        ("من {'@'} {0}", "{0} {'@'} *"),
        (r"من\u00a0هنا \u{2026}", r"\u{2026} *\u00a0*"),
        (r"\u00a0من\u00a0", r"\u00a0*\u00a0"),
        (r"\u0645\u0646 {0} \xa0", r"\xa0 {0} *"),
    ]);
    assert!(game.data.glyph(&'…'.into()).is_some() && game.data.glyph(&'|'.into()).is_some());
    let warnings = game.export_to(&game.fnt(), None).unwrap();
    assert!(warnings.iter().any(|it| it.message.contains("plural forms") && it.line == Some(2)), "{warnings:?}");
}

#[test]
fn a_format_without_numbers_keeps_its_arguments_in_order() {
    let mut game = Game::new("key,ar\nA,من\n");
    let cases = [
        ("#, fuzzy, python-format\nmsgctxt \"c\"", "من %s الى %d", "%s * %d *"),
        ("#, c-format", "من %s الى %d", "%2$d * %1$s *"),
        ("#, python-format", "من %-5r الى %d %%", "%% %-5r * %d *"),
        ("#, python-format", "من %(a)s الى %(b)d", "%(b)d * %(a)s *"),
        ("#, lua-format", "من %s الى %d", "%s * %d *"),
        ("#, python-format\n#~ msgid \"old\"\n#~ msgstr \"\"\n", "من %s الى %d", "%2$d * %1$s *"),
    ];
    let mut po = String::new();
    for (number, (flags, string, _)) in cases.iter().enumerate() {
        po.push_str(&format!("{flags}\nmsgid \"k{number}\"\nmsgstr \"{string}\"\n\n"));
    }
    fixtures::write(game.studio.root(), "lang/ar.po", po);
    game.translate("key,ar\nA,من\n");
    let warnings = game.export_to(&game.fnt(), None).unwrap();
    let bytes = std::fs::read(game.out.path().join("ui_strings/lang/ar.po")).unwrap();
    let entries = Table::parse(&bytes, game.out.path(), "ar.po").unwrap().entries;
    let exported: Vec<_> = entries.iter().map(|entry| outline(&entry.text)).collect();
    assert_eq!(exported, cases.map(|(_, _, expected)| expected));
    let kept = warnings.iter().filter(|it| it.message.contains("keep their order") && it.message.contains("named"));
    let keys: Vec<_> = kept.filter_map(|it| it.message.split('"').nth(1)).collect();
    assert_eq!(keys, ["c|k0", "k2", "k4"]);
}

#[test]
fn right_to_left_strings_break_with_their_first_words_on_top() {
    let game = Game::new("key,ar,hi\nA,{0} مرحبا بكم في اللعبة {1},किताब किताब किताब किताब\n");
    let exported = game.exported(Some(200.0));
    let lines: Vec<_> = exported[0].lines().map(outline).collect();
    assert!(lines.len() > 1 && lines[0].ends_with("{0}") && lines.last().unwrap().starts_with("{1}"), "{lines:?}");
    assert_eq!(outline(&exported[1]), "* * * *");
}

#[test]
fn forms_keep_their_characters_and_avoid_those_in_use() {
    let mut game = Game::new("key,ar,en\nA,مرحبا,\u{e000}\n");
    let first = game.exported(None);
    assert!(!first[0].contains('\u{e000}'));
    game.translate("key,ar,en\nNEW,شكرا جزيلا,\nA,مرحبا,\u{e000}\n");
    assert_eq!(game.exported(None)[1..], first);
}

#[test]
fn the_higher_planes_follow_with_a_warning_until_they_run_out_too() {
    let game = Game::new("key,ar\nA,مرحبا\n");
    let occupy = |characters: Vec<char>| {
        let lines: Vec<String> = characters.chunks(1000).map(String::from_iter).collect();
        fixtures::write(game.studio.root(), "lang/icons.txt", lines.join("\n"));
        game.export_to(&game.fnt(), None)
    };
    let warnings = occupy(('\u{e000}'..='\u{f8ff}').collect()).unwrap();
    assert!(warnings.iter().any(|it| it.message.contains("beyond U+FFFF")), "{warnings:?}");
    assert!(game.exported(None)[0].starts_with('\u{f0000}'));
    let refusal = occupy(('\u{e000}'..='\u{f8ff}').chain('\u{f0000}'..=char::MAX).collect()).unwrap_err();
    assert!(refusal.message.contains("more than Unicode has free"));
}

#[test]
fn a_build_fails_while_a_stale_font_lacks_a_glyph() {
    let mut game = Game::new("key,de\nA,Ja\n");
    let built = game.out.path().join("built");
    assert_eq!(authoring::build::build(game.studio.root(), &built).unwrap().warnings, []);
    fixtures::write(game.studio.root(), "lang/strings.csv", "key,de\nA,Jaß\n");
    let Err(errors) = authoring::build::build(game.studio.root(), &built) else { panic!("it was built") };
    assert!(errors.iter().any(|it| it.message.contains("ß (U+00DF)")), "{errors:?}");
    game.translate("key,de\nA,Jaß\n");
    assert_eq!(authoring::build::build(game.studio.root(), &built).unwrap().warnings, []);
}

#[test]
fn an_export_replaces_only_its_own_files() {
    let game = Game::new("key,ar\nA,مرحبا\n");
    let theirs = "ui_strings/lang/strings.csv";
    fixtures::write(game.out.path(), theirs, "mine");
    assert!(game.export_to(&game.fnt(), None).unwrap_err().message.contains("did not make"));
    assert_eq!(std::fs::read(game.out.path().join(theirs)).unwrap(), b"mine");
    assert!(!game.fnt().exists());
    let among = game.export_to(&game.studio.root().join("lang/ui.fnt"), None).unwrap_err();
    assert!(among.message.contains("among the font's own tables"));
}

#[test]
fn what_is_missing_is_listed_by_language_and_a_change_is_noticed() {
    let game = Game::new("key,en,th,comment\nZED,Go {0},ไป,Quiz\n");
    let has = |letter: char| game.data.glyph(&letter.into()).is_some();
    assert!(has('G') && has('7') && !has('Z') && !has('Q') && !has('{'));
    let survey = || Coverage::of(&game.data, &game.settings.strings, &game.studio.index().catalog);
    let messages: Vec<_> = survey().problems(&game.studio.font()).into_iter().map(|it| it.message).collect();
    let thai =
        "for Thai (th) it lacks 2 characters: ป (U+0E1B) ไ (U+0E44); see \"ZED\" at lang/strings.csv:2 (1 of 1 string)";
    assert_eq!(messages, [thai]);
    assert!(!coverage::is_behind(&game.document(), game.studio.root()));

    fixtures::write(game.studio.root(), "lang/de.json", r#"{"a": "ß"}"#);
    assert!(coverage::is_behind(&game.document(), game.studio.root()));
    assert!(survey().staleness(&game.studio.font()).is_some());
    assert!(survey().problems(&game.studio.font())[0].message.starts_with("for German (de) it lacks 1 character: ß"));
}

#[test]
fn a_font_follows_its_tables_when_they_move() {
    let game = Game::new("key,en\nA,Go\n");
    let operation = Operation::rename(&game.studio.index(), "lang", "words").unwrap();
    let (_, after) = operation.rewrite_of(&game.studio.index().file("a.font.ron")).expect("the font is rewritten");
    let moved = Document::parse(after, &game.studio.font(), &engine_core::font::format()).unwrap().document;
    assert_eq!(coverage::paths_of(&moved), ["words"]);
}
