//! Play with a project's own command, and Generate code, as a user meets them. The games are shell scripts.

#![cfg(unix)]

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use engine_core::assets::AssetRef;
use engine_core::document::Document;
use engine_core::runtime::{PlayCommand, ProjectSettings};
use glam::{Quat, vec3};
use shell::testing::{Driver, Sandbox};
use shell::{Action, Editor, Layout, Panel, PlayRequest, Program, Workspace, named};

const QUESTION: &str = "Run this project's command?";
/// Only a shell would make anything else of it.
const LEVEL: &str = "-a $(touch hacked); 'b' {project}.level.ron";

struct Plain;

impl Editor for Plain {
    const PROGRAM: Program = Program {
        name: "plain",
        title: "Plain",
        blank: Some(|| Document::new(engine_core::level::format())),
        gestures: &[],
    };
    const PANELS: &'static [Panel<Self>] =
        &[Panel { id: "panel.main", title: "Main", icon: "", edits_selection: true, show: |_, _, _| () }];

    fn layout() -> Layout {
        Layout::tabs(&["panel.main", shell::panel_ids::PROBLEMS])
    }

    fn actions() -> Vec<Action<Self>> {
        let request = PlayRequest {
            camera_position: vec3(1.5, -2.0, 3.0),
            camera_orientation: Quat::IDENTITY,
            is_from_here: true,
            ..PlayRequest::default()
        };
        let play = Action::new("Game", named("play", "Play"), "", move |_, workspace| workspace.play(request));
        vec![play.key(Modifiers::NONE, Key::F5)]
    }

    fn new(_: &mut Workspace) -> Self {
        Self
    }

    fn sync(&mut self, _: &mut Workspace) {}

    fn status(&self, _: &Workspace) -> String {
        String::new()
    }

    fn use_asset(&mut self, _: &mut Workspace, _: &AssetRef) {}

    fn remember(&self, _: &mut Workspace) {}
}

type Window = Driver<Plain>;

fn set_command(sandbox: &Sandbox, command: &str) {
    sandbox.write("project.ron", format!("(\n    play: {command:?},\n)\n"));
}

fn open(sandbox: &Sandbox) -> Window {
    let level = fixtures::write_asset(&sandbox.project(), LEVEL, 70, "Level", fixtures::level(&[(1, "")]));
    Driver::start(sandbox, Some(&level))
}

fn play(window: &mut Window) {
    window.press(Modifiers::NONE, Key::F5);
}

/// A window in which `script` has been allowed and started.
fn playing(script: &str, arguments: &str) -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    sandbox.write("game.sh", script);
    set_command(&sandbox, &format!("sh game.sh {arguments}"));
    let mut window = open(&sandbox);
    play(&mut window);
    window.click("Run it");
    (sandbox, window)
}

fn wait_to_see(window: &mut Window, text: &str) {
    window.wait_until(&format!("the window shows {text}"), |window| window.shows(text));
}

fn wait_for_end(window: &mut Window) {
    window.wait_until("the game is over", |window| !window.workspace().is_game_running());
    window.settle();
}

fn wait_for_file(file: &Path) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !file.exists() {
        assert!(Instant::now() < deadline, "{} never came", file.display());
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn copied(window: &mut Window) -> String {
    let mut text = String::new();
    for event in shell::testing::click(window.place_of("Copy the output")) {
        window.harness.input_mut().events.push(event);
        window.harness.step();
        for command in &window.harness.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(copied) = command {
                text.push_str(copied);
            }
        }
    }
    text
}

#[test]
fn nothing_runs_until_this_user_has_allowed_this_command_in_this_project() {
    let sandbox = Sandbox::default();
    let ran = sandbox.outside("ran");
    set_command(&sandbox, "touch ../ran");
    let mut window = open(&sandbox);
    assert!(!window.shows(QUESTION));
    play(&mut window);
    assert!(window.shows(QUESTION) && window.shows("touch ../ran"));
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows(QUESTION));
    window.click("Cancel");
    assert!(!window.workspace().is_game_running() && !ran.exists());

    let files = window.workspace().project.index().files.len();
    play(&mut window);
    // What was shown is what runs.
    set_command(&sandbox, "touch ../other");
    window.click("Run it");
    wait_to_see(&mut window, "Ended with status 0");
    assert!(ran.exists() && !sandbox.outside("other").exists());
    assert_eq!(window.workspace().project.index().files.len(), files);
    play(&mut window);
    assert!(window.shows(QUESTION) && window.shows("touch ../other"));
    window.stop();

    std::fs::remove_file(&ran).unwrap();
    set_command(&sandbox, "touch ../ran");
    let mut window = open(&sandbox);
    assert!(!ran.exists());
    play(&mut window);
    wait_for_file(&ran);
    window.stop();

    std::fs::rename(sandbox.project(), sandbox.outside("copy")).unwrap();
    let mut window = Window::start(&sandbox, Some(&sandbox.outside("copy").join(LEVEL)));
    play(&mut window);
    assert!(window.shows(QUESTION));
}

#[test]
fn the_question_shows_what_a_command_would_hide() {
    let sandbox = Sandbox::default();
    set_command(&sandbox, "echo \u{202e}hs.a\u{200b}\n\u{1b}[8m C:\\é");
    let mut window = open(&sandbox);
    play(&mut window);
    assert!(window.shows(r"echo \u{202e}hs.a\u{200b}\n\u{1b}[8m C:\é"));
}

#[test]
fn each_placeholder_stays_one_argument_and_the_game_runs_in_the_projects_folder() {
    let arguments = r#"{level} --file={level_file} {project} "a  b" '' {start} {camera} {position} {direction}
        {yaw}/{pitch} {from_here} '{"json": 1}' {""level} $HOME C:\games '&&'"#;
    let (sandbox, mut window) = playing("pwd -P; printf '<%s>\\n' \"$@\"", arguments);
    wait_for_end(&mut window);
    let root = sandbox.project().display().to_string();
    let expected = format!(
        "{root}\n<./{LEVEL}>\n<--file={root}/{LEVEL}>\n<{root}>\n<a  b>\n<>\n<>\n<1.5,-2,3,0,0>\n<1.5,-2,3>\n<0,0,-1>\n\
         <0/0>\n<1>\n<{{\"json\": 1}}>\n<{{level}}>\n<$HOME>\n<C:\\games>\n<&&>\n"
    );
    assert_eq!(copied(&mut window), expected);
}

#[test]
fn a_command_that_cannot_work_is_told_of_by_play_and_by_problems() {
    let sandbox = Sandbox::default();
    let mut window = open(&sandbox);
    let long = "a".repeat(2001);
    for (command, cause) in [
        ("game {levl}", "has {levl}, which is not known"),
        ("game \"a", "never closed"),
        ("make && ./game", "`&&` cannot work"),
        (&long, "limit of 2000"),
    ] {
        set_command(&sandbox, command);
        let warnings = ProjectSettings::read(&sandbox.project()).unwrap().warnings(&sandbox.project());
        assert!(warnings[0].message.contains(cause) && warnings[0].line == Some(2), "{warnings:?}");
        play(&mut window);
        assert!(window.shows(cause) && !window.shows(QUESTION), "{cause}");
    }
    set_command(&sandbox, "bin/absent");
    play(&mut window);
    window.click("Run it");
    assert!(window.shows("bin/absent: cannot start it: no such file"));
}

#[test]
fn output_is_live_and_plain_and_ends_with_the_status() {
    // Like any program in C, sed holds its lines back unless it writes to a terminal.
    let script = r#"
        printf '\033[1;31mred\033[0m \033]0;title\007caf\351\n10%%\r100%%\r\na\tb\342\200\256\n'
        echo error >&2
        { echo waiting; until [ -e go ]; do sleep 0.02; done; } | sed s/w/W/
        printf unfinished
        exit 3"#;
    let (sandbox, mut window) = playing(script, "");
    wait_to_see(&mut window, "Waiting");
    assert!(window.shows("Running") && window.nameless_controls().is_empty());
    assert_eq!(copied(&mut window), "red caf\u{fffd}\n100%\na    b\\u{202e}\nerror\nWaiting\n");
    window.click("Clear the output");
    sandbox.write("go", "now");
    wait_for_end(&mut window);
    assert!(window.shows("The game failed. Ended with status 3"));
    assert_eq!(copied(&mut window), "unfinished\n");
}

#[test]
fn a_flood_of_output_keeps_only_its_end() {
    let (_sandbox, mut window) = playing("seq 50000; yes € | head -n 2000 | tr -d '\\n'; kill -SEGV $$", "");
    wait_for_end(&mut window);
    let text = copied(&mut window);
    assert!(text.lines().count() == 5001 && text.lines().all(|line| line.len() <= 1003));
    assert!(text.contains("\n50000\n€") && text.matches('€').count() == 2000);
    assert!(window.shows("earlier lines dropped") && window.shows("Ended by signal 11"));
}

#[test]
fn playing_again_ends_the_game_before_it_starts_the_next() {
    let script = "trap 'echo ended >> ../log; exit 1' TERM; echo began >> ../log; echo Ready $(wc -l < ../log)
        while [ -e game.sh ]; do sleep 0.02; done";
    let (sandbox, mut window) = playing(script, "");
    wait_to_see(&mut window, "Ready 1");
    play(&mut window);
    wait_to_see(&mut window, "Ready 3");
    assert!(!window.shows("Ready 1"));
    window.click("Stop");
    wait_to_see(&mut window, "Stopped");
    assert_eq!(std::fs::read_to_string(sandbox.outside("log")).unwrap(), "began\nended\nbegan\nended\n");
    assert!(!window.shows("The game failed"));
}

#[test]
fn stop_ends_a_stubborn_game_that_a_script_has_left_behind() {
    let script = "(trap '' TERM; echo Ready; while [ -e game.sh ]; do sleep 0.02; done; touch ../survived) &";
    let (sandbox, mut window) = playing(script, "");
    wait_to_see(&mut window, "Ready");
    wait_to_see(&mut window, "Ended with status 0");
    window.click("Stop");
    wait_to_see(&mut window, "Stopped");
    std::fs::remove_file(sandbox.project().join("game.sh")).unwrap();
    std::thread::sleep(Duration::from_millis(200));
    assert!(!sandbox.outside("survived").exists());
}

/// The editor of the next test, which needs a process that can end.
#[test]
#[ignore = "it is run by another test"]
fn an_editor_that_plays_and_quits() {
    let Ok(folder) = std::env::var("GAME_FOLDER") else { return };
    let script = "cd \"$1\"; echo Ready; while [ -e wait ]; do sleep 0.02; done; seq 100000 && echo more && touch done";
    let (_sandbox, mut window) = playing(script, &format!("'{folder}'"));
    wait_to_see(&mut window, "Ready");
}

#[test]
fn a_game_can_still_print_after_the_editor_has_quit() {
    let sandbox = Sandbox::default();
    let wait = sandbox.write("wait", "for the editor");
    let mut editor = std::process::Command::new(std::env::current_exe().unwrap());
    editor.args(["--ignored", "an_editor_that_plays_and_quits"]).env("GAME_FOLDER", sandbox.project());
    assert!(editor.output().unwrap().status.success());
    std::fs::remove_file(wait).unwrap();
    wait_for_file(&sandbox.project().join("done"));
}

#[test]
fn a_project_that_is_built_on_every_save_is_played_only_once_it_is_built() {
    let sandbox = Sandbox::default();
    set_command(&sandbox, "grep -rq Edited ../out");
    let mut window = open(&sandbox);
    window.command("Build on every save");
    window.enter(&sandbox.outside("out").to_string_lossy());
    let id = fixtures::id(1).parse().unwrap();
    play(&mut window);
    window.click("Run it");
    wait_to_see(&mut window, "Ended with status 1");
    window.workspace().edit("Rename", |tx| tx.change(id, |record| record.with_name("Edited")));
    play(&mut window);
    wait_for_end(&mut window);
    assert!(window.shows("Ended with status 0"));

    fixtures::write_asset(&sandbox.project(), "broken.rhai", 71, "Script", "fn (");
    play(&mut window);
    assert!(window.shows("The folder still holds the last build") && !window.workspace().is_game_running());
}

#[test]
fn no_value_changes_how_any_line_is_split() {
    let mut random = fastrand::Rng::with_seed(22);
    let pieces = ["{level}", "{", "}", "level", " ", "\n", "\"", "'", "\\", "é", "&", "\0"];
    let mut checked = 0;
    for _ in 0..5000 {
        let line: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let Ok(Some(command)) = PlayCommand::parse(&line) else { continue };
        let odd = "a 'b\" {level}";
        let plain = command.filled(|_| "X".into());
        let expected = plain.iter().map(|word| word.to_string_lossy().replace('X', odd).into());
        assert_eq!(command.filled(|_| odd.into()), Vec::<std::ffi::OsString>::from_iter(expected), "{line}");
        checked += 1;
    }
    assert!(checked > 1000);
}

#[test]
fn the_command_is_set_in_the_projects_settings() {
    let sandbox = Sandbox::default();
    let mut window = open(&sandbox);
    window.command("Project settings");
    window.click("Play command");
    window.enter("echo {level}");
    assert_eq!(ProjectSettings::read(&sandbox.project()).unwrap().play, "echo {level}");
    play(&mut window);
    assert!(window.shows(QUESTION));
}

#[test]
fn code_is_generated_from_the_menu_beside_the_project() {
    let sandbox = Sandbox::default();
    let declarations = fixtures::level(&[(1, r#"name: "Door", Declaration: ()"#)]).replace("Level", "Components");
    fixtures::write_asset(&sandbox.project(), "game.components.ron", 71, "Components", declarations);
    let mut window = open(&sandbox);
    window.command("Generate code");
    window.enter("C#");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("Generated"));
    assert!(std::fs::read_to_string(sandbox.outside("GameData.cs")).unwrap().contains("class Door"));
}

fn declare_door(sandbox: &Sandbox, field: &str) {
    let field = format!(r#"name: "{field}", parent: "@1", Property: ()"#);
    let records = fixtures::level(&[(1, r#"name: "Door", Declaration: ()"#), (2, &field)]);
    fixtures::write_asset(
        &sandbox.project(),
        "game.components.ron",
        71,
        "Components",
        records.replace("Level", "Components"),
    );
}

fn build_into_out(sandbox: &Sandbox, window: &mut Window) {
    window.command("Build project into");
    window.enter(&sandbox.outside("out").to_string_lossy());
}

fn rename_entity(window: &mut Window, name: &str) {
    let id = fixtures::id(1).parse().unwrap();
    window.workspace().edit("Rename", |tx| tx.change(id, |record| record.with_name(name)));
}

#[test]
fn generated_code_is_brought_up_to_date_by_play_and_by_every_build() {
    const NOTICE: &str = "GameData.cs was generated again";
    let sandbox = Sandbox::default();
    let has_field = |name: &str| {
        std::fs::read_to_string(sandbox.outside("GameData.cs")).unwrap().contains(&format!("float {name}"))
    };
    declare_door(&sandbox, "swing");
    set_command(&sandbox, "grep -q 'float angle' ../GameData.cs");
    let mut window = open(&sandbox);
    window.command("Generate code");
    window.enter("C#");
    window.press(Modifiers::NONE, Key::Enter);
    play(&mut window);
    window.click("Run it");
    wait_to_see(&mut window, "Ended with status 1");
    assert!(!window.shows(NOTICE));

    declare_door(&sandbox, "angle");
    play(&mut window);
    wait_to_see(&mut window, "Ended with status 0");
    assert!(window.shows(NOTICE));
    declare_door(&sandbox, "reach");
    build_into_out(&sandbox, &mut window);
    assert!(has_field("reach"));
    window.command("Build on every save");
    declare_door(&sandbox, "width");
    window.wait_until("the code follows", |_| has_field("width"));
}

#[test]
fn play_asks_for_the_build_folder_once_and_always_plays_a_fresh_build() {
    let sandbox = Sandbox::default();
    set_command(&sandbox, "grep -rhoE --include=*.json Name[0-9] {build}");
    let mut window = open(&sandbox);
    rename_entity(&mut window, "Name1");
    play(&mut window);
    window.click("Run it");
    assert!(window.shows("Choose a folder for the build") && !window.workspace().is_game_running());
    window.enter(&sandbox.outside("out").to_string_lossy());
    wait_for_end(&mut window);
    assert_eq!(copied(&mut window), "Name1\n");
    rename_entity(&mut window, "Name2");
    window.click("Play again");
    wait_for_end(&mut window);
    assert_eq!(copied(&mut window), "Name2\n");
    window.stop();

    // Another editor has preferences of its own.
    std::fs::remove_dir_all(sandbox.outside("config")).unwrap();
    set_command(&sandbox, "grep -rhoE --include=*.json Name[0-9] ../out");
    let mut window = open(&sandbox);
    rename_entity(&mut window, "Name3");
    play(&mut window);
    window.click("Run it");
    wait_for_end(&mut window);
    assert_eq!(copied(&mut window), "Name3\n");
}

#[test]
fn problems_lists_each_cause_of_a_failed_build_once_and_until_it_is_mended() {
    let sandbox = Sandbox::default();
    sandbox.write("project.ron", r#"(build: (only: ["room"]))"#);
    let mut window = open(&sandbox);
    let before = window.problems();
    assert!(matches!(&before[..], [only] if only.contains(r#"`build.only` names "room""#)), "{before:?}");
    build_into_out(&sandbox, &mut window);
    window.click("Show Problems");
    assert_eq!(window.problems(), before);
    sandbox.write("project.ron", "()");
    window.wait_until("it is mended", |window| window.problems().is_empty());

    let in_the_way = fixtures::write(&sandbox.outside("out"), "level.schema.json", "mine");
    window.command("Build project");
    window.click("Show Problems");
    rename_entity(&mut window, "Edited");
    let problems = window.problems();
    assert!(matches!(&problems[..], [only] if only.contains("level.schema.json")), "{problems:?}");
    assert!(window.shows("1 problem") && !window.shows("Nothing is wrong"));
    std::fs::remove_file(in_the_way).unwrap();
    window.command("Build project");
    assert_eq!(window.problems(), [""; 0]);
}

#[test]
fn a_build_that_a_save_sets_off_shows_only_in_the_status_bar() {
    let sandbox = Sandbox::default();
    let mut window = open(&sandbox);
    window.click("Build");
    window.click_at(window.harness.get_by_label_contains("Build on every save").rect().center());
    window.enter(&sandbox.outside("out").to_string_lossy());
    window.click("Dismiss");
    rename_entity(&mut window, "Edited");
    window.press(Modifiers::COMMAND, Key::S);
    wait_to_see(&mut window, "Last build changed 3 files");
    assert!(!window.shows("Built "));
}

#[test]
fn the_settings_say_what_to_type_and_no_label_is_cut() {
    let sandbox = Sandbox::default();
    sandbox.write("project.ron", r#"(build: (only: [""]))"#);
    let mut window = open(&sandbox);
    window.harness.set_size(egui::vec2(1300.0, 1400.0));
    window.command("Project settings");
    let mut whole_texts = Vec::new();
    for clipped in &window.harness.output().shapes {
        if let egui::Shape::Text(text) = &clipped.shape
            && !text.galley.elided
        {
            whole_texts.push(text.galley.text().to_owned());
        }
    }
    for expected in ["Exported colliders", "Engine for glTF", "Asset path", "../game {build} {level}"] {
        assert!(whole_texts.iter().any(|text| text.starts_with(expected)), "{expected}: {whole_texts:?}");
    }
    assert!(window.rect_of("Play command").width() > window.rect_of("Player").width() + 100.0);
}
