//! Generated code, compiled and run against real exports.

mod files;
mod in_c;
mod in_csharp;
mod in_rust;
mod naming;
mod project;
