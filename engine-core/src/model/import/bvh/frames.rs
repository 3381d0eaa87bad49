//! The MOTION section of a BVH file: a row of numbers for each frame.

use std::ops::RangeInclusive;

use super::words::{Words, is_blank, is_comment, number};
use crate::Diagnostic;
use crate::text::counted;

/// An hour of 40 joints at 120 frames a second is 53 million.
const MAX_NUMBERS: usize = 64_000_000;
/// Past this many, the times of two frames could round to the same number.
const MAX_FRAMES: usize = 4_000_000;
const FRAME_TIMES: RangeInclusive<f32> = 0.000_01..=3600.0;

#[derive(Default)]
pub struct Frames {
    /// How many numbers make a frame.
    width: usize,
    numbers: Vec<f32>,
    /// In seconds.
    pub frame_time: f32,
}

impl Frames {
    pub fn count(&self) -> usize {
        self.numbers.len().checked_div(self.width).unwrap_or(0)
    }

    pub fn row(&self, frame: usize) -> &[f32] {
        &self.numbers[frame * self.width..][..self.width]
    }
}

/// Reads what follows the word MOTION. The frames that are there count, whatever the header says.
pub fn read(words: &mut Words, width: usize, warnings: &mut Vec<Diagnostic>) -> Result<Frames, Diagnostic> {
    if words.peek().is_none() {
        warnings.push(words.warning("it ends after its skeleton, so it has no motion"));
        return Ok(Frames::default());
    }
    let stated = stated_count(words)?;
    let at_count = words.clone();
    let frame_time = frame_time(words)?;
    let at_time = words.clone();
    if stated > MAX_FRAMES.min(MAX_NUMBERS / width.max(1)) && words.rest().len() > MAX_NUMBERS {
        return Err(at_count.error(too_long()));
    }
    let mut rows = Rows { frames: Frames { width, numbers: Vec::new(), frame_time }, ..Rows::default() };
    rows.read(words)?;
    let is_cut_off = rows.drop_unfinished(words, stated)?;
    let frames = rows.frames;
    let count = frames.count();
    if count > 1 && !FRAME_TIMES.contains(&frame_time) {
        return Err(at_time.error("the Frame Time should be from 0.00001 to 3600 seconds"));
    }
    if is_cut_off {
        warnings.push(words.warning(format!("the file is cut off after {count} of its {}", counted(stated, "frame"))));
    } else if count != stated && width > 0 {
        let cause = format!("it says that it has {}, but it has {count}", counted(stated, "frame"));
        warnings.push(at_count.warning(cause));
    }
    Ok(frames)
}

fn too_long() -> String {
    let millions = |count: usize| count / 1_000_000;
    let numbers = millions(MAX_NUMBERS);
    format!("its motion passes the limit of {numbers} million numbers or {} million frames", millions(MAX_FRAMES))
}

fn stated_count(words: &mut Words) -> Result<usize, Diagnostic> {
    words.expect("Frames")?;
    words.accept(":");
    let word = words.take_needed()?;
    // Some scripts print the count as a float.
    let whole = word.parse().ok().or_else(|| {
        let count = number(word).ok().filter(|count| *count >= 0.0 && count.fract() == 0.0)?;
        Some(count as usize)
    });
    whole.ok_or_else(|| words.unexpected(word, "the number of frames"))
}

fn frame_time(words: &mut Words) -> Result<f32, Diagnostic> {
    if !words.accept("FrameTime") {
        words.expect("Frame")?;
        words.expect("Time")?;
    }
    words.accept(":");
    words.number()
}

/// Gathers lines into frames. A frame may go on over several lines, but ends where one does.
#[derive(Default)]
struct Rows {
    frames: Frames,
    /// The first line of the frame that is being read, and how many numbers that line has.
    unfinished: Option<(usize, usize)>,
    /// The same of the first frame that took several lines.
    first_wrapped: Option<(usize, usize)>,
}

impl Rows {
    /// Leaves `words` on the last line that has numbers.
    fn read(&mut self, words: &mut Words) -> Result<(), Diagnostic> {
        let width = self.frames.width;
        let mut pending = 0;
        for (line_number, line) in (words.line..).zip(words.rest().split_inclusive('\n')) {
            let content = line.trim_matches(is_blank);
            if content.is_empty() || is_comment(content) {
                continue;
            }
            words.line = line_number;
            let count = self.read_line(words, line)?;
            let start = *self.unfinished.get_or_insert((line_number, count));
            pending += count;
            if pending > width {
                return Err(self.misfit(words, start));
            }
            if pending == width {
                if count < width {
                    self.first_wrapped.get_or_insert(start);
                }
                self.unfinished = None;
                pending = 0;
            }
            if self.frames.numbers.len() > MAX_NUMBERS || self.frames.count() > MAX_FRAMES {
                return Err(words.error(too_long()));
            }
        }
        Ok(())
    }

    /// Returns how many numbers it has. No more are kept than a frame holds.
    fn read_line(&mut self, words: &Words, line: &str) -> Result<usize, Diagnostic> {
        let mut count = 0;
        let mut pieces = line.split(is_blank).peekable();
        while let Some(word) = pieces.next() {
            if word.is_empty() {
                continue;
            }
            // Only a file's very last word has no blank after it, and that may be half a number, such as "-".
            let may_be_cut = pieces.peek().is_none() && word.ends_with(['-', '+', '.', 'e', 'E']);
            match number(word) {
                Ok(value) if count < self.frames.width => self.frames.numbers.push(value),
                Ok(_) => {}
                Err(_) if may_be_cut => break,
                Err(cause) => return Err(words.error(cause)),
            }
            count += 1;
        }
        Ok(count)
    }

    fn misfit(&self, words: &Words, (line, count): (usize, usize)) -> Diagnostic {
        let width = self.frames.width;
        let cause = format!("this frame has {}, but the joints' channels call for {width}", counted(count, "number"));
        words.error(cause).at_line(line)
    }

    /// Drops a last frame that is not whole, and returns whether there was one.
    fn drop_unfinished(&mut self, words: &Words, stated: usize) -> Result<bool, Diagnostic> {
        let mut count = self.frames.count();
        // Short lines may add up to whole frames by chance. Only the header can tell that they were meant to.
        if let Some(start) = self.first_wrapped
            && count != stated
        {
            return Err(self.misfit(words, start));
        }
        let may_lack_digits =
            self.unfinished.is_none() && count > 0 && count < stated && !words.rest().ends_with(is_blank);
        if may_lack_digits {
            count -= 1;
        }
        if let Some(start) = self.unfinished
            && count == 0
            && words.rest().ends_with('\n')
        {
            return Err(self.misfit(words, start));
        }
        self.frames.numbers.truncate(count * self.frames.width);
        Ok(self.unfinished.is_some() || may_lack_digits)
    }
}
