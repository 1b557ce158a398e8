//! Reads a file of NIST's. Its parts are found by their headings, since an editor may have moved the lines.

use std::fmt::{self, Display};

use crate::formula::Formula;
use crate::parser;

pub struct Dataset {
    pub parameters: Vec<Parameter>,
    pub residual: Formula,
    /// The response comes first.
    pub rows: Vec<Vec<f64>>,
    /// The number of the last row's line, if nothing ends it. Such a row may have lost digits.
    pub open_line: Option<usize>,
}

pub struct Parameter {
    pub name: String,
    pub starts: [f64; 2],
    pub value: f64,
    pub deviation: f64,
}

/// A line of the file, or a part of one.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

#[derive(Debug)]
pub struct Fault {
    line: usize,
    cause: String,
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.cause)
    }
}

impl Display for Line<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "`{}`", self.text.chars().take(60).collect::<String>().escape_debug())
    }
}

impl<'a> Line<'a> {
    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault { line: self.number, cause: cause.into() }
    }

    fn words(self) -> impl Iterator<Item = Line<'a>> {
        self.text.split_whitespace().map(move |text| Line { text, ..self })
    }

    /// What follows `heading`, whatever its case and spacing.
    fn after(self, heading: &str) -> Option<Line<'a>> {
        let skip = |rest: &'a str, word: &str| {
            let (start, rest) = rest.split_at_checked(word.len())?;
            start.eq_ignore_ascii_case(word).then(|| rest.trim_start())
        };
        heading.split(' ').try_fold(self.text, skip).map(|text| Line { text, ..self })
    }

    /// One number for each of `names`.
    fn numbers(self, names: &[&str]) -> Result<Vec<f64>, Fault> {
        let numbers = self.words().map(number).collect::<Result<Vec<_>, _>>()?;
        if numbers.len() != names.len() {
            let (expected, names, found) = (names.len(), names.join(", "), numbers.len());
            return Err(self.fault(format!("expected {expected} numbers ({names}), but found {found}")));
        }
        Ok(numbers)
    }
}

pub fn number(word: Line) -> Result<f64, Fault> {
    let finite = word.text.parse().ok().filter(|number: &f64| number.is_finite());
    finite.ok_or_else(|| word.fault(format!("expected a number such as 1.5E-3, but found {word}")))
}

/// The lines that are not blank, and are still to be read.
struct Lines<'a> {
    rest: &'a [Line<'a>],
    last: Line<'a>,
}

impl<'a> Lines<'a> {
    /// The lines before the next that starts with `heading`, and the rest of that one.
    fn until(&mut self, heading: &str) -> Result<(&'a [Line<'a>], Line<'a>), Fault> {
        let found = self.rest.iter().enumerate().find_map(|(at, line)| Some((at, line.after(heading)?)));
        let (at, value) = found.ok_or_else(|| self.last.fault(format!("the file ends without a line `{heading}`")))?;
        let before = &self.rest[..at];
        self.rest = &self.rest[at + 1..];
        Ok((before, value))
    }
}

pub fn read(bytes: &[u8]) -> Result<Dataset, Fault> {
    // Only the description, which is not read, has any use for more than ASCII.
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    let numbered = text.split(['\n', '\r']).zip(1..).map(|(text, number)| Line { number, text: text.trim() });
    let all: Vec<Line> = numbered.filter(|line| !line.text.is_empty()).collect();
    if let Some(line) = all.iter().find(|line| line.text.contains('\0')) {
        return Err(line.fault("it has a zero byte, as UTF-16 and binary files do; save the file as UTF-8"));
    }
    let last = *all.last().ok_or(Fault { line: 1, cause: "the file is empty".into() })?;

    let mut lines = Lines { rest: &all, last };
    let (_, class) = lines.until("Model:")?;
    let (model, _) = lines.until("Starting values")?;
    lines.until("Start 1")?;
    let (table, after_table) = lines.until("Residual Sum of Squares:")?;
    let (_, count) = lines.until("Number of Observations:")?;
    let (_, header) = lines.until("Data:")?;

    let parameters = table.iter().copied().map(parameter).collect::<Result<Vec<_>, _>>()?;
    if parameters.is_empty() {
        return Err(after_table.fault("no parameter is listed above this line"));
    }
    let columns: Vec<&str> = header.words().map(|word| word.text).collect();
    let rows = lines.rest.iter().map(|row| row.numbers(&columns)).collect::<Result<Vec<_>, _>>()?;
    if number(count)? != rows.len() as f64 {
        let (line, promised, found) = (count.number, count.text, rows.len());
        return Err(last.fault(format!("the data end after {found} observations, but line {line} says {promised}")));
    }
    if rows.len() <= parameters.len() {
        return Err(count.fault(format!("{} parameters need more than {} observations", parameters.len(), rows.len())));
    }
    let first = model.iter().position(|line| line.text.contains('='));
    let model = &model[first.ok_or_else(|| class.fault("no equation follows `Model:`"))?..];
    let names: Vec<&str> = parameters.iter().map(|parameter| &*parameter.name).collect();
    let residual = parser::residual(model, &names, &columns)?;
    let open_line = (!text.ends_with(char::is_whitespace)).then_some(last.number);
    Ok(Dataset { parameters, residual, rows, open_line })
}

fn parameter(line: Line) -> Result<Parameter, Fault> {
    let (name, text) = line.text.split_once('=').ok_or_else(|| line.fault("expected a parameter, as in `b1 = ...`"))?;
    let numbers = Line { text, ..line }.numbers(&["start 1", "start 2", "value", "standard deviation"])?;
    let name = name.trim().escape_debug().to_string();
    Ok(Parameter { name, starts: [numbers[0], numbers[1]], value: numbers[2], deviation: numbers[3] })
}
