//! Writes the batch of programs that `tests/batch.rs` checks.

use std::path::PathBuf;
use std::{env, fs, io};

#[allow(dead_code)]
#[path = "src/generate/mod.rs"]
mod generate;

const PROGRAMS: u64 = 24;

fn main() -> io::Result<()> {
    let mut batch = String::new();
    let mut subjects = String::new();
    for seed in 0..PROGRAMS {
        batch += &format!("mod seed_{seed} {{\n{}}}\n", generate::Program::new(seed).module());
        subjects += &format!("seed_{seed}::SUBJECT, ");
    }
    batch += &format!("const SUBJECTS: &[cotangent_generator::check::Subject] = &[{subjects}];\n");
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("batch.rs"), batch)
}
