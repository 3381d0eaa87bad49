//! Sums typed into a number field: + - * / and brackets.

const DEEPEST: usize = 32;

/// `None` unless all of `text` is a sum with a finite result.
pub fn evaluate(text: &str) -> Option<f64> {
    let mut rest = text;
    sum(&mut rest, 0).filter(|number| number.is_finite() && rest.trim().is_empty())
}

fn take(rest: &mut &str, sign: char) -> bool {
    rest.trim_start().strip_prefix(sign).map(|after| *rest = after).is_some()
}

fn sum(rest: &mut &str, depth: usize) -> Option<f64> {
    let mut total = product(rest, depth)?;
    while rest.trim_start().starts_with(['+', '-']) {
        total += product(rest, depth)?;
    }
    Some(total)
}

fn product(rest: &mut &str, depth: usize) -> Option<f64> {
    let mut total = factor(rest, depth)?;
    loop {
        match () {
            () if take(rest, '*') => total *= factor(rest, depth)?,
            () if take(rest, '/') => total /= factor(rest, depth)?,
            () => return Some(total),
        }
    }
}

fn factor(rest: &mut &str, depth: usize) -> Option<f64> {
    match () {
        () if depth > DEEPEST => None,
        () if take(rest, '+') => factor(rest, depth + 1),
        () if take(rest, '-') => factor(rest, depth + 1).map(|number| -number),
        () if take(rest, '(') => sum(rest, depth + 1).filter(|_| take(rest, ')')),
        () => {
            let text = rest.trim_start();
            let (number, end) =
                (1..=text.len().min(64)).rev().find_map(|end| Some((text.get(..end)?.parse().ok()?, end)))?;
            *rest = &text[end..];
            Some(number)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::evaluate;

    #[test]
    fn sums_follow_the_usual_order_and_nonsense_is_refused() {
        assert_eq!(
            ["3*4", "1 - 2*3 - 1", "-(1+1)/4", "1e-2", "2*-.5"].map(evaluate),
            [12.0, -6.0, -0.5, 0.01, -1.0].map(Some)
        );
        assert_eq!(["abc", "3*", "(1", "1/0", "nan", "1 2", ""].map(evaluate), [None; 7]);
    }
}
