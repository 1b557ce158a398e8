//! Builds programs in a crate of their own, and runs each in a process of its own.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use cotangent_generator::check::Tally;
use cotangent_generator::generate::Program;

/// A program that runs for longer counts as hanging.
const PATIENCE: Duration = Duration::from_secs(60);

/// Checks the program whose number is the argument. Prints its counts and why it is not compiled, or else its fault.
const MAIN: &str = r#"
fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    let subject = subject(std::env::args().nth(1).unwrap().parse().unwrap());
    match cotangent_generator::check::check(&subject) {
        Ok(mut tally) => {
            tally.counts().iter().for_each(|count| print!("{count} "));
            print!("\n{}", (subject.decline)().unwrap_or_default());
        }
        Err(fault) => {
            print!("{fault}");
            std::process::exit(1);
        }
    }
}
"#;

pub enum Verdict {
    Passed { tally: Tally, decline: Option<String> },
    Failed(String),
}

pub struct Scratch {
    directory: PathBuf,
}

impl Scratch {
    pub fn new(directory: Option<PathBuf>, optimised: bool) -> Result<Self, Box<dyn Error>> {
        let generator = Path::new(env!("CARGO_MANIFEST_DIR"));
        let directory = directory.unwrap_or_else(|| generator.join("../../target/generator"));
        let (cotangent, level) = (generator.join("../cotangent"), if optimised { 3 } else { 0 });
        let manifest = format!(
            "[workspace]\n\
             [package]\nname = \"scratch\"\nedition = \"2024\"\n\
             [dependencies]\ncotangent.path = {cotangent:?}\ncotangent-generator.path = {generator:?}\n\
             [profile.dev]\ndebug = false\nincremental = false\ndebug-assertions = {checks}\n\
             [profile.dev.build-override]\nopt-level = 2\ndebug-assertions = false\n\
             [profile.dev.package.scratch]\nopt-level = {level}\ndebug-assertions = {checks}\noverflow-checks = {checks}\n",
            checks = !optimised
        );
        fs::create_dir_all(directory.join("src"))?;
        fs::write(directory.join("Cargo.toml"), manifest)?;
        fs::copy(generator.join("../../Cargo.lock"), directory.join("Cargo.lock"))?;
        Ok(Self { directory })
    }

    pub fn check(&self, programs: &[Program]) -> Result<Vec<Verdict>, Box<dyn Error>> {
        for (number, program) in programs.iter().enumerate() {
            fs::write(self.directory.join(file(number)), program.module())?;
        }
        // Errors of one phase of rustc hide those of the next, so it may take a few builds to find them all.
        let mut errors: Vec<Option<String>> = vec![None; programs.len()];
        while errors.contains(&None) {
            let sound: Vec<usize> = (0..programs.len()).filter(|&number| errors[number].is_none()).collect();
            let Err(log) = self.build(&sound)? else { break };
            for &number in &sound {
                let own = log.lines().find(|line| line.starts_with(&file(number)) && line.contains("error"));
                errors[number] = own.map(|line| format!("it does not build: {line}"));
            }
            if sound.iter().all(|&number| errors[number].is_none()) {
                return Err(format!("the build fails, and names no program:\n{log}").into());
            }
        }
        let verdict = |(number, error): (usize, Option<String>)| match error {
            Some(error) => Ok(Verdict::Failed(error)),
            None => self.run(number),
        };
        errors.into_iter().enumerate().map(verdict).collect()
    }

    /// The inner error is the compiler's log.
    fn build(&self, numbers: &[usize]) -> Result<Result<(), String>, Box<dyn Error>> {
        let modules: String = numbers.iter().map(|number| format!("mod program_{number};\n")).collect();
        let arms: String = numbers.iter().map(|number| format!("{number} => program_{number}::SUBJECT, ")).collect();
        let subject = format!(
            "fn subject(number: usize) -> cotangent_generator::check::Subject {{ match number {{ {arms}_ => panic!() }} }}"
        );
        fs::write(self.directory.join("src/main.rs"), modules + &subject + MAIN)?;
        let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
            .args(["build", "--quiet", "--jobs=1", "--message-format=short", "--target-dir=target"])
            .current_dir(&self.directory)
            .output()?;
        Ok(if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) })
    }

    fn run(&self, number: usize) -> Result<Verdict, Box<dyn Error>> {
        let (log, start) = (self.directory.join("output"), Instant::now());
        let mut command = Command::new(self.directory.join("target/debug/scratch"));
        let mut child = command.arg(number.to_string()).stdout(File::create(&log)?).spawn()?;
        while child.try_wait()?.is_none() {
            if start.elapsed() > PATIENCE {
                child.kill()?;
            }
            thread::sleep(Duration::from_millis(2));
        }
        let (status, output) = (child.wait()?, fs::read_to_string(log)?);
        let Some((counts, decline)) = output.split_once('\n').filter(|_| status.success()) else {
            return Ok(Verdict::Failed(if output.is_empty() {
                format!("it hangs or crashes: {status}")
            } else {
                output
            }));
        };
        let mut tally = Tally::default();
        for (count, text) in tally.counts().into_iter().zip(counts.split(' ')) {
            *count = text.parse()?;
        }
        Ok(Verdict::Passed { tally, decline: (!decline.is_empty()).then(|| decline.to_owned()) })
    }
}

fn file(number: usize) -> String {
    format!("src/program_{number}.rs")
}
