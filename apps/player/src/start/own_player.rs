//! Whether a level has a player of its own, and so needs no walker.

use std::collections::BTreeMap;

use engine_core::assets::AssetId;
use engine_core::level::{Camera, Character, Script};
use engine_core::runtime::{Entity, Game};
use engine_core::text;

pub enum OwnPlayer {
    /// It can be put at the start.
    Entity(Entity),
    /// A script drives the camera, or steers something that the camera watches.
    Scripted,
}

/// The entity that the project names as its player. The walk test's own `walker` is never it.
pub fn named_player(game: &Game, walker: Option<Entity>) -> Option<Entity> {
    let name = &game.settings().player;
    game.find(name).filter(|player| !name.is_empty() && Some(*player) != walker)
}

impl OwnPlayer {
    pub fn find(game: &Game, walker: Option<Entity>) -> Option<Self> {
        if let Some(player) = named_player(game, walker) {
            return Some(Self::Entity(player));
        }
        let sources = Sources::of(game);
        let is_character = |entity: &Entity| game.get::<Character>(*entity).is_some() && Some(*entity) != walker;
        let reads_input = |(entity, script): (Entity, Script)| {
            ["axis(", "held(", "pressed("].iter().any(|call| sources.has(&script, call)).then_some(entity)
        };
        // A character whose script reads no input is one of the level's people, such as a guard.
        if let Some(steered) = game.all::<Script>().filter_map(reads_input).find(is_character) {
            return Some(Self::Entity(steered));
        }
        let (camera, _) = game.all::<Camera>().next()?;
        let lineage = || std::iter::successors(Some(camera), |entity| game.parent(*entity));
        if let Some(carrier) = lineage().find(is_character) {
            return Some(Self::Entity(carrier));
        }
        let is_driven = lineage().any(|entity| game.get::<Script>(entity).is_some()) || sources.any_has("axis(");
        (is_driven && !sources.look_for_walker()).then_some(Self::Scripted)
    }
}

/// The code of a level's scripts, without line comments.
pub struct Sources(BTreeMap<AssetId, String>);

impl Sources {
    pub fn of(game: &Game) -> Self {
        let read = |id| {
            let catalog = game.catalog();
            let bytes = text::read_file_from(catalog.files(), &catalog.stored_file(&catalog.file(id)?)).ok()?;
            let source = text::decode(&bytes, "".as_ref()).ok()?;
            Some(source.lines().filter_map(|line| line.split("//").next()).collect())
        };
        let mut sources = BTreeMap::new();
        for (_, Script { script }) in game.all::<Script>() {
            sources.entry(script.id).or_insert_with(|| read(script.id).unwrap_or_default());
        }
        Self(sources)
    }

    fn has(&self, script: &Script, words: &str) -> bool {
        self.0.get(&script.script.id).is_some_and(|source| source.contains(words))
    }

    fn any_has(&self, words: &str) -> bool {
        self.0.values().any(|source| source.contains(words))
    }

    /// Scripts that ask for the walk test's walker need it, whatever else they do.
    pub fn look_for_walker(&self) -> bool {
        self.any_has(&format!("find(\"{WALKER_NAME}\")"))
    }
}

/// What scripts and `--report` know the walk test's walker by.
pub const WALKER_NAME: &str = "Walker";
