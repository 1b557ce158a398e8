//! Compares the Jacobian that each method gives with finite differences, block by block.
//!
//! A block is a range of outputs by a range of inputs, each summed with seeded random weights. A small Jacobian is cut
//! into single entries. A large one is cut into a few blocks, and the worst is halved until one entry is left.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;

use super::differences::{Change, Estimate, Precision, Sample, Samples, Verdict};
use super::report::{CheckReport, Entry, Fault};
use super::subject::{Attempt, End, Function, Method, Run, Stop, Subject};
use crate::compiled::Exactness;

/// The number of ranges on one side times the number of floats stays near this. It allows single entries up to 256 floats.
const BUDGET: usize = 1 << 16;

/// The fewest ranges on a long side, and how many of its smallest inputs are tried alone.
const FEW: usize = 4;

/// An input below this may be near zero by chance, and not because the function works at that scale.
const SMALL: f64 = 0.25;

#[inline]
pub fn check(function: Function<'_>) -> Result<CheckReport, CheckReport> {
    let mut subject = Subject::new(function);
    let (watched, log) = subject.watch();
    let precision = if subject.is_narrow || log.is_narrow { Precision::SINGLE } else { Precision::DOUBLE };
    let report = CheckReport::new(subject.point.len(), subject.values.len(), log.hazards);
    let mut checker = Checker { subject, precision, report };
    let fault = checker.run(watched).err();
    let report = CheckReport { fault: fault.map(Into::into), ..checker.report };
    if report.fault.is_some() { Err(report) } else { Ok(report) }
}

struct Checker<'f> {
    subject: Subject<'f>,
    precision: Precision,
    report: CheckReport,
}

/// Outputs that are summed, with the gradient of their sum by each reverse method.
struct Row {
    outputs: Range<usize>,
    weights: Vec<f64>,
    gradients: Vec<(Method, Vec<f64>)>,
}

/// A block in which some method differs.
struct Block {
    inputs: Range<usize>,
    outputs: Range<usize>,
    found: Vec<(Method, f64, Verdict)>,
    estimate: Option<Estimate>,
}

impl Block {
    /// The relative error of the worst method. Infinite if there is nothing finite to compare.
    #[inline]
    fn badness(&self) -> f64 {
        let expected = self.estimate.map_or(f64::NAN, |estimate| estimate.slope);
        let wrong = self.found.iter().filter(|(.., verdict)| *verdict == Verdict::Differs);
        let errors = wrong.map(|&(_, found, _)| (found - expected).abs() / found.abs().max(expected.abs()));
        errors.map(|error| if error.is_nan() { f64::INFINITY } else { error }).fold(0.0, f64::max)
    }
}

/// The first of the worst.
#[inline]
fn worst(blocks: Vec<Block>) -> Option<Block> {
    blocks.into_iter().rev().max_by(|a, b| a.badness().total_cmp(&b.badness()))
}

/// `whole` in at most `count` ranges.
#[inline]
fn split(whole: &Range<usize>, count: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    let (length, end) = (whole.len().div_ceil(count), whole.end);
    whole.clone().step_by(length).map(move |start| start..end.min(start + length))
}

/// Between ½ and 1 in size, of either sign, and the same in every check. The mixing is SplitMix64's.
fn weight(seed: usize) -> f64 {
    let mut bits = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    let size = 0.5 + (bits >> 52) as f64 / 8192.0;
    if (bits >> 51) & 1 == 0 { size } else { -size }
}

/// A weight of zero leaves its term out, even a NaN.
#[inline]
fn dot(weights: &[f64], terms: &[f64], range: &Range<usize>) -> f64 {
    range.clone().filter(|&index| weights[index] != 0.0).map(|index| weights[index] * terms[index]).sum()
}

impl Checker<'_> {
    #[inline]
    fn run(&mut self, watched: Attempt) -> Result<(), Fault> {
        let (inputs, outputs) = (self.subject.point.len(), self.subject.values.len());
        if inputs == 0 || outputs == 0 {
            return Err(Fault::Nothing);
        }
        let first_nan = |floats: &[f64]| floats.iter().position(|value| value.is_nan());
        let input = first_nan(&self.subject.point).map(|index| (End::Inputs, index));
        if let Some((end, index)) = input.or(first_nan(&self.subject.values).map(|index| (End::Outputs, index))) {
            return Err(Fault::NotANumber(self.name(end, &(index..index + 1))));
        }

        let ranges = (BUDGET / inputs.max(outputs)).max(FEW);
        let rows = self.rows(split(&(0..outputs), ranges))?;
        self.report.is_sampled = inputs.max(outputs) > ranges;
        let mut blocks = Vec::new();
        for column in self.columns(ranges) {
            blocks.extend(self.compare(&column, &rows)?);
        }
        self.report.differing = blocks.len();
        let Some(block) = worst(blocks) else {
            // The modes ran the same code, so this panic is unlikely. It would have hidden hazards.
            return match watched {
                Err(Stop::Panic(message)) => Err(Fault::Panic(Method::Forward, message)),
                _ => Ok(()),
            };
        };
        let (counts, block) = ((self.report.compared, self.report.blurred), self.narrowed(block)?);
        (self.report.compared, self.report.blurred) = counts;
        let (output, input) = (self.name(End::Outputs, &block.outputs), self.name(End::Inputs, &block.inputs));
        let at = (block.inputs.len() == 1).then(|| self.subject.point[block.inputs.start]);
        Err(Fault::Entry(Entry { output, input, at, found: block.found, estimate: block.estimate }))
    }

    /// The path of a range of inputs or outputs.
    #[inline]
    fn name(&mut self, end: End, range: &Range<usize>) -> String {
        let paths = self.subject.paths(end);
        let path = |index: usize| paths.get(index).map_or("?", String::as_str);
        match range.len() {
            1 => path(range.start).into(),
            _ => format!("a random sum from {} to {}", path(range.start), path(range.end - 1)),
        }
    }

    /// A range moves each input in proportion to its size, which hides the smallest, so those also get one each.
    #[inline]
    fn columns(&self, count: usize) -> Vec<Range<usize>> {
        let point = &self.subject.point;
        let mut columns: Vec<_> = split(&(0..point.len()), count).collect();
        if columns.len() < point.len() {
            let mut by_size: Vec<usize> = (0..point.len()).filter(|&index| point[index] != 0.0).collect();
            by_size.sort_by(|&a, &b| point[a].abs().total_cmp(&point[b].abs()));
            columns.extend(by_size.into_iter().take(FEW).map(|index| index..index + 1));
        }
        columns
    }

    /// The derivatives by `method`, if the rules give it, after a look at its values.
    #[inline]
    fn derivatives(&mut self, method: Method, seeds: &[f64]) -> Result<Option<Vec<f64>>, Fault> {
        let exactness = Exactness::from_now();
        let Run { values, derivatives } = match self.subject.derivative(method, seeds) {
            Ok(run) => run,
            Err(Stop::Declined) => {
                if !self.report.declined.contains(&method) {
                    self.report.declined.push(method);
                }
                return Ok(None);
            }
            Err(Stop::Panic(message)) => return Err(Fault::Panic(method, message)),
        };
        let plain = &self.subject.values;
        if values.len() != plain.len() {
            return Err(Fault::Shape(method, values.len()));
        }
        // Where terms cancel, no share of the result bounds what `fast_math` changes. The tape's values are still compared.
        if !exactness.holds() {
            return Ok(Some(derivatives));
        }
        match (0..plain.len()).find(|&index| !self.precision.is_same_value(values[index], plain[index])) {
            Some(index) => {
                let (found, plain) = (values[index], plain[index]);
                Err(Fault::Value { output: self.name(End::Outputs, &(index..index + 1)), method, found, plain })
            }
            None => Ok(Some(derivatives)),
        }
    }

    fn rows(&mut self, ranges: impl Iterator<Item = Range<usize>>) -> Result<Vec<Row>, Fault> {
        let row = |outputs: Range<usize>| {
            let mut weights = vec![0.0; self.subject.values.len()];
            outputs.clone().for_each(|index| weights[index] = if outputs.len() == 1 { 1.0 } else { weight(2 * index) });
            let mut gradients = Vec::new();
            for method in [Method::Tape, Method::Sweeps] {
                gradients.extend(self.derivatives(method, &weights)?.map(|gradient| (method, gradient)));
            }
            // Where no sweeps ran, the second is only the tape again.
            gradients.dedup_by(|(_, a), (_, b)| a.iter().map(|x| x.to_bits()).eq(b.iter().map(|x| x.to_bits())));
            Ok(Row { outputs, weights, gradients })
        };
        ranges.map(row).collect()
    }

    /// A direction in which only `inputs` move, and their size in units of it. An infinite input cannot move.
    #[inline]
    fn direction(&self, inputs: &Range<usize>) -> (Vec<f64>, f64) {
        let point = &self.subject.point;
        let mut direction = vec![0.0; point.len()];
        for index in inputs.clone().filter(|&index| point[index].is_finite()) {
            direction[index] = match point[index] {
                _ if inputs.len() == 1 => 1.0,
                // Zeros all move one way, so that one side stays in a domain that ends there.
                0.0 => weight(2 * index + 1).abs(),
                size => size * weight(2 * index + 1),
            };
        }
        (direction, if inputs.len() == 1 && point[inputs.start].is_finite() { point[inputs.start].abs() } else { 1.0 })
    }

    /// The outputs after a step. A step never takes a lone input to the other side of zero, where a loop might not end.
    #[inline]
    fn moved(&mut self, inputs: &Range<usize>, direction: &[f64], step: f64) -> Option<Vec<f64>> {
        let mut point = self.subject.point.clone();
        for index in inputs.clone() {
            let (from, to) = (point[index], point[index] + step * direction[index]);
            if from > 0.0 && to <= 0.0 || from < 0.0 && to >= 0.0 {
                return None;
            }
            point[index] = to;
        }
        self.subject.values_at(&point)
    }

    #[inline]
    fn change(&self, row: &Row, moved: Option<&[f64]>) -> Change {
        let Some(moved) = moved else { return Change { amount: f64::NAN, size: 0.0 } };
        let (values, mut change) = (&self.subject.values, Change { amount: 0.0, size: 0.0 });
        for index in row.outputs.clone() {
            if moved[index] != values[index] {
                change.amount += row.weights[index] * (moved[index] - values[index]);
            }
            if moved[index].is_finite() && (moved[index] != values[index] || row.outputs.len() == 1) {
                change.size = change.size.hypot(moved[index].abs().max(values[index].abs()));
            }
        }
        // Outputs that all stood still may each hide a change below their rounding.
        if change.size == 0.0 {
            change.size =
                values[row.outputs.clone()].iter().filter(|x| x.is_finite()).fold(0.0, |size, x| x.hypot(size));
        }
        change
    }

    /// The blocks of one column in which a method differs. See Note [Choosing a step].
    #[inline]
    fn compare(&mut self, inputs: &Range<usize>, rows: &[Row]) -> Result<Vec<Block>, Fault> {
        let (direction, size) = self.direction(inputs);
        let tangents = self.derivatives(Method::Forward, &direction)?;
        if tangents.is_none() && rows.iter().any(|row| row.gradients.is_empty()) {
            return Err(Fault::NoMode);
        }
        let open = rows.iter().map(|row| {
            let Row { outputs, weights, gradients } = row;
            let forward = tangents.iter().map(|tangents| (Method::Forward, dot(weights, tangents, outputs)));
            let reverse = gradients.iter().map(|(method, gradient)| (*method, dot(&direction, gradient, inputs)));
            (row, forward.chain(reverse).collect::<Vec<_>>(), Samples::new(self.precision, size))
        });
        let mut open: Vec<_> = open.collect();
        self.report.compared += open.len();

        // The input's own size comes first. The function may work at a size of 1 instead, or at any for a zero.
        let scales: &[f64] = match size {
            0.0 => &[1.0, 1e-6, 1e-12],
            ..SMALL => &[size, 1.0],
            _ => &[size],
        };
        for &scale in scales {
            for (rung, step) in self.precision.ladder(scale).enumerate() {
                if open.is_empty() {
                    break;
                }
                let sides = [-step, step].map(|step| self.moved(inputs, &direction, step));
                open.retain_mut(|(row, found, samples)| {
                    let [behind, ahead] = sides.each_ref().map(|moved| self.change(row, moved.as_deref()));
                    samples.add(Sample { step, behind, ahead });
                    let is_unrelated = rung >= 2 && scale >= SMALL && samples.is_flat();
                    !found.iter().all(|&(_, slope)| if slope == 0.0 { is_unrelated } else { samples.confirms(slope) })
                });
            }
        }

        let mut blocks = Vec::new();
        for (row, found, samples) in open {
            let found: Vec<_> =
                found.into_iter().map(|(method, slope)| (method, slope, samples.judge(slope))).collect();
            let any = |verdict| found.iter().any(|(.., (judged, _))| *judged == verdict);
            self.report.blurred += usize::from(any(Verdict::Blurred));
            if any(Verdict::Differs) {
                let estimate = found[0].2.1;
                let found = found.into_iter().map(|(method, slope, (verdict, _))| (method, slope, verdict)).collect();
                blocks.push(Block { inputs: inputs.clone(), outputs: row.outputs.clone(), found, estimate });
            }
        }
        Ok(blocks)
    }

    /// Halves a block until it is one entry, or until no part differs by itself.
    #[inline]
    fn narrowed(&mut self, mut block: Block) -> Result<Block, Fault> {
        while block.inputs.len() > 1 || block.outputs.len() > 1 {
            let (rows, mut parts) = (self.rows(split(&block.outputs, 2))?, Vec::new());
            for inputs in split(&block.inputs, 2) {
                parts.extend(self.compare(&inputs, &rows)?);
            }
            let Some(part) = worst(parts) else { break };
            block = part;
        }
        Ok(block)
    }
}
