//! Order keys: text that sorts siblings, with room for another key between any two.
//!
//! So adding or moving a record rewrites no sibling. A key is a base-62 fraction that does not end in 0.

const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const BASE: usize = DIGITS.len();
/// Keys added at either end count in this many digits, so they stay short for millions of additions.
const COUNTER_DIGITS: u32 = 4;

/// `count` ascending keys above `low` and below `high`; `None` if those leave no room, as equal ones do.
pub fn between(low: Option<&str>, high: Option<&str>, count: usize) -> Option<Vec<String>> {
    let mut stem = match (low, high) {
        (None | Some(""), None) => Some("V000".to_owned()),
        (Some(low), None) => counted(low, 1),
        (None, Some(high)) => counted(high, -1),
        (Some(_), Some(_)) => None,
    }
    .or_else(|| midpoint(low.unwrap_or_default(), high))?;
    // Two people who add at the same place should not get the same key.
    stem.extend((0..2).map(|_| char::from(DIGITS[fastrand::usize(1..BASE)])));
    let keys = sequence(&stem, count);
    let fits =
        keys.iter().all(|key| low.is_none_or(|low| low < key.as_str()) && high.is_none_or(|high| key.as_str() < high));
    fits.then_some(keys)
}

/// `count` ascending keys that start with `stem`.
pub fn sequence(stem: &str, count: usize) -> Vec<String> {
    let base = BASE - 1;
    let width = if count > 1 { (count - 1).ilog(base) + 1 } else { 0 };
    (0..count).map(|index| format!("{stem}{}", spelled(index, width, &DIGITS[1..]))).collect()
}

fn spelled(number: usize, width: u32, digits: &[u8]) -> String {
    (0..width).rev().map(|place| char::from(digits[number / digits.len().pow(place) % digits.len()])).collect()
}

fn digit(key: &str, place: usize) -> Option<usize> {
    key.as_bytes().get(place).map_or(Some(0), |byte| DIGITS.binary_search(byte).ok())
}

fn counted(key: &str, step: isize) -> Option<String> {
    let number = (0..COUNTER_DIGITS as usize).try_fold(0, |number, place| Some(number * BASE + digit(key, place)?))?;
    let next = number.checked_add_signed(step).filter(|next| *next < BASE.pow(COUNTER_DIGITS))?;
    Some(spelled(next, COUNTER_DIGITS, DIGITS))
}

/// A key between the two that stays between them whatever is appended to it.
fn midpoint(low: &str, mut high: Option<&str>) -> Option<String> {
    let mut key = String::new();
    for place in 0..=low.len().max(high.map_or(0, str::len)) {
        let below = digit(low, place)?;
        let above = high.map_or(Some(BASE), |high| digit(high, place))?;
        if above > below + 1 {
            key.push(DIGITS[below.midpoint(above)].into());
            return Some(key);
        }
        key.push(DIGITS[below].into());
        if above != below {
            // The key is now below `high` whatever follows.
            high = None;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::between;

    #[test]
    fn random_insertions_keep_their_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut keys: Vec<String> = Vec::new();
        for _ in 0..3000 {
            let place = [0, keys.len(), keys.len() / 2, random.usize(..=keys.len())][random.usize(..4)];
            let low = place.checked_sub(1).map(|index| keys[index].as_str());
            let new = between(low, keys.get(place).map(String::as_str), random.usize(1..4)).unwrap();
            keys.splice(place..place, new);
        }
        assert!(keys.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn keys_added_at_the_end_stay_short() {
        let last = (0..100_000).fold(None, |last: Option<String>, _| between(last.as_deref(), None, 1).unwrap().pop());
        assert_eq!(last.unwrap().len(), 6);
    }

    #[test]
    fn neighbours_without_room_are_reported() {
        assert_eq!(between(Some("a1"), Some("a1"), 1), None);
        assert_eq!(between(None, Some(""), 1), None);
        assert_eq!(between(Some("é"), None, 1), None);
    }
}
