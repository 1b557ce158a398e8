//! cotangent as a [GradBench](https://github.com/gradbench/gradbench) tool: answers each line of JSON on stdin with
//! one on stdout.

mod descent;
mod evals;
mod protocol;
mod request;
mod shapes;

use std::io::{self, BufRead, BufWriter, Write};

fn main() -> io::Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        if !line.trim_ascii().is_empty() {
            serde_json::to_writer(&mut stdout, &protocol::answer(&line))?;
            writeln!(stdout)?;
            stdout.flush()?;
        }
    }
    Ok(())
}
