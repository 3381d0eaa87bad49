//! Reads a map's entities. A brush that cannot be read is a warning, and anything else an error.

use glam::DVec3;

use super::primitives::{self, Primitive};
use super::scanner::Scanner;
use super::{Brush, Entity, Fragment, MAX_BYTES, MAX_KEYS, MAX_OBJECTS, Map, quoting};
use crate::{Problem, text};

/// Reads a `.map` file of any dialect. Bare brushes are put in a `worldspawn`.
pub fn read(bytes: &[u8]) -> Result<Map, Problem> {
    refuse_large(bytes)?;
    let (text, encoding) = text::decode(bytes)?;
    let mut reader = Reader::new(&text);
    reader.header()?;
    let entities = match start_of(reader.scanner) {
        Some(Start::Primitive) => vec![reader.bare_primitives()?],
        _ => reader.entities()?,
    };
    if entities.is_empty() {
        return Err(Problem::new(1, "the map has no entities"));
    }
    let game = text.lines().take(4).find_map(|line| line.strip_prefix("// Game:")).unwrap_or_default();
    Ok(Map { game: game.trim().to_owned(), encoding, entities, warnings: reader.warnings })
}

/// Reads what an editor has copied: entities, bare brushes or bare faces.
pub fn read_fragment(copied: &str) -> Result<Fragment, Problem> {
    refuse_large(copied.as_bytes())?;
    let (text, _) = text::decode(copied.as_bytes())?;
    let mut scanner = Scanner::new(&text);
    if !matches!(start_of(scanner), Some(Start::Face)) {
        return read(copied.as_bytes()).map(Fragment::Objects);
    }
    let mut faces = Vec::new();
    while scanner.peek().is_some() {
        faces.push(primitives::face(&mut scanner)?);
    }
    Ok(Fragment::Faces(faces))
}

/// Whether text begins as a map does, or as a part of one. JSON and RON do not.
pub fn looks_like_map(text: &str) -> bool {
    start_of(Scanner::new(text.trim_start_matches('\u{feff}'))).is_some()
}

enum Start {
    Entity,
    Primitive,
    Face,
}

fn start_of(mut ahead: Scanner) -> Option<Start> {
    if ahead.peek()? == b'V' && ahead.word() == "Version" {
        ahead.number().ok()?;
    }
    if !ahead.take(b'{') {
        return primitives::face(&mut ahead).ok().map(|_| Start::Face);
    }
    if ahead.peek()? == b'"' {
        return ahead.quoted().and_then(|_| ahead.quoted()).ok().map(|_| Start::Entity);
    }
    let is_primitive = ahead.is_at("brushDef") || ahead.is_at("patchDef") || primitives::face(&mut ahead).is_ok();
    is_primitive.then_some(Start::Primitive)
}

fn refuse_large(bytes: &[u8]) -> Result<(), Problem> {
    if bytes.len() > MAX_BYTES {
        return Err(Problem::new(1, format!("the map is larger than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    Ok(())
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    warnings: Vec<Problem>,
    objects: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self { scanner: Scanner::new(text), warnings: Vec::new(), objects: 0 }
    }

    fn header(&mut self) -> Result<(), Problem> {
        if self.scanner.peek().is_none_or(|byte| byte == b'{') {
            return Ok(());
        }
        let before = self.scanner;
        let cause = match self.scanner.word() {
            "Version" => return self.scanner.number().map(drop),
            "iwmap" => "this is a Call of Duty map, which is not read".to_owned(),
            "versioninfo" => "this is a Hammer VMF file; export it as a map".to_owned(),
            _ => format!("this is not a Quake map: {}", before.unexpected("`{`").cause),
        };
        Err(Problem::new(before.line, cause))
    }

    fn count_object(&mut self) -> Result<(), Problem> {
        self.objects += 1;
        if self.objects > MAX_OBJECTS {
            let cause = format!("the map is over the limit of {MAX_OBJECTS} entities, brushes and patches");
            return Err(Problem::new(self.scanner.line, cause));
        }
        Ok(())
    }

    fn entities(&mut self) -> Result<Vec<Entity>, Problem> {
        let mut entities = Vec::new();
        while self.scanner.peek().is_some() {
            entities.push(self.entity()?);
        }
        Ok(entities)
    }

    fn bare_primitives(&mut self) -> Result<Entity, Problem> {
        let keys = vec![("classname".to_owned(), "worldspawn".to_owned())];
        let mut world = Entity { line: 1, keys, ..Entity::default() };
        while self.scanner.peek().is_some() {
            self.primitive(&mut world)?;
        }
        Ok(world)
    }

    fn entity(&mut self) -> Result<Entity, Problem> {
        self.scanner.expect(b'{')?;
        self.count_object()?;
        let mut entity = Entity { line: self.scanner.line, ..Entity::default() };
        while !self.scanner.take(b'}') {
            match self.scanner.peek() {
                Some(b'"') => self.key(&mut entity)?,
                Some(b'{') => self.primitive(&mut entity)?,
                _ => return Err(self.scanner.unexpected("a key in quotation marks, `{` or `}`")),
            }
        }
        Ok(entity)
    }

    fn key(&mut self, entity: &mut Entity) -> Result<(), Problem> {
        if entity.keys.len() == MAX_KEYS {
            return Err(Problem::new(entity.line, format!("an entity is over the limit of {MAX_KEYS} keys")));
        }
        let line = self.scanner.line;
        let key = quoting::unescaped(self.scanner.quoted()?, false);
        if self.scanner.peek_in_line().is_none() && self.scanner.peek().is_some() {
            return Err(Problem::new(line, "a key has no value, or a quotation mark is missing"));
        }
        let raw = self.scanner.quoted()?;
        let value = quoting::unescaped(raw, quoting::is_path(&key, raw));
        entity.keys.push((key, value));
        Ok(())
    }

    fn primitive(&mut self, entity: &mut Entity) -> Result<(), Problem> {
        self.scanner.expect(b'{')?;
        self.count_object()?;
        let start = self.scanner;
        let line = start.line;
        match primitives::primitive(&mut self.scanner) {
            Ok(Primitive::Brush(faces)) => entity.brushes.push(Brush { line, faces }),
            Ok(Primitive::LocalBrush(faces)) => entity.brushes.push(moved(Brush { line, faces }, origin_of(entity))),
            Ok(Primitive::Patch(patch)) => entity.patches.push(patch),
            Err(problem) => {
                self.scanner = start;
                self.scanner.skip_block()?;
                let cause = format!("{}, so the brush or patch at line {line} is left out", problem.cause);
                self.warnings.push(Problem::new(problem.line, cause));
            }
        }
        Ok(())
    }
}

fn origin_of(entity: &Entity) -> DVec3 {
    let numbers = Scanner::new(entity.get("origin").unwrap_or_default()).bare_numbers();
    numbers.map(DVec3::from).unwrap_or_default()
}

fn moved(mut brush: Brush, by: DVec3) -> Brush {
    for face in &mut brush.faces {
        face.points = face.points.map(|point| point + by);
        for axis in &mut face.projection.axes {
            axis.offset -= axis.gradient.dot(by);
        }
    }
    brush
}
