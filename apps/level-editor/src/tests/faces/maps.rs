//! Map text on the clipboard, and map files, from the window.

use egui::Event;

use super::*;

/// Two metres each way, with a texture that the project has on top.
const BLOCK: &str = r#"// entity 0
{
"classname" "worldspawn"
"mapversion" "220"
// brush 0
{
( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) rock [ 0 -1 0 0 ] [ 0 0 -1 0 ] 0 1 1
( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) rock [ 1 0 0 0 ] [ 0 0 -1 0 ] 0 1 1
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) rock [ -1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1
( 64 64 64 ) ( 64 65 64 ) ( 65 64 64 ) MOSS [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1
( 64 64 64 ) ( 65 64 64 ) ( 64 64 65 ) rock [ -1 0 0 0 ] [ 0 0 -1 0 ] 0 1 1
( 64 64 64 ) ( 64 64 65 ) ( 64 65 64 ) rock [ 0 1 0 0 ] [ 0 0 -1 0 ] 0 1 1
}
}
"#;

fn brush_count(desk: &mut Desk) -> usize {
    desk.workspace().tab.document.all::<Brush>().count()
}

#[test]
fn pasted_map_text_becomes_brushes_with_the_projects_textures() {
    let mut desk = desk_with(&[]);
    desk.send([Event::Paste(BLOCK.into())]);
    assert_eq!(desk.active_bounds(), [vec3(0.0, 0.0, -2.0), vec3(2.0, 2.0, 0.0)]);
    assert_eq!((desk.faces_wearing(MOSS).len(), desk.steps().len()), (1, 1));
    desk.pick_faces(&[vec3(1.0, 1.0, 0.0)]);
    assert_eq!(desk.value_of("Scale U"), "2 m");
    desk.key(Key::ArrowRight);
    let active = desk.editor().memory.faces.active().unwrap();
    let nudged = face_in(&desk.workspace().tab.document, active);
    assert!(nudged.uv.counts_texels && nudged.texture == "rock");
    assert_near(nudged.uv.at(DVec3::ZERO), [-4.0, 0.0]);
}

#[test]
fn a_pasted_face_goes_on_the_selected_ones_and_broken_text_changes_nothing() {
    let mut desk = desk_with(&corner());
    desk.pick_faces(&[ON_FLOOR]);
    desk.send([Event::Paste(BLOCK.lines().find(|line| line.contains("MOSS")).unwrap().into())]);
    assert_eq!(desk.faces_wearing(MOSS), [face(FLOOR, TOP)]);
    desk.send([Event::Paste(BLOCK[..BLOCK.find("MOSS").unwrap()].into())]);
    assert!(desk.shows("The clipboard") && desk.steps().len() == 1);
}

#[test]
fn what_is_copied_as_map_text_pastes_back_in_its_place() {
    let mut desk = desk_with(&corner());
    desk.select(&[SIDE]);
    desk.click("moss");
    desk.press(Modifiers::SHIFT, Key::M);
    desk.select(&[SIDE]);
    let bounds = desk.active_bounds();
    desk.workspace().window.run("copy_as_map_text");
    let text = desk.copy_output();
    desk.send([Event::Paste(text)]);
    assert_eq!((desk.active_bounds(), desk.faces_wearing(MOSS).len()), (bounds, 12));
}

#[test]
fn a_map_and_an_fgd_file_are_imported_and_a_map_exported_in_the_window() {
    let mut desk = desk_with(&corner());
    let folder = desk.sandbox.outside("maps");
    let classes = fixtures::write(&folder, "game.fgd", r#"@PointClass = item_key : "A key" [ door(string) : "Door" ]"#);
    desk.drop_files(&[classes]);
    desk.wait_until("it is declared", |it| {
        crate::components::declared::all(it.workspace().tab.document.format()).count() == 1
    });
    desk.drop_files(&[fixtures::write(&folder, "block.map", BLOCK)]);
    desk.wait_until("it is open", |it| it.workspace().file_name() == "block.level.ron");
    assert_eq!(brush_count(&mut desk), 1);
    let out = folder.join("out.map");
    desk.command("Export as Quake map");
    desk.enter(&out.to_string_lossy());
    desk.wait_until("it is written", |_| out.exists());
    assert_eq!(std::fs::read_to_string(out).unwrap().matches(" rock ").count(), 5);
}

impl Desk {
    /// What the next frame puts on the clipboard.
    fn copy_output(&mut self) -> String {
        self.harness.step();
        let copied = |command: &egui::OutputCommand| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        };
        self.harness.output().platform_output.commands.iter().find_map(copied).unwrap()
    }
}
