//! Scripts and input
//!
//! To play a level as the player does, take fixed steps: tell of the keys, run the scripts, and tick.
//!
//! A key is named by its place on the keyboard: "W", "1", "Space", "ShiftLeft", "ArrowUp", "MouseLeft", "GamepadSouth".
//! Letter case does not count. The project's settings bind them to actions and axes.

use crate::api::basics::quintet_game;
use crate::boundary::calls::{act, answer};
use crate::boundary::checks;
use crate::boundary::pointers::{Out, Text};
use crate::objects::session::GAMES;
use crate::status::quintet_status;

/// An action, an axis or a key, in this step.
#[repr(C)]
pub struct quintet_action {
    /// A tap that began and ended within the step counts.
    pub is_held: bool,
    pub was_pressed: bool,
    pub was_released: bool,
    /// As an axis.
    pub value: f32,
}

/// Calls `update` in the level's scripts, after `start` in those that are new. A script that fails is stopped, and is a
/// problem. A script may switch levels. It allocates.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_run_scripts(game: quintet_game, seconds: f32) -> quintet_status {
    act(|| {
        let seconds = checks::not_negative(seconds, "seconds")?;
        GAMES.take(game)?.run_scripts(seconds);
        Ok(())
    })
}

/// Tells of a key or a button that has gone down or come up. Repeats are ignored.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_key(game: quintet_game, key: Text, is_down: bool) -> quintet_status {
    act(|| {
        GAMES.take(game)?.input().set_key(key.read("key")?, is_down);
        Ok(())
    })
}

/// Adds to how far "MouseX", "MouseY" or "Wheel" has gone in this step.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_add_motion(game: quintet_game, motion: Text, amount: f32) -> quintet_status {
    act(|| {
        GAMES.take(game)?.input().add_motion(motion.read("motion")?, checks::finite(amount, "amount")?);
        Ok(())
    })
}

/// Tells where a stick or a trigger is, from -1 to 1, such as "GamepadLeftX". It stays there until the next call.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_analog(game: quintet_game, name: Text, value: f32) -> quintet_status {
    act(|| {
        GAMES.take(game)?.input().set_analog(name.read("name")?, checks::finite(value, "value")?);
        Ok(())
    })
}

/// Lets go of every key and stick. Call it when your window loses the keyboard.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_release_keys(game: quintet_game) -> quintet_status {
    act(|| {
        GAMES.take(game)?.input().release_all();
        Ok(())
    })
}

/// Reads an action or an axis of the project. A name that is neither is taken as a key's.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_action(game: quintet_game, name: Text, out: Out<quintet_action>) -> quintet_status {
    answer(out, || {
        let name = name.read("name")?;
        let mut session = GAMES.take(game)?;
        let input = session.input();
        Ok(quintet_action {
            is_held: input.held(name),
            was_pressed: input.pressed(name),
            was_released: input.released(name),
            value: input.axis(name),
        })
    })
}
