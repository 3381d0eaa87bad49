//! `quintet build`, and the folders that it writes.

mod changes;
mod contents;
mod inside;
mod loading;
mod packing;
mod references;
mod retargeted;
mod safety;
mod sample;
