//! Times calls through the C functions beside the same calls in Rust, on the demo.
//!
//! `cargo run --release -p capi --example c_calls`

// It calls the library as C does: by its exported symbols, which cannot be inlined.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char};
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};
use std::time::Instant;

use engine_core::animation::{Animator, Graph};
use engine_core::font::{LoadedFont, Text};
use engine_core::glam::{Affine3A, Mat4, Vec3, vec3};
use engine_core::level::{Character, ParticleEmitter};
use engine_core::particles::Particles;
use engine_core::runtime::{Entity, Game};
use quintet::api::drawing::changes::quintet_change;
use quintet::api::playing::particles::quintet_particle;
use quintet::api::playing::text::quintet_glyph;
use quintet::api::space::paths::quintet_waypoint;
use quintet::api::space::queries::quintet_hit;
use quintet::math::{quintet_mat4, quintet_vec2, quintet_vec3};
use quintet::status::quintet_status as Status;

const STEP: f32 = 1.0 / 60.0;
const COURTYARD: &CStr = c"levels/courtyard.level.ron";
const ROOM: usize = 1024;

type Name = *const c_char;

unsafe extern "C" {
    fn quintet_open(path: Name, out: &mut u64) -> Status;
    fn quintet_load_level(game: u64, path: Name) -> Status;
    fn quintet_find(game: u64, name: Name, out: &mut u64) -> Status;
    fn quintet_tick(game: u64, seconds: f32) -> Status;
    fn quintet_take_changes(game: u64, out: *mut quintet_change, room: usize, count: &mut usize) -> Status;
    fn quintet_get_position(game: u64, entity: u64, out: *mut quintet_vec3) -> Status;
    fn quintet_set_position(game: u64, entity: u64, position: quintet_vec3) -> Status;
    fn quintet_get_number(game: u64, entity: u64, path: Name, out: &mut f64) -> Status;
    fn quintet_cast_ray(
        game: u64,
        origin: quintet_vec3,
        direction: quintet_vec3,
        reach: f32,
        ignored: u64,
        out: *mut quintet_hit,
    ) -> Status;
    fn quintet_find_path(
        game: u64,
        agent: Name,
        from: quintet_vec3,
        to: quintet_vec3,
        out: *mut quintet_waypoint,
        room: usize,
        count: &mut usize,
    ) -> Status;
    fn quintet_load_graph(game: u64, path: Name, out: &mut u64) -> Status;
    fn quintet_create_animator(graph: u64, out: &mut u64) -> Status;
    fn quintet_animator_set(animator: u64, name: Name, value: f32) -> Status;
    fn quintet_animator_set_by_number(animator: u64, number: u32, value: f32) -> Status;
    fn quintet_animator_tick(animator: u64, seconds: f32) -> Status;
    fn quintet_animator_matrices(animator: u64, out: *mut quintet_mat4, room: usize, count: &mut usize) -> Status;
    fn quintet_create_emitter(game: u64, json: Name, out: &mut u64) -> Status;
    fn quintet_emitter_tick(emitter: u64, seconds: f32, place: *const quintet_mat4) -> Status;
    fn quintet_emitter_particles(emitter: u64, out: *mut quintet_particle, room: usize, count: &mut usize) -> Status;
    fn quintet_load_font(game: u64, path: Name, out: &mut u64) -> Status;
    fn quintet_layout_text(
        font: u64,
        text: Name,
        style: *const u8,
        out: *mut quintet_glyph,
        room: usize,
        count: &mut usize,
        size: *mut quintet_vec2,
    ) -> Status;
}

/// Makes a call into the library, which must succeed.
macro_rules! c {
    ($call:expr) => {
        // SAFETY: every pointer here is to a C string, or to as much room as is given with it.
        assert_eq!(unsafe { $call }, Status::QUINTET_OK)
    };
}

fn buffer<T>() -> *mut T {
    Box::leak(Box::<[T]>::new_uninit_slice(ROOM)).as_mut_ptr().cast()
}

fn nanoseconds_each(calls: u32, call: &mut impl FnMut()) -> f64 {
    let start = Instant::now();
    for _ in 0..calls {
        call();
    }
    start.elapsed().as_secs_f64() * 1e9 / f64::from(calls)
}

/// The two take turns, so that both meet the same machine. It prints the median of each.
fn compare(work: &str, mut through_c: impl FnMut(), mut in_rust: impl FnMut()) {
    const TURNS: usize = 101;
    const NANOSECONDS_A_TURN: f64 = 1e6;
    through_c();
    in_rust();
    let calls = (NANOSECONDS_A_TURN / nanoseconds_each(1, &mut in_rust).max(50.0)).ceil() as u32;
    through_c();
    let turn = |_| [nanoseconds_each(calls, &mut through_c), nanoseconds_each(calls, &mut in_rust)];
    let turns: Vec<_> = (0..TURNS).map(turn).collect();
    let [c, rust] = [0, 1].map(|side| {
        let mut times: Vec<f64> = turns.iter().map(|turn| turn[side]).collect();
        times.sort_by(f64::total_cmp);
        times[TURNS / 2]
    });
    println!("{work:<44} C {c:>12.1} ns   Rust {rust:>12.1} ns   {:.2}×", c / rust);
}

/// The courtyard, once for each language.
struct Games {
    rust: Game,
    c: u64,
}

impl Games {
    fn find(&self, name: &CStr) -> (u64, Entity) {
        let mut handle = 0;
        c!(quintet_find(self.c, name.as_ptr(), &mut handle));
        (handle, self.rust.find(name.to_str().unwrap()).unwrap())
    }

    fn load<T: engine_core::assets::Load>(&mut self, path: &CStr) -> std::sync::Arc<T> {
        let id = self.rust.catalog().at(path.to_str().unwrap()).unwrap().id;
        self.rust.load(id).get().unwrap()
    }
}

fn level(games: &mut Games) {
    let ((c_hero, hero), (c_camera, camera)) = (games.find(c"Hero"), games.find(c"Camera"));
    let game = games.c;
    let rust = &mut games.rust;
    let changes = buffer();
    let mut changed = Vec::new();
    let mut count = 0;
    let c_tick = || {
        c!(quintet_tick(game, STEP));
        c!(quintet_take_changes(game, changes, ROOM, &mut count));
    };
    compare("Tick the courtyard, and take the changes", c_tick, || {
        rust.tick(STEP);
        rust.take_changes_into(&mut changed);
    });
    let mut c_steps = (0..8_u8).cycle();
    let mut steps = (0..8_u8).cycle();
    let place = |step: Option<u8>| vec3(step.unwrap().into(), 2.0, 3.0);
    let c_move = || c!(quintet_set_position(game, c_camera, place(c_steps.next()).into()));
    compare("Move an entity", c_move, || _ = black_box(rust.set_position(camera, place(steps.next()))));
    let mut position = MaybeUninit::uninit();
    let c_read = || c!(quintet_get_position(game, c_hero, position.as_mut_ptr()));
    compare("Read a position", c_read, || _ = black_box(black_box(&rust).position(hero)));
    let c_field = || c!(quintet_get_number(game, c_hero, c"Character.push_force".as_ptr(), &mut 0.0));
    compare("Read a component's field", c_field, || _ = black_box(rust.get::<Character>(hero)));
}

fn queries(games: &Games) {
    let game = games.c;
    let rust = &games.rust;
    let origin = vec3(4.0, 1.5, 16.0);
    let direction = vec3(-0.2, -0.1, -1.0);
    let hit = buffer();
    let c_cast = || c!(quintet_cast_ray(game, origin.into(), direction.into(), 50.0, 0, hit));
    compare("Cast a ray", c_cast, || _ = black_box(rust.cast_ray(black_box(origin), direction, 50.0, |_| true)));
    let from = vec3(4.0, 1.0, 13.7);
    let to = vec3(0.0, 2.0, 0.0);
    assert!(rust.find_path("", from, to).unwrap().is_some());
    let points = buffer();
    let c_find = || c!(quintet_find_path(game, null(), from.into(), to.into(), points, ROOM, &mut 0));
    compare("Find a path", c_find, || _ = black_box(rust.find_path("", black_box(from), to)));
}

fn animation(games: &mut Games) {
    let path = c"characters/hero.anim.ron";
    let mut graph = 0;
    let mut animator = 0;
    c!(quintet_load_graph(games.c, path.as_ptr(), &mut graph));
    c!(quintet_create_animator(graph, &mut animator));
    let mut rust = Animator::new(games.load::<Graph>(path));
    let c_set = || c!(quintet_animator_set(animator, c"forward".as_ptr(), 3.0));
    compare("Set a parameter by its name", c_set, || _ = black_box(rust.set(black_box("forward"), 3.0)));
    let number = rust.graph().parameter_number("forward").unwrap();
    let c_set = || c!(quintet_animator_set_by_number(animator, number as u32, 3.0));
    compare("Set a parameter by its number", c_set, || black_box(&mut rust).set_by_number(black_box(number), 3.0));
    let c_matrices = buffer();
    let mut matrices = Vec::new();
    let c_tick = || {
        c!(quintet_animator_tick(animator, STEP));
        c!(quintet_animator_matrices(animator, c_matrices, ROOM, &mut 0));
    };
    compare("Tick an animator, and copy its matrices", c_tick, || {
        rust.tick(STEP);
        matrices.clear();
        matrices.extend(rust.joints().iter().map(|joint| Mat4::from(*joint)));
        black_box(&matrices);
    });
}

fn particles_and_text(games: &mut Games) {
    let mut emitter = 0;
    c!(quintet_create_emitter(0, c"{}".as_ptr(), &mut emitter));
    let mut rust = Particles::new(ParticleEmitter::default());
    let c_living = buffer();
    let mut living = Vec::new();
    let c_tick = || {
        c!(quintet_emitter_tick(emitter, STEP, null()));
        c!(quintet_emitter_particles(emitter, c_living, ROOM, &mut 0));
    };
    compare("Tick an emitter, and copy its particles", c_tick, || {
        rust.step(STEP.into(), black_box(&Affine3A::from_translation(Vec3::ZERO)));
        living.clear();
        living.extend(rust.living());
        black_box(&living);
    });
    let path = c"fonts/rounded.font.ron";
    let words = c"The quick brown fox jumps over the lazy dog.";
    let mut font = 0;
    let glyphs = buffer();
    c!(quintet_load_font(games.c, path.as_ptr(), &mut font));
    let rust = games.load::<LoadedFont>(path);
    let text = Text { text: words.to_str().unwrap().to_owned(), ..Text::default() };
    let c_lay = || c!(quintet_layout_text(font, words.as_ptr(), null(), glyphs, ROOM, &mut 0, null_mut()));
    compare("Lay out a line of text", c_lay, || _ = black_box(rust.layout(black_box(&text))));
}

fn main() {
    let demo = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");
    let mut games = Games { rust: Game::open(demo).unwrap(), c: 0 };
    let folder = CString::new(demo).unwrap();
    c!(quintet_open(folder.as_ptr(), &mut games.c));
    c!(quintet_load_level(games.c, COURTYARD.as_ptr()));
    games.rust.load_level(COURTYARD.to_str().unwrap()).unwrap();
    level(&mut games);
    queries(&games);
    animation(&mut games);
    particles_and_text(&mut games);
}
