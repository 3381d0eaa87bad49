//! `quintet build`, and the folders that it writes.

mod changes;
mod contents;
mod loading;
mod packing;
mod safety;
mod sample;
