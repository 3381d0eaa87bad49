//! The library as C programs meet it. Those in `programs/` are compiled with the system's compiler, and run.

mod header;
#[cfg(target_os = "linux")]
mod interface;
#[cfg(target_os = "linux")]
mod playing;
#[cfg(target_os = "linux")]
mod program;
#[cfg(target_os = "linux")]
mod shaping;
#[cfg(target_os = "linux")]
mod targets;
mod timelines;
