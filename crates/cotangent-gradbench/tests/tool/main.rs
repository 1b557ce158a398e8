//! Drives the tool as an eval does.

mod evals;
mod protocol;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

struct Tool {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Tool {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gradbench"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn send(&mut self, line: impl AsRef<[u8]>) -> Value {
        self.process.stdin.as_ref().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).unwrap()
    }

    fn evaluate(&mut self, module: &str, function: &str, input: &Value) -> Value {
        let mut input = input.clone();
        if let Some(fields) = input.as_object_mut() {
            fields.entry("min_seconds").or_insert(json!(0));
        }
        let message = json!({ "id": 7, "kind": "evaluate", "module": module, "function": function, "input": input });
        let answer = self.send(message.to_string());
        assert_eq!(answer["id"], 7);
        answer
    }

    fn output(&mut self, module: &str, function: &str, input: &Value) -> Value {
        let mut answer = self.evaluate(module, function, input);
        assert_eq!(answer["success"], true, "{answer}");
        answer["output"].take()
    }
}

impl Drop for Tool {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        assert!(self.process.wait().unwrap().success() || std::thread::panicking());
    }
}
