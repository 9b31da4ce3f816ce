//! Works out the sums that a scene may write in place of a number, such as `"50 - width / 2"`.
//!
//! There are only the four operations, which every platform rounds alike.

use crate::text::abridged;

/// Brackets and signs may be nested this deep, which keeps the stack small.
const MAX_DEPTH: usize = 32;

/// The value of a sum, or what is wrong with it. `value_of` gives the value of a name.
pub(super) fn evaluate(
    text: &str,
    value_of: &dyn Fn(&str) -> Result<f64, String>,
) -> Result<f64, String> {
    let mut reader = Reader { rest: text, value_of };
    let value = reader.sum(0)?;
    match reader.rest.trim() {
        "" if value.is_finite() => Ok(value),
        "" => Err("it divides by zero or is too large".into()),
        rest => Err(format!("`{}` does not follow a +, -, * or /", abridged(rest))),
    }
}

pub(super) fn is_part_of_name(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

struct Reader<'a> {
    rest: &'a str,
    value_of: &'a dyn Fn(&str) -> Result<f64, String>,
}

impl<'a> Reader<'a> {
    fn sum(&mut self, depth: usize) -> Result<f64, String> {
        let mut sum = self.product(depth)?;
        while let Some(sign) = self.take_one_of("+-") {
            let term = self.product(depth)?;
            sum = if sign == '+' { sum + term } else { sum - term };
        }
        Ok(sum)
    }

    fn product(&mut self, depth: usize) -> Result<f64, String> {
        let mut product = self.factor(depth)?;
        while let Some(sign) = self.take_one_of("*/") {
            let factor = self.factor(depth)?;
            product = if sign == '*' { product * factor } else { product / factor };
        }
        Ok(product)
    }

    fn factor(&mut self, depth: usize) -> Result<f64, String> {
        if depth > MAX_DEPTH {
            return Err(format!("it is nested more than {MAX_DEPTH} deep"));
        }
        match self.take_one_of("+-(") {
            Some('+') => self.factor(depth + 1),
            Some('-') => Ok(-self.factor(depth + 1)?),
            Some(_) => {
                let inner = self.sum(depth + 1)?;
                self.take_one_of(")").map(|_| inner).ok_or_else(|| "a `)` is missing".into())
            }
            None if self.rest.starts_with(char::is_alphabetic) => {
                (self.value_of)(self.take_while(is_part_of_name))
            }
            None => {
                let digits = self.take_while(|it| it.is_ascii_digit() || it == '.');
                digits.parse().map_err(|_| "a number or a parameter is missing".into())
            }
        }
    }

    fn take_one_of(&mut self, signs: &str) -> Option<char> {
        self.rest = self.rest.trim_start();
        let sign = self.rest.chars().next().filter(|&next| signs.contains(next))?;
        self.rest = &self.rest[1..];
        Some(sign)
    }

    fn take_while(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|it| !belongs(it)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}
