//! Arithmetic that both SQL and a spreadsheet can do, and its spelling in either.

use std::ops::{Add, Div, Mul, Sub};

/// A longer sum is bracketed in parts, since databases limit the depth of an expression.
const LONGEST_SUM: usize = 100;

#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Number(f64),
    /// The value of the step at this position.
    Step(usize),
    /// The number given for the input at this position.
    Input(usize),
    Sum(Vec<Self>),
    Product(Vec<Self>),
    Difference(Box<[Self; 2]>),
    Quotient(Box<[Self; 2]>),
    /// A function that has the same name in both languages.
    Call(&'static str, Vec<Self>),
    Greatest(Vec<Self>),
    /// The value of the first check that holds, or else the last value.
    Cases(Vec<(Check, Self)>, Box<Self>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Check {
    /// The input at this position is not known.
    Missing(usize),
    /// The input at this position is one of the categories at these.
    Among(usize, Vec<usize>),
    /// Two values, and the sign between them.
    Compare(Box<[Expression; 2]>, &'static str),
}

/// What the languages spell differently.
pub trait Dialect {
    fn number(&self, number: f64) -> String;
    fn step(&self, step: usize) -> String;
    fn input(&self, input: usize) -> String;
    fn missing(&self, input: usize) -> String;
    fn among(&self, input: usize, categories: &[usize]) -> String;
    fn quotient(&self, dividend: String, divisor: String) -> String;
    fn greatest(&self, values: Vec<String>) -> String;
    fn cases(&self, cases: Vec<(String, String)>, otherwise: String) -> String;
}

impl Expression {
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        let mut terms: Vec<Self> = terms.into_iter().filter(|term| *term != Self::Number(0.0)).collect();
        match terms.len() {
            0 | 1 => terms.pop().unwrap_or(Self::Number(0.0)),
            ..=LONGEST_SUM => Self::Sum(terms),
            _ => Self::Sum(terms.chunks(LONGEST_SUM).map(|part| Self::Sum(part.to_vec())).collect()),
        }
    }

    pub fn product(factors: impl IntoIterator<Item = Self>) -> Self {
        let mut factors: Vec<Self> = factors.into_iter().filter(|it| *it != Self::Number(1.0)).collect();
        match factors.len() {
            _ if factors.contains(&Self::Number(0.0)) => Self::Number(0.0),
            0 | 1 => factors.pop().unwrap_or(Self::Number(1.0)),
            _ => Self::Product(factors),
        }
    }

    pub fn call(self, function: &'static str) -> Self {
        Self::Call(function, vec![self])
    }

    pub fn power(self, exponent: impl Into<Self>) -> Self {
        match exponent.into() {
            Self::Number(0.0) => Self::Number(1.0),
            Self::Number(1.0) => self,
            exponent => Self::Call("POWER", vec![self, exponent]),
        }
    }

    pub fn is(self, sign: &'static str, other: impl Into<Self>) -> Check {
        Check::Compare(Box::new([self, other.into()]), sign)
    }

    pub fn at_least(self, least: f64) -> Self {
        Self::Greatest(vec![self, least.into()])
    }

    pub fn spelled(&self, dialect: &impl Dialect) -> String {
        let all = |values: &[Self]| values.iter().map(|it| it.spelled(dialect)).collect::<Vec<_>>();
        match self {
            Self::Number(number) => dialect.number(*number),
            Self::Step(step) => dialect.step(*step),
            Self::Input(input) => dialect.input(*input),
            Self::Sum(terms) => {
                let signed = |(index, term): (usize, &Self)| match (index, term.as_term(dialect)) {
                    (0, text) => text,
                    (_, text) => {
                        text.strip_prefix('-').map_or_else(|| format!(" + {text}"), |it| format!(" - {it}"))
                    }
                };
                terms.iter().enumerate().map(signed).collect()
            }
            Self::Product(factors) => {
                factors.iter().map(|it| it.as_factor(dialect)).collect::<Vec<_>>().join(" * ")
            }
            Self::Difference(pair) => format!("{} - {}", pair[0].as_term(dialect), pair[1].as_term(dialect)),
            Self::Quotient(pair) => dialect.quotient(pair[0].as_term(dialect), pair[1].as_factor(dialect)),
            Self::Call(function, arguments) => format!("{function}({})", all(arguments).join(", ")),
            Self::Greatest(values) => dialect.greatest(all(values)),
            Self::Cases(cases, otherwise) => {
                let cases =
                    cases.iter().map(|(check, value)| (check.spelled(dialect), value.spelled(dialect)));
                dialect.cases(cases.collect(), otherwise.spelled(dialect))
            }
        }
    }

    fn as_term(&self, dialect: &impl Dialect) -> String {
        let text = self.spelled(dialect);
        if matches!(self, Self::Sum(_) | Self::Difference(_)) { format!("({text})") } else { text }
    }

    fn as_factor(&self, dialect: &impl Dialect) -> String {
        let text = self.as_term(dialect);
        if matches!(self, Self::Product(_) | Self::Quotient(_)) { format!("({text})") } else { text }
    }
}

impl Check {
    /// One value where it holds, and another elsewhere.
    pub fn choose(self, then: impl Into<Expression>, otherwise: impl Into<Expression>) -> Expression {
        match (then.into(), otherwise.into()) {
            (then, otherwise) if then == otherwise => then,
            (then, Expression::Cases(rest, last)) => {
                Expression::Cases([vec![(self, then)], rest].concat(), last)
            }
            (then, otherwise) => Expression::Cases(vec![(self, then)], Box::new(otherwise)),
        }
    }

    fn spelled(&self, dialect: &impl Dialect) -> String {
        match self {
            Self::Missing(input) => dialect.missing(*input),
            Self::Among(input, categories) => dialect.among(*input, categories),
            Self::Compare(pair, sign) => {
                format!("{} {sign} {}", pair[0].spelled(dialect), pair[1].spelled(dialect))
            }
        }
    }
}

impl From<f64> for Expression {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl<T: Into<Self>> Add<T> for Expression {
    type Output = Self;

    fn add(self, other: T) -> Self {
        Self::sum([self, other.into()])
    }
}

impl<T: Into<Self>> Mul<T> for Expression {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        Self::product([self, other.into()])
    }
}

impl<T: Into<Self>> Sub<T> for Expression {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        match other.into() {
            Self::Number(number) => Self::sum([self, Self::Number(-number)]),
            other => Self::Difference(Box::new([self, other])),
        }
    }
}

impl<T: Into<Self>> Div<T> for Expression {
    type Output = Self;

    fn div(self, other: T) -> Self {
        match other.into() {
            Self::Number(1.0) => self,
            other => Self::Quotient(Box::new([self, other])),
        }
    }
}
