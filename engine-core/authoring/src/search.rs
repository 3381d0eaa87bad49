//! The one ranking behind every search box.

/// Lower is better.
pub type Rank = (u8, usize);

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
        let bit = |byte: u8| 1 << if byte.is_ascii_lowercase() { byte - b'a' } else { 26 + byte % 38 };
        Self { bytes: text.bytes().filter(|byte| *byte != b' ').map(bit).fold(0, |all, bit: u64| all | bit), text }
    }
}

/// A search as typed. Letter case is ignored, and words may come in any order.
pub struct Query {
    whole: Folded,
    /// If there are several.
    words: Vec<String>,
}

/// Quicker than `str::find` in text as short as a name.
fn find(text: &str, part: &str) -> Option<usize> {
    let (text, part) = (text.as_bytes(), part.as_bytes());
    text.windows(part.len()).position(|window| window[0] == part[0] && window.iter().eq(part))
}

impl Query {
    pub fn new(text: &str) -> Self {
        let whole = Folded::new(text.trim());
        let words = whole.text.split(' ').filter(|word| !word.is_empty() && word.len() < whole.text.len());
        Self { words: words.map(str::to_owned).collect(), whole }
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
            return Some((0, 0));
        }
        let loosely = || {
            let mut bytes = name.text.bytes();
            let mut wanted = self.whole.text.bytes().filter(|byte| *byte != b' ');
            (self.might_fit(name) && wanted.all(|wanted| bytes.any(|byte| byte == wanted)))
                .then_some((5, name.text.len()))
        };
        let by_name = self.class(name).map(|class| (class, name.text.len()));
        by_name.or_else(|| self.class(context).map(|_| (4, context.text.len()))).or_else(loosely)
    }

    fn might_fit(&self, candidate: &Folded) -> bool {
        self.whole.bytes & !candidate.bytes == 0
    }

    fn class(&self, candidate: &Folded) -> Option<u8> {
        let text = self.might_fit(candidate).then_some(&candidate.text)?;
        match find(text, &self.whole.text) {
            Some(0) => Some(u8::from(text.len() != self.whole.text.len())),
            Some(start) => Some(2 + u8::from(text[..start].ends_with(char::is_alphanumeric))),
            None => (!self.words.is_empty() && self.words.iter().all(|word| find(text, word).is_some())).then_some(4),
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
