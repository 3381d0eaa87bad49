//! Fonts for every language: baking by glyph, shaping, looks, distance fields and string tables.

mod baking;
mod atlas_json;
mod emoji;
mod fields;
mod looks;
mod preshaped;
mod string_tables;
mod layout;
mod studio;
mod underlays;
