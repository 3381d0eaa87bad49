//! The HIERARCHY section of a BVH file: its joints, and the channels of each.

use glam::Vec3;

use super::words::{Words, quoted};
use crate::Diagnostic;
use crate::model::clip::Property;

/// Counting End Sites.
const MAX_JOINTS: usize = 4096;
/// Three each for position, rotation and scale.
const MAX_CHANNELS: usize = 9;

/// One number of a frame.
#[derive(Clone, Copy)]
pub struct Column {
    pub property: Property,
    pub axis: usize,
}

#[derive(Default)]
pub struct Joint {
    pub name: String,
    /// It comes before its children.
    pub parent: Option<usize>,
    pub offset: Vec3,
    pub columns: Vec<Column>,
    /// Where its numbers start in a frame.
    pub first_column: usize,
    /// It only marks the tip of its parent's bone.
    pub is_end_site: bool,
}

impl Joint {
    pub fn has(&self, property: Property) -> bool {
        self.columns.iter().any(|column| column.property == property)
    }
}

fn column(word: &str) -> Option<Column> {
    let word = word.to_ascii_lowercase();
    let axis = ['x', 'y', 'z'].iter().position(|letter| word.starts_with(*letter))?;
    let property = match &word[1..] {
        "position" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        _ => return None,
    };
    Some(Column { property, axis })
}

#[derive(Default)]
struct Reader {
    joints: Vec<Joint>,
    /// The joint whose braces are open.
    open: Option<usize>,
    column_count: usize,
}

/// Reads up to the word MOTION and takes that, or to the end of a file that has none.
pub fn read(words: &mut Words) -> Result<Vec<Joint>, Diagnostic> {
    let has_heading = words.accept("HIERARCHY");
    if !has_heading && !words.peek().is_some_and(|word| word.eq_ignore_ascii_case("ROOT")) {
        words.take();
        return Err(words.error("this is not a BVH file: it should start with HIERARCHY"));
    }
    let mut reader = Reader::default();
    loop {
        let may_end = reader.open.is_none() && !reader.joints.is_empty();
        if may_end && (words.accept("MOTION") || words.peek().is_none()) {
            return Ok(reader.joints);
        }
        reader.statement(words)?;
    }
}

impl Reader {
    fn statement(&mut self, words: &mut Words) -> Result<(), Diagnostic> {
        let word = words.take_needed()?;
        match (word.to_ascii_uppercase().as_str(), self.open) {
            ("ROOT" | "JOINT", _) => {
                let name = words.name().to_owned();
                self.open_joint(words, Joint { name, ..Joint::default() })?;
            }
            ("END" | "ENDSITE", Some(parent)) => {
                words.name();
                let name = format!("{}_End", self.joints[parent].name);
                self.open_joint(words, Joint { name, is_end_site: true, ..Joint::default() })?;
            }
            ("OFFSET", Some(open)) => {
                self.joints[open].offset = Vec3::new(words.number()?, words.number()?, words.number()?);
            }
            ("CHANNELS", Some(open)) => self.channels(words, open)?,
            ("}", Some(open)) => self.open = self.joints[open].parent,
            // Some writers repeat the heading before each root.
            ("HIERARCHY", None) => {}
            ("MOTION", Some(open)) => {
                return Err(words.error(format!("the joint {} has no closing brace", quoted(&self.joints[open].name))));
            }
            (_, Some(_)) => return Err(words.unexpected(word, "OFFSET, CHANNELS, JOINT, End Site or }")),
            (_, None) if self.joints.is_empty() => return Err(words.unexpected(word, "ROOT")),
            (_, None) => return Err(words.unexpected(word, "ROOT or MOTION")),
        }
        Ok(())
    }

    fn open_joint(&mut self, words: &mut Words, joint: Joint) -> Result<(), Diagnostic> {
        if self.joints.len() == MAX_JOINTS {
            return Err(words.error(format!("it has more than the limit of {MAX_JOINTS} joints and End Sites")));
        }
        if self.open.is_some_and(|open| self.joints[open].is_end_site) {
            return Err(words.error("an End Site has no closing brace"));
        }
        words.expect("{")?;
        self.joints.push(Joint { parent: self.open, ..joint });
        self.open = Some(self.joints.len() - 1);
        Ok(())
    }

    fn channels(&mut self, words: &mut Words, joint: usize) -> Result<(), Diagnostic> {
        let joint = &mut self.joints[joint];
        if !joint.columns.is_empty() {
            return Err(words.error(format!("the joint {} has CHANNELS twice", quoted(&joint.name))));
        }
        let word = words.take_needed()?;
        let Some(count) = word.parse::<usize>().ok().filter(|count| *count <= MAX_CHANNELS) else {
            return Err(words.unexpected(word, &format!("a count of up to {MAX_CHANNELS} channels")));
        };
        for _ in 0..count {
            let word = words.take_needed()?;
            let wanted = || format!("one of {count} channels such as Xposition, Yrotation or Zscale");
            joint.columns.push(column(word).ok_or_else(|| words.unexpected(word, &wanted()))?);
        }
        if words.peek().and_then(column).is_some() {
            return Err(words.error(format!("CHANNELS says {count}, but names more")));
        }
        joint.first_column = self.column_count;
        self.column_count += count;
        Ok(())
    }
}
