use std::sync::Arc;

use authoring::maps::{self, Pasted};
use engine_core::document::Document;
use engine_core::level::{self, Brush, Hierarchy};
use quake_formats::map;

use crate::{Desk, cube, entity, same};

#[test]
fn copied_brushes_entities_and_faces_are_pasted_with_the_projects_materials() {
    let desk = Desk::new();
    fixtures::write_asset(&desk.path("game"), "art/Wall.material.ron", 9, "Material", fixtures::material(""));
    let catalog = Arc::new(desk.catalog());
    let empty = Document::new(level::format());
    let paste = |text: &str| maps::paste(text, &empty, &catalog).map(Result::unwrap);
    assert!(paste("(kind: Level)").is_none());

    let bare = cube(&["wall", "unknown"]);
    let Some(Pasted::Entities { document, .. }) = paste(&bare) else { panic!() };
    assert_eq!(document.len(), 1);
    let (_, brush) = document.all::<Brush>().next().unwrap();
    assert_eq!(brush.faces[0].material.to_string(), fixtures::id(9));
    assert!(!brush.faces[1].material.is_set() && brush.faces[1].texture == "unknown");

    let Some(Pasted::Faces(faces)) = paste(bare.lines().nth(1).unwrap()) else { panic!() };
    assert_eq!((faces[0].plane.distance, &faces[0].material), (2.0, &brush.faces[0].material));

    let text = entity("worldspawn", "", &bare) + entity("func_door", "speed=5", &bare).as_str();
    let Some(Pasted::Entities { document, .. }) = paste(&text) else { panic!() };
    let hierarchy = Hierarchy::new(&document);
    let written = maps::copy(&document, &hierarchy, &catalog, &Vec::from_iter(hierarchy.children(None)));
    same::assert_same(&map::read(text.as_bytes()).unwrap(), &map::read(written.text.as_bytes()).unwrap());
}
