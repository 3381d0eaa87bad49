//! Games and levels
//!
//! A game is your own copy of a project: nothing is ever written back. Assets are named by their paths in the project,
//! such as "levels/courtyard.level.ron", also when the game was opened on a built folder.

use std::ffi::{c_char, c_void};
use std::sync::{Arc, Mutex};

use engine_core::Severity;
use engine_core::runtime::Game;

use crate::api::basics::{quintet_entity, quintet_game};
use crate::boundary::calls::{act, answer, list};
use crate::boundary::checks;
use crate::boundary::failure::Failure;
use crate::boundary::names::{c_string, interned};
use crate::boundary::pointers::{In, Out, Text};
use crate::boundary::reader::HostReader;
use crate::objects::session::{GAMES, Session};
use crate::status::quintet_status;

/// Gives the bytes at a path. It returns how many there are, or -1 if there is no such thing. If they fit in `capacity`
/// it also copies them to `buffer`, which is NULL when only the size is wanted.
///
/// `path` is from the root, with forward slashes, and never leads out of it. The root itself is "".
pub type quintet_read_function =
    Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, buffer: *mut c_void, capacity: usize) -> i64>;

/// Your own source of files, such as an archive.
///
/// Its functions are called on the library's worker threads and on yours, but only while you are inside a call on this
/// game. They must not call the library, throw or longjmp.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct quintet_reader {
    /// Gives a file's contents. A built folder needs nothing else.
    pub read: quintet_read_function,
    /// Gives the names of the files and folders directly in a folder, one a line, or -1 for what is not a folder. A
    /// project needs it. It may be NULL for a built folder.
    pub list: quintet_read_function,
    /// Passed to both. It must stay valid until the game is closed.
    pub user: *mut c_void,
    /// Set it if several calls may run at once, which loads faster. Otherwise they come one at a time.
    pub is_thread_safe: bool,
    pub reserved: [u64; 4],
}

/// The size and pace of the player, from the project's settings.
#[repr(C)]
pub struct quintet_walker {
    pub height: f32,
    pub radius: f32,
    pub step_height: f32,
    /// In degrees.
    pub max_slope: f32,
    pub speed: f32,
    pub run_speed: f32,
    pub jump_height: f32,
    pub gravity: f32,
    /// In degrees, from the bottom of the picture to the top.
    pub field_of_view: f32,
    pub is_third_person: bool,
}

/// How a game stands.
#[repr(C)]
pub struct quintet_game_info {
    /// The path of the level that is playing, or "".
    pub level: *const c_char,
    /// The name that the project gives the entity that is played, or "".
    pub player: *const c_char,
    /// The seconds ticked since the level was loaded.
    pub time: f64,
    pub walker: quintet_walker,
    pub reserved: [u64; 8],
}

/// A fault that did not stop the game, such as a missing model or an error in a script.
#[repr(C)]
pub struct quintet_problem {
    /// Otherwise it is a warning.
    pub is_error: bool,
    /// Counted from 1, or 0 if it is not known.
    pub line: u32,
    pub path: *const c_char,
    pub message: *const c_char,
    /// The entity that it is about, or QUINTET_NONE.
    pub entity: quintet_entity,
    pub reserved: [u64; 2],
}

/// Opens a built folder, or the project that `path` lies in. There is no level yet. The game is yours to close.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_open(path: Text, out: Out<quintet_game>) -> quintet_status {
    answer(out, || Session::open(Game::open(path.read("path")?)?, false))
}

/// As quintet_open, but every file comes from `reader`, and none from the disk. Its root holds manifest.json or
/// project.ron. The struct is copied.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_open_reader(reader: In<quintet_reader>, out: Out<quintet_game>) -> quintet_status {
    answer(out, || {
        let quintet_reader { read, list, user, is_thread_safe, reserved } = reader.read("reader")?;
        checks::unused(&reserved, "reader")?;
        let read = read.ok_or_else(|| Failure::bad_argument("`reader.read` is NULL"))?;
        let reader = HostReader { read, list, user, turn: (!is_thread_safe).then(Mutex::default) };
        let game = Game::open_from(Arc::new(reader), "")?;
        if list.is_none() && game.catalog().entries().len() == 0 {
            return Err(Failure::bad_argument("no assets were found; a project that is not built needs `reader.list`"));
        }
        Session::open(game, true)
    })
}

/// Frees a game with its entities, meshes, materials and images. What you have loaded or created from it, such as a
/// graph or a font, stays yours.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_close(game: quintet_game) -> quintet_status {
    act(|| GAMES.remove(game))
}

/// Switches to a level, and returns when its assets have loaded. What only the last level used is freed. On a failure
/// the last level stays. A missing asset is no failure: it shows as a magenta cube, and is a problem.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_load_level(game: quintet_game, path: Text) -> quintet_status {
    act(|| {
        let path = path.read("path")?;
        Ok(GAMES.take(game)?.change(|game| game.load_level(path))?)
    })
}

/// Takes in files that have been saved, then advances animators, particles and physics. Root motion is reported, not
/// applied. It also ends the step of input.
///
/// Animators, particles, attachments and walking characters allocate nothing once they have settled. These do: a reload,
/// a trace, and the first tick after an edit; 64 or more animators, which go to worker threads; a character's first
/// visit to a mesh; dynamic bodies; a collider that moves; entering or leaving a trigger; and moving brushes, blockout
/// or decals, or a mesh under a decal.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_tick(game: quintet_game, seconds: f32) -> quintet_status {
    act(|| {
        let seconds = checks::not_negative(seconds, "seconds")?;
        GAMES.take(game)?.tick(seconds);
        Ok(())
    })
}

/// Gives the level, the time and the project's settings.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_describe_game(game: quintet_game, out: Out<quintet_game_info>) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        let game = session.game();
        let level = game.level().and_then(|id| game.catalog().entry(id));
        let walker = game.settings().walker;
        Ok(quintet_game_info {
            level: interned(level.map_or("", |entry| &entry.path)),
            player: interned(&game.settings().player),
            time: game.time(),
            walker: quintet_walker {
                height: walker.height,
                radius: walker.radius,
                step_height: walker.step_height,
                max_slope: walker.max_slope,
                speed: walker.speed,
                run_speed: walker.run_speed,
                jump_height: walker.jump_height,
                gravity: walker.gravity,
                field_of_view: walker.field_of_view,
                is_third_person: walker.view == engine_core::runtime::WalkerView::ThirdPerson,
            },
            reserved: [0; _],
        })
    })
}

/// Lists the faults that are in force, errors first. Their texts last until this is next called on the game, or that is
/// closed.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_problems(
    game: quintet_game,
    out: Out<quintet_problem>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let mut session = GAMES.take(game)?;
        session.problem_texts.clear();
        for problem in session.problems() {
            let relative = session.game().catalog().relative(&problem.path);
            let path = c_string(&relative.unwrap_or_else(|| problem.path.display().to_string()));
            let message = c_string(&problem.message);
            out.push(quintet_problem {
                is_error: problem.severity == Severity::Error,
                line: problem.line.unwrap_or(0) as u32,
                path: path.as_ptr(),
                message: message.as_ptr(),
                entity: problem.record.map_or(0, |id| session.handle_of_id(id)),
                reserved: [0; _],
            });
            session.problem_texts.extend([path, message]);
        }
        Ok(())
    })
}

/// From now on, each tick takes in what has been saved or built again on the disk. An edit of the level changes only the
/// fields that were edited, so the game carries on from where it is. With your own reader, use quintet_reload.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_watch(game: quintet_game) -> quintet_status {
    act(|| {
        let mut session = GAMES.take(game)?;
        if session.has_host_reader {
            return Err(Failure::bad_argument("only the disk can be watched; call quintet_reload"));
        }
        Ok(session.change(Game::watch)?)
    })
}

/// Has a game that watches look for changes soon, without waiting for the system to report any. Call it when your
/// window gains focus.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_rescan(game: quintet_game) -> quintet_status {
    act(|| {
        GAMES.take(game)?.game().rescan();
        Ok(())
    })
}

/// Takes in at once what has been saved or built again, through whichever reader the game has, and tells whether anything
/// had. For a built folder it reads the manifest, and then what differs. For a project it compares the files in use:
/// by size and time on the disk, and by their bytes with your own reader. A broken file keeps its last good version.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_reload(game: quintet_game, out: Out<bool>) -> quintet_status {
    answer(out, || Ok(GAMES.take(game)?.change(Game::reload)))
}
