//! The player: a small game on `engine-core` and `viewport` alone, and a model for your own.

mod arguments;
mod camera;
mod gamepads;
mod overlay;
mod picture;
mod quality;
mod session;
mod start;
mod walk;
mod window;

use std::process::ExitCode;

pub use arguments::Arguments;
use clap::Parser;
pub use gamepads::Pads;
pub use session::Session;
pub use start::Viewpoint;

/// Runs the player with the arguments of this process.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    logging::start(&logging::user_folder(), "quintet-play");
    let quality = arguments.quality;
    let session = Session::start(arguments).map_err(|problem| problem.to_string());
    if let Err(cause) = session.and_then(|session| window::run(session, quality)) {
        eprintln!("error: {cause}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
