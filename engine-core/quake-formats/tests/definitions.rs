use quake_formats::fgd::{self, Class, ClassKind};

const GAME: &str = r#"
@include "more.fgd"
@mapsize(-4096, 4096)
@baseclass color(255 128 0) = Light [
    style(choices) : "Style" : 0 = [ 0 : "Steady" -1 : "Off" : "Dark" ]
    spawnflags(Flags) = [ 4 : "Silent" : 1 ]
    wait(integer) : "Wait" :
    delay(float) : : "0.5" : "Long " + "text"
]
@PointClass base(Light) model({{ spawnflags & 1 -> { "path": ":a.mdl" }, "b" }}) halfgridsnap = light : "A \"lamp\"" [
    spawnflags(flags) = [ 1 : "Starts off" : 0 : "Until it is used" ]
    wait(float) readonly : "Fade" : 2
    input Toggle(void) : "Switches it"
]
@SolidClass = func_wall []
"#;

fn complete(text: &str) -> (Vec<Class>, Vec<(usize, String)>) {
    fgd::with_inherited(&fgd::read(text.as_bytes()).unwrap().classes).unwrap()
}

#[test]
fn a_class_has_the_keys_flags_and_colour_of_its_bases() {
    let read = fgd::read(GAME.as_bytes()).unwrap();
    assert_eq!(read.warnings, []);
    assert_eq!(read.includes[0].path, "more.fgd");
    let (classes, warnings) = complete(GAME);
    assert_eq!(warnings, []);
    let [light, wall] = &classes[..] else { panic!("{classes:?}") };
    assert_eq!(wall.kind, ClassKind::Solid);
    assert_eq!(light.description, "A \"lamp\"");
    assert_eq!(light.color, Some([255, 128, 0]));
    let [style, flags, wait, delay] = &light.properties[..] else { panic!("{light:?}") };
    assert_eq!((&*style.choices[1].value, &*style.choices[1].description), ("-1", "Dark"));
    assert_eq!(flags.choices.iter().map(|it| (&*it.value, it.is_on)).collect::<Vec<_>>(), [("1", false), ("4", true)]);
    assert_eq!((&*wait.kind, &*wait.default), ("float", "2"));
    assert_eq!((&*delay.default, &*delay.description), ("0.5", "Long text"));
}

#[test]
fn a_bad_class_is_a_warning_and_a_cut_off_file_an_error() {
    let read = fgd::read(b"@PointClass = a [\n oops : 1\n]\n@PointClass = b []").unwrap();
    assert_eq!(read.warnings[0].line, 2);
    assert_eq!(read.classes[0].name, "b");
    assert!(fgd::read(b"@PointClass = a []\n@PointClass = b [ c(").unwrap_err().cause.contains("cut off"));
    assert!(fgd::read(b"Dear reader").unwrap_err().cause.contains("@PointClass"));
}

#[test]
fn circles_and_missing_bases_are_warnings_and_long_lines_are_refused() {
    let (classes, warnings) = complete("@BaseClass base(b) = a [x(string)] @PointClass base(a, c) = b []");
    assert_eq!(classes[0].properties.len(), 1);
    assert_eq!(warnings.len(), 2);
    let line: String = (0..100).map(|n| format!("@BaseClass base(c{}) = c{n} []\n", n + 1)).collect();
    let read = fgd::read(format!("{line}@PointClass base(c0) = a []").as_bytes()).unwrap();
    assert!(fgd::with_inherited(&read.classes).unwrap_err().contains("limit"));
}
