//! Writes a random program from a seed, by filling the templates in `expressions` and `statements`.
//!
//! Every sequence in a program has an element, and every function is applied inside its domain, so few programs panic.
//! Text between backquotes exists only in the traced copies, where it notes which side of each kink a run is on.

mod expressions;
mod functions;
mod lanes;
mod places;
mod render;
mod shrink;
mod statements;
mod template;
mod traffic;
mod types;

use fastrand::Rng;

use functions::Function;
use places::Variable;

/// The functions of a program, one statement to a line.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub lines: Vec<String>,
    /// Whether the attribute is on the module, or on each function.
    is_one_unit: bool,
    /// Whether `hvp!` is checked too, which doubles the time to build it.
    pub has_second_order: bool,
}

/// The most times that a statement may run, roughly.
const MOST_RUNS: usize = 20_000;

struct Generator {
    rng: Rng,
    /// A program draws from a few of the widths, types and rules, so that each meets the others often.
    widths: Vec<&'static str>,
    types: Vec<&'static str>,
    rules: u64,
    functions: Vec<Function>,
    names: usize,
    scope: Scope,
    /// How many more statements the current function gets.
    fuel: usize,
    /// How many times its busiest statement runs.
    cost: usize,
    result: String,
}

#[derive(Clone, Default)]
struct Scope {
    variables: Vec<Variable>,
    /// The label of each loop around this point, and about how many times it runs.
    loops: Vec<(String, usize)>,
    /// How many more levels an expression may nest.
    depth: usize,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let is_one_unit = rng.usize(..10) < 7;
        let widths = [&["f64"][..], &["f64"], &["f64"], &["f64"], &["f64", "f32"], &["f32"]][rng.usize(..6)].to_vec();
        let offered = types::RARE.iter().copied().filter(|ty| is_one_unit || !types::names_a_struct(ty));
        let count = rng.usize(..4);
        let types = [&types::COMMON[..], &rng.choose_multiple(offered, count)].concat();
        let (rules, functions, scope, result) = (rng.u64(..), Vec::new(), Scope::default(), String::new());
        let mut generator =
            Generator { rng, widths, types, rules, functions, names: 0, scope, fuel: 0, cost: 0, result };
        let text = generator.program(is_one_unit);
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect();
        Self { lines, is_one_unit, has_second_order: true }
    }
}

impl Generator {
    fn chance(&mut self, probability: f64) -> bool {
        self.rng.f64() < probability
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}_{}", self.names)
    }

    fn width(&mut self) -> &'static str {
        self.pick(&self.widths.clone())
    }

    fn any_type(&mut self, width: &str) -> String {
        self.pick(&self.types.clone()).replace('R', width)
    }

    /// One of the rules that this program draws from, which always include the first two.
    fn rule(&mut self, rules: &[&'static str]) -> &'static str {
        let mut mask = Rng::with_seed(self.rules);
        let drawn = rules.iter().enumerate().filter(|&(position, _)| mask.bool() || position < 2);
        self.pick(&drawn.map(|(_, &rule)| rule).collect::<Vec<_>>())
    }

    /// Accounts for work at this point that runs `runs` times, unless that is too much.
    fn spend(&mut self, runs: usize) -> Option<()> {
        let runs = self.scope.loops.iter().fold(runs, |runs, (_, trips)| runs * trips);
        (runs <= MOST_RUNS).then(|| self.cost = self.cost.max(runs))
    }
}
