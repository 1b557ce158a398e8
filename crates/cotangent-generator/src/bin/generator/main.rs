//! Checks many random programs, and shrinks those that fail.

mod scratch;

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use cotangent_generator::check::Tally;
use cotangent_generator::generate::Program;

use scratch::{Scratch, Verdict};

const HELP: &str = "\
Checks random programs against cotangent's tiers and modes, and against finite differences.

    --seed N       the seed of the first program; the others follow it (default 0)
    --count N      how many programs to check (default 100)
    --second N     check `hvp!` on one program in N, since it doubles the time (default 1)
    --optimised    build them with optimisation
    --shrink       remove statements from each failing program while it fails, and print what is left
    --print        print the programs, and check nothing
    --scratch DIR  where to build them (default target/generator)
";

/// How many programs are built together.
const BATCH: usize = 25;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        print!("{HELP}");
        return Ok(ExitCode::SUCCESS);
    }
    let first: u64 = arguments.opt_value_from_str("--seed")?.unwrap_or(0);
    let count: u64 = arguments.opt_value_from_str("--count")?.unwrap_or(100);
    let second: u64 = arguments.opt_value_from_str("--second")?.unwrap_or(1);
    let directory: Option<PathBuf> = arguments.opt_value_from_str("--scratch")?;
    let [optimised, shrinks, prints] = ["--optimised", "--shrink", "--print"].map(|flag| arguments.contains(flag));
    if let Some(unknown) = arguments.finish().first() {
        return Err(format!("unknown argument {}; see --help", unknown.display()).into());
    }
    let seeds = first..first.checked_add(count).ok_or("the last seed is too large")?;
    if prints {
        seeds.for_each(|seed| println!("// Seed {seed}\n{}", Program::new(seed).source()));
        return Ok(ExitCode::SUCCESS);
    }
    let failures = check_all(&Scratch::new(directory, optimised)?, seeds, second, shrinks)?;
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Gives how many programs fail.
fn check_all(scratch: &Scratch, seeds: Range<u64>, second: u64, shrinks: bool) -> Result<usize, Box<dyn Error>> {
    let (mut total, mut failures) = (Tally::default(), 0);
    let mut declines: BTreeMap<String, Vec<u64>> = BTreeMap::new();
    for start in seeds.clone().step_by(BATCH) {
        let batch = (start..seeds.end).take(BATCH);
        let mut programs: Vec<Program> = batch.clone().map(Program::new).collect();
        batch
            .clone()
            .zip(&mut programs)
            .for_each(|(seed, program)| program.has_second_order = seed.is_multiple_of(second));
        for ((seed, program), verdict) in batch.zip(&programs).zip(scratch.check(&programs)?) {
            match verdict {
                Verdict::Passed { tally, decline } => {
                    total += tally;
                    decline.into_iter().for_each(|reason| declines.entry(reason).or_default().push(seed));
                }
                Verdict::Failed(fault) => {
                    failures += 1;
                    println!("seed {seed} fails: {fault}");
                    if shrinks {
                        println!("{}", shrink(scratch, program.clone(), &fault)?.source());
                    }
                }
            }
        }
        eprintln!("so far: {failures} failed; passed: {total}");
    }
    declines.iter().for_each(|(reason, seeds)| println!("not compiled: {reason}; seeds {seeds:?}"));
    println!("{failures} programs failed. Passed: {total}");
    Ok(failures)
}

/// Each round tries every removal alone, and then as many together as it can.
fn shrink(scratch: &Scratch, mut program: Program, fault: &str) -> Result<Program, Box<dyn Error>> {
    let kind = |fault: &str| fault.split(':').next().map(str::to_owned);
    let still_fails = |verdict: &Verdict| matches!(verdict, Verdict::Failed(other) if kind(other) == kind(fault));
    loop {
        let mut removals = program.removable();
        let each: Vec<Program> = removals.chunks(1).map(|removal| program.without(removal)).collect();
        let mut verdicts = scratch.check(&each)?.into_iter();
        removals.retain(|_| verdicts.next().as_ref().is_some_and(still_fails));
        let mut together: Vec<Program> =
            (1..=removals.len()).map(|count| program.without(&removals[..count])).collect();
        together.dedup();
        match scratch.check(&together)?.iter().rposition(still_fails) {
            Some(smallest) => program = together.swap_remove(smallest),
            None => return Ok(program),
        }
    }
}
