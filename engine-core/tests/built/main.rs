//! The formats of a build, and values as JSON. `authoring`'s tests load whole builds.

#[path = "../../../fuzz/src/built.rs"]
mod fuzzed;
mod json;
mod manifest;
mod packed;

use engine_core::runtime::Game;

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets");

fn demo(level: &str) -> Game {
    let mut game = Game::open(DEMO).unwrap();
    game.load_level(level).unwrap();
    game
}

/// Calls `check` with copies of `whole` in which a few bytes are changed, added or taken out.
fn with_damage(whole: &[u8], check: fn(&[u8])) {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut bytes = whole.to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            match random.u8(..4) {
                0 => bytes.insert(at, random.u8(..)),
                1 => _ = bytes.remove(at),
                2 => bytes[at] = random.u8(..20),
                _ => bytes[at] = random.u8(..),
            }
        }
        check(&bytes);
    }
}
