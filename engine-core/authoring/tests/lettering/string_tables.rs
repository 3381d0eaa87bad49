//! Reading string tables as people save them, and writing other strings in their places.

#[path = "../../../../fuzz/src/strings.rs"]
mod fuzzed;

use std::path::Path;

use authoring::strings::{Table, Tables, language, message};

const GODOT: &str = "keys,en,_notes,ar\r\nHI,\"Hello, \"\"you\"\"\",A greeting,مرحبا\r\n\r\nTWO,\"a\r\nb\",,\r\n";
const PO: &str = r#"# A comment
msgid ""
msgstr ""
"Language: pt_BR\n"
"Content-Type: text/plain; charset=UTF-8\n"

#. For translators
msgctxt "menu"
msgid "Open"
msgstr "Abrir "
"\"j\303\241\"\n"

msgid "file"
msgid_plural "files"
msgstr[0] "ficha"
msgstr[1] "fichas"

msgid "Untranslated"
msgstr ""

#~ msgid "Old"
#~ msgstr "Velho"
"#;
const ARB: &str =
    r#"{"@@locale": "de", "n": "{n, plural, one {# Tür} other {# Türen}}", "@n": {"description": "Doors"}}"#;

fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Table {
    Table::parse(bytes.as_ref(), Path::new(""), name).unwrap()
}

/// Each as `language key=text`.
fn strings(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    parse(name, bytes).entries.iter().map(|it| format!("{} {}={}", it.language, it.key, it.text)).collect()
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    Table::parse(bytes.as_ref(), Path::new(""), name).err().expect("a refusal").to_string()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_sheet_has_a_column_for_each_language() {
    assert_eq!(strings("a.csv", GODOT), ["en HI=Hello, \"you\"", "ar HI=مرحبا", "en TWO=a\nb"]);
    let unity = "Key,Id,Shared Comments,English(en),English(en) Comments,Hindi (India)(hi-IN)\nGO,12,x,Go,y,चलो";
    assert_eq!(strings("a.csv", unity), ["en GO=Go", "hi-IN GO=चलो"]);
    assert_eq!(strings("a.csv", "id,en,id\nA,Yes,Ya\n"), ["en A=Yes", "id A=Ya"]);
    assert_eq!(strings("fr.csv", "A,Oui\nB,Non\n"), ["fr A=Oui", "fr B=Non"]);
    assert_eq!(strings("ui_fr.csv", "key,text,comment\nA,Oui,Yes\n"), ["fr A=Oui"]);
    let unknown = parse("a.csv", "key,en,Elvish\nA,b,c\n");
    assert!(unknown.warnings[0].to_string().starts_with("a.csv:1: column 3 (\"Elvish\") names no language"));
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let expected = ["de A=Ja, gut", "fr A=Été"];
    for text in [
        "key;de;fr\nA;Ja, gut;Été\n",
        "\u{feff}sep=;\r\nkey;de;fr\r\nA;Ja, gut;Été",
        "key\tde\tfr\rA\tJa, gut\tÉté\r",
        "Our strings,,\n,,\n Key , German , Français \n# Menus,,\nA,\"Ja, gut\",Été,\n",
        ",de,fr\nA,\"Ja, gut\",\"Été\"",
    ] {
        assert_eq!(strings("a.csv", text), expected, "{text}");
    }
    assert_eq!(strings("a.txt", utf16("key\tde\tfr\r\nA\tJa, gut\tÉté\r\n")), expected);
}

#[test]
fn a_po_file_gives_its_translations() {
    assert_eq!(strings("a.po", PO), ["pt-BR menu|Open=Abrir \"já\"\n", "pt-BR file[0]=ficha", "pt-BR file[1]=fichas"]);
    assert_eq!(strings("a.pot", "msgid \"Go\"\nmsgstr \"\"\n"), [" Go=Go"]);
    let cyrillic =
        b"msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=CP1251\\n\"\nmsgid \"a\"\nmsgstr \"\xc4\xe0\"\n";
    assert_eq!(strings("ru/LC_MESSAGES/game.po", cyrillic), ["ru a=Да"]);
    let rewritten = String::from_utf8(parse("a.po", cyrillic).rewritten(&["\u{e000}".into()])).unwrap();
    assert!(rewritten.contains("charset=UTF-8") && rewritten.ends_with("msgstr \"\u{e000}\"\n"), "{rewritten}");
}

#[test]
fn json_is_read_in_its_common_shapes() {
    let nested = r#"{"menu": {"no": "Non", "description": "Épée"}, "tips": ["a"], "_comment": "x", "n": 1}"#;
    assert_eq!(strings("fr.json", nested), ["fr menu.no=Non", "fr menu.description=Épée", "fr tips[0]=a"]);
    assert_eq!(strings("a.json", r#"{"en": {"a": "Go"}, "pt_BR": {"a": "Vá"}}"#), ["en a=Go", "pt-BR a=Vá"]);
    assert_eq!(strings("a.json", r#"{"a": {"en": "Go", "comment": "x", "it": "Va"}}"#), ["en a=Go", "it a=Va"]);
    assert_eq!(strings("a.json", r#"[{"key": "a", "ja": "\u884c"}]"#), ["ja a=行"]);
    assert_eq!(strings("ar.json", r#"{"names": {"en": "a", "fr": "b"}}"#), ["ar names.en=a", "ar names.fr=b"]);
    let chrome = r#"{"hi": {"message": "Hej $U$", "description": "x", "placeholders": {"u": {"content": "$1"}}}}"#;
    assert_eq!(strings("_locales/sv/messages.json", chrome), ["sv hi=Hej $U$"]);
    assert_eq!(strings("fr.json", r#"{"it": {"a": "b"}}"#), ["fr it.a=b"]);
    assert_eq!(strings("fr.json", r#"{"fr": {"a": "b"}}"#), ["fr a=b"]);
    assert_eq!(strings("app.arb", ARB), ["de n={n, plural, one {# Tür} other {# Türen}}"]);
}

#[test]
fn languages_are_told_from_names() {
    for (path, tag) in
        [("app_pt_BR.arb", "pt-BR"), ("l/zh-hant/a.json", "zh-Hant"), ("Arabic.txt", "ar"), ("it_IT.po", "it-IT")]
    {
        assert_eq!(language::of_path(path).as_deref(), Some(tag), "{path}");
    }
    assert_eq!(language::of_path("lang/strings.csv"), None);
    assert_eq!(language::of_heading("Chinese (Simplified)").as_deref(), Some("zh-Hans"));
    assert_eq!(language::of_heading("Portuguese (BR)").as_deref(), Some("pt"));
}

#[test]
fn faults_are_named_with_their_lines() {
    assert!(refusal("a.csv", b"key,fr\nA,\xe9t\xe9\n").starts_with("a.csv:2: the text is in a code page"));
    assert!(refusal("a.csv", "key,fr\nA,b\nB,\"c\nC,d\n").starts_with("a.csv:3: a cell opens a quote"));
    assert!(refusal("a.csv", "key,fr\nA,b, c\n").starts_with("a.csv:2: the row has more cells"));
    assert!(refusal("a.csv", "key,fr\n<<<<<<< HEAD\n").starts_with("a.csv:2: the file holds git conflict"));
    assert!(refusal("a.po", "msgid \"a\"\nmsgstr \"b\n").starts_with("a.po:2: a string lacks a quote"));
    assert!(refusal("a.po", "msgid \"a\"\n").contains("cut off"));
    assert!(refusal("a.json", "{\n\"a\": \"b\",\n}").starts_with("a.json:3: the JSON is damaged"));
    assert!(refusal("a.json", "[".repeat(10_000)).contains("recursion limit"));
    assert!(refusal("a.txt", "a".repeat(70_000)).contains("limit of 64 KiB"));
    assert!(refusal("a.xlsx", "PK").contains("not a string table"));
}

#[test]
fn rewriting_changes_nothing_but_the_strings() {
    let texts = ["x".to_owned(), "y,z".to_owned(), "c\nd".to_owned()];
    let expected = "keys,en,_notes,ar\r\nHI,\"x\",A greeting,\"y,z\"\r\n\r\nTWO,\"c\r\nd\",,\r\n";
    assert_eq!(parse("a.csv", GODOT).rewritten(&texts), expected.as_bytes());
    assert_eq!(parse("a.csv", utf16(GODOT)).rewritten(&texts), utf16(expected));
    let twice = "{ \"a\" : \"1\",\n\t\"a\":\"\\u0032\", \"b\": [1.50, \"3\"] }";
    let rewritten = parse("a.json", twice).rewritten(&["\"".into(), "2".into(), "z".into()]);
    assert_eq!(rewritten, b"{ \"a\" : \"\\\"\",\n\t\"a\":\"\\u0032\", \"b\": [1.50, \"z\"] }");
}

#[test]
fn placeholders_and_tags_are_not_shown() {
    for placeholder in ["{0}", "{name}", "{}", "%s", "%1$s", "%(who)s", "{{x}}", "$VAR", "${x}", "%{x}", "%@"] {
        assert_eq!(message::shown(&format!("a {placeholder} b")), ["a 0000 b", "0123456789"], "{placeholder}");
    }
    assert_eq!(message::shown("%.2f"), ["0000", "0123456789", "-", ".", ","]);
    assert_eq!(message::shown("<b>a</b>[color=red]b[/color]\\n50% off, 5%%"), ["ab", "50% off, 5%"]);
    assert_eq!(message::shown("%H:%Om %Id"), ["0000:0000 0000", "%H", "%Om", "0123456789", "-", ".", ","]);
    assert_eq!(message::preview("<b>[E]</b>\\n{n, plural, one {a} other {# b}}"), "[E]\n0000 b");
    assert_eq!(message::shown("Press [E]"), ["Press 0000", "[E]"]);
    assert_eq!(message::shown("{n, plural, one {x} other {y}}"), ["0000", "0123456789", "x", "y"]);
}

#[test]
fn a_folder_gives_its_tables_and_only_what_is_shown_counts() {
    let folder = tempfile::tempdir().unwrap();
    let read = |path: &str| Tables::read(folder.path(), &[path.to_owned()]);
    fixtures::write(folder.path(), "lang/a/fr.json", r#"{"a": "Oui"}"#);
    fixtures::write(folder.path(), "lang/README.txt", "Notes");
    fixtures::write(folder.path(), "lang/flag.png", "x");
    assert_eq!(read("lang/").needed(), [("fr".to_owned(), "Oui".to_owned())]);
    let before = read("lang").fingerprint();
    fixtures::write(folder.path(), "lang/a/fr.json", r#"{"b": "<i>Oui</i>", "//": "x"}"#);
    assert_eq!(read("lang").fingerprint(), before);
    fixtures::write(folder.path(), "lang/a/fr.json", r#"{"b": "Non"}"#);
    assert_ne!(read("lang").fingerprint(), before);
    assert!(read("../lang").first_error().unwrap().message.contains("has to be in the project"));
    assert!(read("gone.csv").first_error().unwrap().message.contains("is missing"));
}

#[test]
fn damaged_tables_keep_the_promises_of_the_fuzz_target() {
    let mut random = fastrand::Rng::with_seed(1);
    let marked = "<b>%1$s [color=a]{0:N2}[/color]</b> {n:plural:a|b} $t(x) &amp; %*d é\\n{{x}} [#f00]z";
    for whole in [GODOT, PO, ARB, marked] {
        for _ in 0..600 {
            let mut bytes = whole.as_bytes().to_vec();
            for _ in 0..random.usize(1..5) {
                let at = random.usize(..bytes.len());
                match random.u8(..4) {
                    0 => bytes.insert(at, *random.choice(b"\"\\,;\n\r{}[]<>%$#|").unwrap()),
                    1 => bytes[at] = random.u8(..),
                    2 => bytes.truncate(at + 1),
                    _ => bytes[at] = bytes[random.usize(..bytes.len())],
                }
            }
            fuzzed::table(&bytes);
        }
    }
}
