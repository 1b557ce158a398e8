//! The messages of an eval, and the answer to each.

use std::panic;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::evals;
use crate::request::{Outcome, Report, Request, read};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", expecting = "a message, which is an object with a `kind`")]
enum Message {
    Start,
    Define {
        module: String,
    },
    Evaluate {
        module: String,
        function: String,
        input: Value,
    },
    #[serde(other)]
    Other,
}

#[derive(Default, Serialize)]
pub struct Answer {
    /// Null where the message has none, or cannot be read.
    id: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    success: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(flatten)]
    report: Option<Report>,
}

/// Never fails: whatever goes wrong is in the answer.
pub fn answer(line: &[u8]) -> Answer {
    let failure = |cause: String| Answer { success: Some(false), error: Some(cause), ..Answer::default() };
    match serde_json::from_slice::<Value>(line) {
        Ok(message) => Answer { id: message["id"].clone(), ..obey(&message).unwrap_or_else(failure) },
        Err(cause) => failure(format!("the message is not JSON in UTF-8: {cause}")),
    }
}

fn obey(message: &Value) -> Result<Answer, String> {
    let success = |report| Answer { success: Some(true), report, ..Answer::default() };
    Ok(match read("message", message)? {
        Message::Start => Answer { tool: Some("cotangent"), ..Answer::default() },
        Message::Define { module } => evals::find(&module).map(|_| success(None))?,
        Message::Evaluate { module, function, input } => {
            success(Some(evaluate(evals::find(&module)?, &Request { function, input })?))
        }
        Message::Other => Answer::default(),
    })
}

fn evaluate(eval: evals::Eval, request: &Request) -> Outcome {
    panic::catch_unwind(|| eval(request)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(format!("`{}` panicked: {}", request.function, text.unwrap_or("no message")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let request = Request { function: "primal".to_owned(), input: Value::Null };
        let outcome = evaluate(|request| panic!("no {}", request.input), &request);
        assert_eq!(outcome.err().as_deref(), Some("`primal` panicked: no null"));
    }
}
