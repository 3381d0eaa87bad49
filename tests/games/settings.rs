//! Reading `project.ron`, and changing it without disturbing what was typed.

use authoring::project::{Operation, Scanner};
use engine_core::navigation::AgentSettings;
use engine_core::runtime::{Engine, ProjectSettings};

use crate::Project;
use crate::common::quintet;

fn with_file(contents: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    fixtures::write(project.root(), "project.ron", contents);
    project
}

/// Makes `change` to the settings `old`, in the file as it is. Returns the file's bytes.
fn apply(
    project: &Project,
    old: &ProjectSettings,
    change: impl FnOnce(&mut ProjectSettings),
) -> Result<Vec<u8>, String> {
    let mut new = old.clone();
    change(&mut new);
    let mut scanner = Scanner::new(project.root());
    let operation = Operation::change_settings(&scanner.survey(), old, &new).map_err(|problem| problem.message)?;
    operation.run(&mut scanner).unwrap();
    Ok(std::fs::read(project.root().join("project.ron")).unwrap())
}

#[track_caller]
fn changed_bytes(contents: &[u8], change: impl FnOnce(&mut ProjectSettings)) -> Vec<u8> {
    let project = with_file(contents);
    apply(&project, &ProjectSettings::read(project.root()).unwrap(), change).unwrap()
}

#[track_caller]
fn changed(text: &str, change: impl FnOnce(&mut ProjectSettings)) -> String {
    String::from_utf8(changed_bytes(text.as_bytes(), change)).unwrap()
}

#[test]
fn only_the_changed_value_is_rewritten() {
    let text = r##"#![enable(implicit_some)]
// walker: (height: 9),
ProjectSettings( /* a /* nested ) */ comment */
  note: r#"walker: ("height": 1)"#, letter: ')', ours: {"height": [1, 2]},
  walker : ( height : 2 /* m */ , ours: 1 )
)"##;
    assert_eq!(changed(text, |it| it.walker.height = 1.25), text.replace("height : 2", "height : 1.25"));
}

#[test]
fn a_new_field_gets_a_line_with_the_files_own_indent_and_line_end() {
    let text = "(\r\n\tplayer: \"Hero\" // Who.\r\n)";
    let wanted = "(\r\n\tplayer: \"Hero\", // Who.\r\n\twalker: (\r\n\t\tspeed: 3.0,\r\n\t),\r\n\tengine: Bevy,\r\n)";
    let change = |it: &mut ProjectSettings| {
        it.walker.speed = 3.0;
        it.engine = Engine::Bevy;
    };
    assert_eq!(changed(text, change), wanted);

    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(changed_bytes(&utf16(text), change), utf16(wanted));
    assert_eq!(changed(&format!("\u{feff}{text}"), change), format!("\u{feff}{wanted}"));
}

#[test]
fn a_short_or_empty_file_takes_a_setting() {
    let to_godot = |it: &mut ProjectSettings| it.engine = Engine::Godot;
    assert_eq!(changed("()", to_godot), "(\n    engine: Godot,\n)");
    assert_eq!(changed("(player: \"A\")", to_godot), "(player: \"A\", engine: Godot)");
    assert_eq!(changed("", to_godot), "(\n    kind: Project,\n    version: 1,\n    engine: Godot,\n)\n");
}

#[test]
fn items_keep_their_text_as_others_come_go_and_move() {
    let [rat, ogre] = ["(name: \"rat\", ours: 1)", "(name: \"ogre\" /* big */, radius: 1)"];
    let listing = |items: &[&str]| format!("(\n  agents: [\n    {},\n  ],\n)", items.join(",\n    "));
    let text = listing(&[rat, ogre]);
    assert_eq!(changed(&text, |it| _ = it.agents.remove(0)), listing(&[ogre]));
    assert_eq!(changed(&text, |it| it.agents.swap(0, 1)), listing(&[ogre, rat]));
    assert_eq!(changed(&text, |it| it.agents[1].radius = 2.0), text.replace("radius: 1", "radius: 2.0"));
    let grown = changed(&text, |it| it.agents.push(AgentSettings::default()));
    assert!(grown.contains(&format!("{ogre},\n    (\n      name: \"agent\",\n      height: 1.8,\n")), "{grown}");

    let layers = "(collision_layers: [\"A\", \"B\"])";
    assert_eq!(changed(layers, |it| _ = it.collision_layers.pop()), "(collision_layers: [\"A\"])");
    assert_eq!(changed(layers, |it| it.collision_layers.insert(0, "\"".into())), layers.replace('[', "[\"\\\"\", "));
}

#[test]
fn an_items_comments_move_and_go_with_it() {
    let guard = "  // The guard.\n  (name: \"guard\"), // slow\n";
    let wolf = "  /* The\n\n wolf. */\n  (name: \"wolf\") /* low */, /* grey */ // fast\n";
    let rat = "  (name: \"rat\"),\n";
    let listing = |items: &[&str]| format!("(agents: [ // All.\n  // Ours.\n\n{}])", items.concat());
    let text = listing(&[guard, wolf, rat]);
    assert_eq!(changed(&text, |it| it.agents.swap(0, 1)), listing(&[wolf, guard, rat]));
    assert_eq!(changed(&text, |it| it.agents.swap(1, 2)), listing(&[guard, rat, wolf]));
    assert_eq!(changed(&text, |it| _ = it.agents.remove(0)), listing(&[wolf, rat]));
    assert_eq!(changed(&text, |it| _ = it.agents.remove(1)), listing(&[guard, rat]));

    let layers = "(collision_layers: [\"A\", /* b */ \"B\" // last\n])";
    let swapped = "(collision_layers: [/* b */ \"B\", // last\n \"A\"\n])";
    assert_eq!(changed(layers, |it| it.collision_layers.swap(0, 1)), swapped);
    assert_eq!(changed(layers, |it| _ = it.collision_layers.pop()), "(collision_layers: [\"A\"\n])");
}

#[test]
fn any_run_of_changes_reads_back_in_any_layout() {
    let layouts = ["()", "(agents:[],walker:(),collision_layers:[\"a\"])", "(\r  walker: ( // Ours.\r  )\r)"];
    let mut random = fastrand::Rng::with_seed(7);
    for layout in layouts {
        let project = with_file(layout);
        let mut settings = ProjectSettings::read(project.root()).unwrap();
        for round in 0..60 {
            let old = settings.clone();
            let agents = settings.agents.len();
            match random.u8(..8) {
                0 => settings.walker.speed = random.f32(),
                1 => settings.copyright = format!("© \"{round}\" // ),"),
                2 => settings.collision_layers.insert(0, round.to_string()),
                3 => _ = settings.collision_layers.pop(),
                4 if agents > 0 => settings.agents[random.usize(..agents)].cell_size = random.bool().then_some(0.1),
                5 if agents > 0 => _ = settings.agents.remove(random.usize(..agents)),
                6 => random.shuffle(&mut settings.agents),
                _ => settings.agents.insert(random.usize(..=agents), AgentSettings::default()),
            }
            apply(&project, &old, |it| *it = settings.clone()).unwrap();
            assert_eq!(ProjectSettings::read(project.root()).unwrap(), settings);
        }
    }
}

#[test]
fn an_outside_edit_is_kept_and_a_clash_with_one_is_refused() {
    let old = ProjectSettings::default();
    let project = with_file("(walker: (speed: 9))");
    assert_eq!(apply(&project, &old, |it| it.walker.gravity = 5.0).unwrap(), b"(walker: (speed: 9, gravity: 5.0))");
    let refusal = apply(&project, &old, |it| it.walker.speed = 2.0).unwrap_err();
    assert!(refusal.contains("walker speed was changed elsewhere"), "{refusal}");
    assert_eq!(ProjectSettings::read(project.root()).unwrap().walker.speed, 9.0);
}

#[test]
fn check_names_the_line_and_the_cause_of_a_bad_setting() {
    let cases = [
        ("walker: (\nheight: -1)", "`walker.height` is -1, but must be at least 0.04"),
        ("walker: (\nspeed: NaN)", "must be a finite number"),
        ("walker: (\nmax_slope: 90)", "at most 85"),
        ("walker: (\nview: Third)", "ThirdPerson"),
        ("walker: (\nhieght: 2)", "is `height` meant?"),
        ("walker: (\njump: 2)", "jump_height"),
        ("walker: (\nradius: 1)", "over half its height"),
        ("ours: 1,\nwalkers: ()", "is `walker` meant?"),
        ("agents: [(),\n(name: \"a\", raduis: 1)]", "is `radius` meant?"),
        ("agents: [(),\n()]", "two agents are named"),
        ("collision_layers: [\"A\",\n\"A\"]", "two collision layers"),
        ("actions: {\n\"jump\": [\"GamepadA\"]}", "GamepadSouth"),
    ];
    for (setting, cause) in cases {
        let project = with_file(format!("(\n{setting},\n)"));
        let ran = quintet(project.root(), &["check", "--json"]);
        let found: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!((found.as_array().unwrap().len(), &found[0]["line"]), (1, &3.into()), "{found}");
        assert!(found[0]["message"].as_str().unwrap().contains(cause), "{found}");
    }
}
