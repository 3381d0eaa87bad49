//! The one ranking behind every search box.
//!
//! It is not `nucleo-matcher`, which took 3 to 8 times as long on 50,000 paths and does not put an exact match first.

/// How good a match is, and then how long the matched text is. Lower is better.
pub type Rank = (u8, usize);

// The kinds of match, from best to worst.
const EXACT: u8 = 0;
const PREFIX: u8 = 1;
const WORD_START: u8 = 2;
const INSIDE_WORD: u8 = 3;
const EVERY_WORD: u8 = 4;
const LETTERS_IN_ORDER: u8 = 5;

/// Text made ready to be searched, for what is searched again and again.
#[derive(Default)]
pub struct Folded {
    text: String,
    /// A bit for each kind of byte in it, which rules most candidates out at once.
    bytes: u64,
}

impl Folded {
    pub fn new(text: &str) -> Self {
        let text = text.to_lowercase().replace(['_', '-'], " ");
        let mut bytes = 0;
        for byte in text.bytes().filter(|byte| *byte != b' ') {
            let bit = if byte.is_ascii_lowercase() { byte - b'a' } else { 26 + byte % 38 };
            bytes |= 1_u64 << bit;
        }
        Self { text, bytes }
    }
}

/// A search as typed. Letter case is ignored, and words may come in any order.
pub struct Query {
    pub typed: String,
    whole: Folded,
    /// Empty if there is only one.
    words: Vec<String>,
}

/// Quicker than `str::find` in text as short as a name.
fn find(text: &str, part: &str) -> Option<usize> {
    let text = text.as_bytes();
    let part = part.as_bytes();
    text.windows(part.len()).position(|window| window[0] == part[0] && window.iter().eq(part))
}

impl Query {
    pub fn new(text: &str) -> Self {
        let whole = Folded::new(text.trim());
        let words = whole.text.split(' ').filter(|word| !word.is_empty() && word.len() < whole.text.len());
        Self { typed: text.to_owned(), words: words.map(str::to_owned).collect(), whole }
    }

    pub fn is_empty(&self) -> bool {
        self.whole.text.is_empty()
    }

    /// Exact, then starts with, then holds at a word's start, holds, holds every word, holds the letters in order.
    pub fn rank(&self, candidate: &str) -> Option<Rank> {
        self.rank_folded(&Folded::new(candidate), &Folded::default())
    }

    /// As [`Self::rank`] on `name`; failing that, a match on the words of `context`, such as a path.
    pub fn rank_in(&self, name: &str, context: &str) -> Option<Rank> {
        self.rank_folded(&Folded::new(name), &Folded::new(context))
    }

    /// As [`Self::rank_in`].
    pub fn rank_folded(&self, name: &Folded, context: &Folded) -> Option<Rank> {
        if self.is_empty() {
            return Some((EXACT, 0));
        }
        if let Some(class) = self.class(name) {
            return Some((class, name.text.len()));
        }
        if self.class(context).is_some() {
            return Some((EVERY_WORD, context.text.len()));
        }
        self.has_letters_in_order(name).then_some((LETTERS_IN_ORDER, name.text.len()))
    }

    /// Whether a match has only the letters in their order, and not the words.
    pub fn is_loose((class, _): Rank) -> bool {
        class == LETTERS_IN_ORDER
    }

    fn has_letters_in_order(&self, candidate: &Folded) -> bool {
        let mut bytes = candidate.text.bytes();
        let mut wanted = self.whole.text.bytes().filter(|byte| *byte != b' ');
        self.might_fit(candidate) && wanted.all(|wanted| bytes.any(|byte| byte == wanted))
    }

    fn might_fit(&self, candidate: &Folded) -> bool {
        self.whole.bytes & !candidate.bytes == 0
    }

    fn class(&self, candidate: &Folded) -> Option<u8> {
        if !self.might_fit(candidate) {
            return None;
        }
        let text = &candidate.text;
        match find(text, &self.whole.text) {
            Some(0) if text.len() == self.whole.text.len() => Some(EXACT),
            Some(0) => Some(PREFIX),
            Some(start) if text[..start].ends_with(char::is_alphanumeric) => Some(INSIDE_WORD),
            Some(_) => Some(WORD_START),
            None if !self.words.is_empty() && self.words.iter().all(|word| find(text, word).is_some()) => {
                Some(EVERY_WORD)
            }
            None => None,
        }
    }

    /// The items that match, best first; ties keep their order.
    pub fn best<T>(items: impl IntoIterator<Item = T>, rank: impl Fn(&T) -> Option<Rank>) -> Vec<T> {
        let mut ranked: Vec<_> = items.into_iter().filter_map(|item| Some((rank(&item)?, item))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, item)| item).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Query;

    #[test]
    fn an_exact_match_comes_first() {
        let names = ["drywall", "wall_corner", "w_a_l_l", "old wall", "floor", "Wall"];
        let query = Query::new("wall");
        let found = Query::best(names, |name| query.rank(name));
        assert_eq!(found, ["Wall", "wall_corner", "old wall", "drywall", "w_a_l_l"]);
    }
}
