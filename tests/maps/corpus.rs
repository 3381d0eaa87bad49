//! Real maps, against figures from another program.

use std::collections::BTreeMap;
use std::fs;

use glam::DVec3;
use quake_formats::map;
use serde_json::{Value, json};

use crate::common::corpus;
use crate::{Desk, properties, same};

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn every_map_has_its_figures_and_survives_a_round_trip() {
    let folder = corpus().join("maps");
    let all: BTreeMap<String, Value> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(!all.is_empty());
    for (name, wanted) in all {
        println!("{name}");
        let desk = Desk::new();
        let bytes = fs::read(folder.join(&name)).unwrap();
        desk.import(&bytes, &[]).ok();
        let found = desk.info();
        assert_eq!((&found["brushes"], &found["patches"]), (&wanted["brushes"], &wanted["patches"]));
        let [volume, wanted_volume] = [&found, &wanted].map(|facts| facts["brush_volume"].as_f64().unwrap());
        assert!((volume / wanted_volume - 1.0).abs() < 1e-6, "{volume} is not {wanted_volume}");
        let [bounds, wanted_bounds] =
            [&found, &wanted].map(|facts| serde_json::from_value::<[DVec3; 2]>(facts["brush_bounds"].clone()).unwrap());
        assert!((0..2).all(|at| bounds[at].abs_diff_eq(wanted_bounds[at], 1e-3)), "{bounds:?}");

        let mut classes = BTreeMap::<String, usize>::new();
        for (_, record) in desk.level().records() {
            if let Some(class) = properties(record)["classname"].as_str() {
                *classes.entry(class.to_owned()).or_default() += 1;
            }
        }
        assert_eq!(json!(classes), wanted["classes"]);
        desk.assert_sound();
        same::assert_same(&map::read(&bytes).unwrap(), &desk.export().0);
    }
}
