//! Sums typed into a number field: + - * / and brackets.

/// How many brackets and signs may nest, so that no text can overflow the stack.
const MAX_DEPTH: usize = 32;

/// `None` unless all of `text` is a sum with a finite result.
pub fn evaluate(text: &str) -> Option<f64> {
    let mut rest = text;
    let number = sum(&mut rest, 0)?;
    if number.is_finite() && rest.trim().is_empty() { Some(number) } else { None }
}

/// Consumes `sign` if it comes next. Returns whether it did.
fn take(rest: &mut &str, sign: char) -> bool {
    let Some(after) = rest.trim_start().strip_prefix(sign) else { return false };
    *rest = after;
    true
}

fn sum(rest: &mut &str, depth: usize) -> Option<f64> {
    let mut total = product(rest, depth)?;
    while rest.trim_start().starts_with(['+', '-']) {
        // The sign is read as part of the next factor.
        total += product(rest, depth)?;
    }
    Some(total)
}

fn product(rest: &mut &str, depth: usize) -> Option<f64> {
    let mut total = factor(rest, depth)?;
    loop {
        if take(rest, '*') {
            total *= factor(rest, depth)?;
        } else if take(rest, '/') {
            total /= factor(rest, depth)?;
        } else {
            return Some(total);
        }
    }
}

fn factor(rest: &mut &str, depth: usize) -> Option<f64> {
    if depth > MAX_DEPTH {
        return None;
    }
    if take(rest, '+') {
        factor(rest, depth + 1)
    } else if take(rest, '-') {
        factor(rest, depth + 1).map(|number| -number)
    } else if take(rest, '(') {
        let inside = sum(rest, depth + 1)?;
        take(rest, ')').then_some(inside)
    } else {
        literal(rest)
    }
}

/// Consumes the longest start of `rest` that is a number.
fn literal(rest: &mut &str) -> Option<f64> {
    let text = rest.trim_start();
    for end in (1..=text.len().min(64)).rev() {
        if let Some(start) = text.get(..end)
            && let Ok(number) = start.parse()
        {
            *rest = &text[end..];
            return Some(number);
        }
    }
    None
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
