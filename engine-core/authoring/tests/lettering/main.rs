//! Fonts for every language: baking by glyph, shaping, looks, distance fields and string tables.

mod atlas_json;
mod baking;
mod emoji;
mod fields;
mod layout;
mod looks;
mod preshaped;
mod string_tables;
mod studio;
mod underlays;
