//! Sums typed into a number field: + - * / and brackets.

/// How many brackets and signs may nest, so that no text can overflow the stack.
const MAX_DEPTH: usize = 32;

/// What can follow a number, and how many of those make 1.
pub type Unit = (&'static str, f64);

/// `None` unless all of `text` is a sum with a finite result.
pub fn evaluate(text: &str) -> Option<f64> {
    evaluate_in(text, &[])
}

/// As [`evaluate`], and each number or bracket may be followed by one of `units`.
pub fn evaluate_in(text: &str, units: &[Unit]) -> Option<f64> {
    let mut parser = Parser { rest: text, units };
    let number = parser.sum(0)?;
    if number.is_finite() && parser.rest.trim().is_empty() { Some(number) } else { None }
}

struct Parser<'a> {
    rest: &'a str,
    units: &'a [Unit],
}

impl Parser<'_> {
    /// Consumes `word` if it comes next, in either case. Returns whether it did.
    fn take(&mut self, word: &str) -> bool {
        let Some((start, after)) = self.rest.trim_start().split_at_checked(word.len()) else { return false };
        let is_next = start.eq_ignore_ascii_case(word);
        if is_next {
            self.rest = after;
        }
        is_next
    }

    fn sum(&mut self, depth: usize) -> Option<f64> {
        let mut total = self.product(depth)?;
        while self.rest.trim_start().starts_with(['+', '-']) {
            // The sign is read as part of the next factor.
            total += self.product(depth)?;
        }
        Some(total)
    }

    fn product(&mut self, depth: usize) -> Option<f64> {
        let mut total = self.factor(depth)?;
        loop {
            if self.take("*") {
                total *= self.factor(depth)?;
            } else if self.take("/") {
                total /= self.factor(depth)?;
            } else {
                return Some(total);
            }
        }
    }

    fn factor(&mut self, depth: usize) -> Option<f64> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.take("+") {
            self.factor(depth + 1)
        } else if self.take("-") {
            self.factor(depth + 1).map(|number| -number)
        } else if self.take("(") {
            let inside = self.sum(depth + 1)?;
            if self.take(")") { Some(inside / self.unit()) } else { None }
        } else {
            Some(self.literal()? / self.unit())
        }
    }

    /// Consumes the longest start of the text that is a number.
    fn literal(&mut self) -> Option<f64> {
        let text = self.rest.trim_start();
        for end in (1..=text.len().min(64)).rev() {
            if let Some(start) = text.get(..end)
                && let Ok(number) = start.parse()
            {
                self.rest = &text[end..];
                return Some(number);
            }
        }
        None
    }

    /// Consumes a unit if one comes next, and returns what to divide by.
    fn unit(&mut self) -> f64 {
        for (name, divisor) in self.units {
            if self.take(name) {
                return *divisor;
            }
        }
        1.0
    }
}

#[cfg(test)]
mod tests {
    use super::{evaluate, evaluate_in};

    #[test]
    fn sums_follow_the_usual_order_and_nonsense_is_refused() {
        assert_eq!(
            ["3*4", "1 - 2*3 - 1", "-(1+1)/4", "1e-2", "2*-.5"].map(evaluate),
            [12.0, -6.0, -0.5, 0.01, -1.0].map(Some)
        );
        assert_eq!(["abc", "3*", "(1", "1/0", "nan", "1 2", ""].map(evaluate), [None; 7]);
    }

    #[test]
    fn each_number_of_a_sum_can_have_its_own_unit() {
        let timed = |text| evaluate_in(text, &[("ms", 1000.0), ("s", 1.0), ("f", 20.0)]);
        assert_eq!(["250ms", "1s + 10 F", "(2+3)f", "2*5f"].map(timed), [0.25, 1.5, 0.25, 0.5].map(Some));
        assert_eq!(["f", "1 min", "1ss"].map(timed), [None; 3]);
    }
}
