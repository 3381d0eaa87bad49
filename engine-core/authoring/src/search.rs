//! The one ranking behind every search box.

/// Lower is better.
pub type Rank = (u8, usize);

/// A search as typed. Letter case is ignored, and words may come in any order.
pub struct Query {
    whole: String,
}

impl Query {
    pub fn new(text: &str) -> Self {
        Self { whole: folded(text.trim()) }
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    /// Exact, then starts with, then holds at a word's start, holds, holds every word, holds the letters in order.
    pub fn rank(&self, candidate: &str) -> Option<Rank> {
        if self.is_empty() {
            return Some((0, 0));
        }
        let text = folded(candidate);
        let class = match text.find(&self.whole) {
            Some(0) => u8::from(text != self.whole),
            Some(start) if text[..start].ends_with(|letter: char| !letter.is_alphanumeric()) => 2,
            Some(_) => 3,
            None if self.whole.split(' ').all(|word| text.contains(word)) => 4,
            None => {
                let mut letters = text.chars();
                let mut wanted = self.whole.chars().filter(|letter| *letter != ' ');
                wanted.all(|wanted| letters.any(|letter| letter == wanted)).then_some(5)?
            }
        };
        Some((class, text.len()))
    }

    /// As [`Self::rank`] on `name`; failing that, a match on the words of `context`, such as a path.
    pub fn rank_in(&self, name: &str, context: &str) -> Option<Rank> {
        let by_context = || self.rank(context).filter(|(class, _)| *class < 5).map(|(_, length)| (4, length));
        match self.rank(name) {
            Some(rank) if rank.0 < 5 => Some(rank),
            loose => by_context().or(loose),
        }
    }

    /// The items that match, best first; ties keep their order.
    pub fn best<T>(items: impl IntoIterator<Item = T>, rank: impl Fn(&T) -> Option<Rank>) -> Vec<T> {
        let mut ranked: Vec<_> = items.into_iter().filter_map(|item| Some((rank(&item)?, item))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, item)| item).collect()
    }
}

fn folded(text: &str) -> String {
    text.to_lowercase().replace(['_', '-'], " ")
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
