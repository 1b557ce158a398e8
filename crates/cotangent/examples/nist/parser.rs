//! Reads a model such as `log[y] = b1 - b2*x**2 + e`, which may follow constants such as `pi = 3.14`.

use std::collections::HashMap;
use std::f64::consts::PI;

use crate::file::{Fault, Line, number};
use crate::formula::{Formula, Function, Operator};

/// It bounds the depth of the tree, and so of the recursion.
const MAX_TOKENS: usize = 500;

const FUNCTIONS: [(&str, Function); 7] = [
    ("exp", Function::Exp),
    ("log", Function::Log),
    ("sqrt", Function::Sqrt),
    ("sin", Function::Sin),
    ("cos", Function::Cos),
    ("tan", Function::Tan),
    ("arctan", Function::Arctan),
];

/// The left side of the model less its right. `lines` is not empty.
pub fn residual(lines: &[Line], parameters: &[&str], columns: &[&str]) -> Result<Formula, Fault> {
    let tokens: Vec<Line> = lines.iter().flat_map(|&line| tokens(line)).collect();
    if let Some(excess) = tokens.get(MAX_TOKENS) {
        return Err(excess.fault(format!("the model has more than {MAX_TOKENS} symbols")));
    }
    let last = lines[lines.len() - 1];
    let rest = match &tokens[..] {
        [rest @ .., Line { text: "+", .. }, Line { text: "e", .. }] => rest,
        _ => return Err(last.fault("the model must end with its error term, `+ e`")),
    };
    let mut names = HashMap::from([("pi", Formula::Number(PI))]);
    names.extend(parameters.iter().enumerate().map(|(index, &name)| (name, Formula::Parameter(index))));
    names.extend(columns.iter().enumerate().map(|(index, &name)| (name, Formula::Column(index))));
    Parser { rest, end: Line { text: "+ e", ..last }, names }.model()
}

fn tokens(line: Line) -> impl Iterator<Item = Line> {
    let mut rest = line.text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let is_word = |c: char| c.is_alphanumeric() || c == '.' || c == '_';
        let is_exponent_sign =
            |at: usize, c| !first.is_alphabetic() && "+-".contains(c) && rest[..at].ends_with(['e', 'E']);
        let length = match first {
            '*' if rest.starts_with("**") => 2,
            _ if !is_word(first) => first.len_utf8(),
            _ => rest
                .char_indices()
                .find(|&(at, c)| !is_word(c) && !is_exponent_sign(at, c))
                .map_or(rest.len(), |end| end.0),
        };
        let text;
        (text, rest) = rest.split_at(length);
        Some(Line { text, ..line })
    })
}

struct Parser<'a> {
    rest: &'a [Line<'a>],
    /// What follows the last token.
    end: Line<'a>,
    names: HashMap<&'a str, Formula>,
}

impl<'a> Parser<'a> {
    fn model(&mut self) -> Result<Formula, Fault> {
        while let [name, Line { text: "=", .. }, value, rest @ ..] = self.rest
            && matches!(self.names.get(name.text), None | Some(Formula::Number(_)))
            && rest.iter().any(|token| token.text == "=")
        {
            self.names.insert(name.text, Formula::Number(number(*value)?));
            self.rest = rest;
        }
        let response = self.sum()?;
        self.expect("=")?;
        let residual = binary(Operator::Subtract, response, self.sum()?);
        self.expect(self.end.text).map(|()| residual)
    }

    fn sum(&mut self) -> Result<Formula, Fault> {
        self.chain([("+", Operator::Add), ("-", Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Formula, Fault> {
        self.chain([("*", Operator::Multiply), ("/", Operator::Divide)], Self::power)
    }

    fn chain(
        &mut self,
        operators: [(&str, Operator); 2],
        operand: fn(&mut Self) -> Result<Formula, Fault>,
    ) -> Result<Formula, Fault> {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.into_iter().find(|(symbol, _)| self.take(symbol)) {
            left = binary(operator, left, operand(self)?);
        }
        Ok(left)
    }

    /// As in Fortran, `-a**b**c` is `-(a**(b**c))`.
    fn power(&mut self) -> Result<Formula, Fault> {
        if self.take("-") {
            return Ok(Formula::Call(Function::Negate, Box::new(self.power()?)));
        }
        let base = self.atom()?;
        Ok(if self.take("**") { binary(Operator::Power, base, self.power()?) } else { base })
    }

    fn atom(&mut self) -> Result<Formula, Fault> {
        let token = self.next();
        if let Some((_, closing)) = [("(", ")"), ("[", "]")].into_iter().find(|pair| pair.0 == token.text) {
            let inside = self.sum()?;
            self.expect(closing).map(|()| inside)
        } else if let Some(named) = self.names.get(token.text) {
            Ok(named.clone())
        } else if let Some((_, function)) = FUNCTIONS.into_iter().find(|(name, _)| *name == token.text) {
            Ok(Formula::Call(function, Box::new(self.atom()?)))
        } else if token.text.starts_with(char::is_alphabetic) {
            let functions = FUNCTIONS.map(|(name, _)| name).join(", ");
            Err(token.fault(format!("{token} is not a parameter, a column of the data, or one of {functions}")))
        } else {
            number(token).map(Formula::Number)
        }
    }

    fn next(&mut self) -> Line<'a> {
        *self.rest.split_off_first().unwrap_or(&self.end)
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.rest.first().is_some_and(|token| token.text == symbol) && self.rest.split_off_first().is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<(), Fault> {
        let token = self.next();
        if token.text == symbol { Ok(()) } else { Err(token.fault(format!("expected `{symbol}`, but found {token}"))) }
    }
}

fn binary(operator: Operator, left: Formula, right: Formula) -> Formula {
    Formula::Binary(operator, Box::new(left), Box::new(right))
}
