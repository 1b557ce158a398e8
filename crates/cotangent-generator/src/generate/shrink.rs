//! The smaller programs that a failing one is shrunk through.

use std::ops::Range;

use super::Program;
use super::render::{opened, words};

impl Program {
    /// The lines of each statement or function whose names nothing else uses, outer ones first.
    pub fn removable(&self) -> Vec<Range<usize>> {
        let statements = (0..self.lines.len()).filter_map(|start| self.statement_at(start));
        statements.filter(|lines| !self.is_needed(lines)).collect()
    }

    pub fn without(&self, removed: &[Range<usize>]) -> Self {
        let kept = (0..self.lines.len()).filter(|line| !removed.iter().any(|lines| lines.contains(line)));
        Self { lines: kept.map(|line| self.lines[line].clone()).collect(), ..*self }
    }

    fn statement_at(&self, start: usize) -> Option<Range<usize>> {
        let first = &self.lines[start];
        if first.starts_with('}') || first.contains("fn entry") || first.contains("depth == 0") {
            return None;
        }
        let mut open = 0;
        let end = (start..self.lines.len()).find(|&line| {
            open += opened(&self.lines[line]);
            open <= 0
        })?;
        self.lines[end].ends_with([';', '}']).then_some(start..end + 1)
    }

    fn is_needed(&self, lines: &Range<usize>) -> bool {
        let first = &self.lines[lines.start];
        let declaration = first.strip_prefix("let ").or(first.strip_prefix("pub fn ")).unwrap_or_default();
        let declaration = declaration.split(['=', '{']).next().unwrap_or_default();
        let names: Vec<&str> = words(declaration).filter(|word| word.contains('_') || *word == "total").collect();
        self.lines[lines.end..].iter().any(|line| words(line).any(|word| names.contains(&word)))
    }
}
