use quake_formats::map;
use serde_json::json;

use crate::{Desk, entity, named, of_class, properties, same};

const BASE: &str = r#"@include "game.fgd"
@BaseClass = Flags [ spawnflags(flags) = [ 1 : "Starts open" : 0  4 : "None" : 1 ] ]"#;
const GAME: &str = r#"@include "parts/Base.fgd"
@PointClass base(Flags) color(255 0 0) = item_key : "Opens a door" [
    origin(origin)
    count(integer) : "How many" : 3
    wait(integer) : "Wait" : "0.5"
    _color(color255) : "Colour" : "255 128 0"
    metal(choices) : "Metal" : 2 = [ 1 : "Silver" 2 : "Gold (24 carat)" ]
    sound(choices) = [ "a/b.wav" : "Clink" "c.wav" : "Clink" ]
    2d.size(string)
]"#;

fn with_definitions() -> Desk {
    let desk = Desk::new();
    desk.write("game.fgd", GAME);
    desk.write("parts/base.fgd", BASE.replace("game.fgd", "../game.fgd"));
    desk
}

#[test]
fn classes_become_components_with_their_inherited_keys() {
    let desk = with_definitions();
    let ran = desk.run(&["import", "game.fgd", "--into", "game"]).ok();
    assert_eq!((&*ran.out, &*ran.err), ("game.components.ron\n", ""));
    assert_eq!(desk.run(&["info", "game/game.components.ron", "--json"]).json()["components"], json!(["item_key"]));
    desk.assert_sound();
    desk.write(Desk::LEVEL, fixtures::level(&[(1, "item_key: (metal: Silver, count: 7)")]));
    let (map, _) = desk.export();
    let key = of_class(&map, "item_key");
    assert_eq!(["spawnflags", "metal", "count"].map(|name| key.get(name)), [Some("4"), Some("1"), Some("7")]);
}

#[test]
fn keys_go_into_the_declared_component_and_come_back() {
    let desk = with_definitions();
    let keys = "spawnflags=5; count=many; wait=1.5; _color=10 20 30; metal=2; sound=c.wav; other=x";
    let text = entity("worldspawn", "", "")
        + entity("item_key", keys, "").as_str()
        + entity("item_key", "targetname=b", "").as_str();
    let warnings = desk.import(&text, &["game.fgd"]).ok().err;
    assert!(warnings.contains("a.map:4: the count of a item_key"), "{warnings}");
    assert_eq!(properties(&named(&desk.level(), "item_key").1), json!({ "count": "many", "other": "x" }));
    let level = desk.text(Desk::LEVEL);
    assert!(["StartsOpen | _None", "Gold24Carat", "wait: 1.5"].iter().all(|words| level.contains(words)), "{level}");
    desk.assert_sound();
    same::assert_same(&map::read(text.as_bytes()).unwrap(), &desk.export().0);
}
