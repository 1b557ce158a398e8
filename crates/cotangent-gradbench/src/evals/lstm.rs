//! The mean cross-entropy of a stack of LSTM layers with diagonal weights, predicting each row of a sequence.

use cotangent::{differentiable, gradient_into};
use serde::Deserialize;

use crate::request::{Outcome, Request};
use crate::shapes::{Rows, flatten, size, within};

const LARGEST: usize = 10_000_000;

#[derive(Deserialize)]
struct Input {
    main_params: Rows,
    extra_params: Rows,
    state: Rows,
    sequence: Rows,
}

pub fn evaluate(request: &Request) -> Outcome {
    let input: Input = request.input()?;
    let (layers, steps) = (input.state.len().div_ceil(2), input.sequence.len());
    let width = input.state.first().map_or(0, Vec::len);
    within("the length of sequence", steps, 2..=LARGEST)?;
    size("the layers of state times its width times the length of sequence", &[layers, width, steps], LARGEST)?;
    let state = flatten("state", &input.state, 2 * layers, width)?;
    let main = flatten("main_params", &input.main_params, 2 * layers, 4 * width)?;
    let extra = flatten("extra_params", &input.extra_params, 3, width)?;
    let sequence = flatten("sequence", &input.sequence, steps, width)?;
    match request.function.as_str() {
        "objective" => request.report(|| kernel::loss(&main, &extra, &state, &sequence)),
        "jacobian" => {
            let (mut d_main, mut d_extra) = (vec![0.0; main.len()], vec![0.0; extra.len()]);
            let (_, timings) = request.time(|| {
                gradient_into!(
                    |main, extra| kernel::loss(main, extra, &state, &sequence),
                    &main => &mut d_main,
                    &extra => &mut d_extra
                )
            })?;
            timings.report([d_main, d_extra].concat())
        }
        _ => request.unknown_function(&["objective", "jacobian"]),
    }
}

#[differentiable(compiled, fast_math)]
mod kernel {
    pub fn loss(main: &[f64], extra: &[f64], initial: &[f64], sequence: &[f64]) -> f64 {
        let width = extra.len() / 3;
        let (layers, predictions) = (initial.len() / (2 * width), sequence.len() / width - 1);
        let mut state = initial.to_vec();
        let mut signal = vec![0.0; width];
        let mut total = 0.0;
        for t in 0..predictions {
            for a in 0..width {
                signal[a] = sequence[t * width + a] * extra[a];
            }
            for j in 0..layers {
                layer(&main[8 * j * width..], &mut state[2 * j * width..], &mut signal);
            }
            total += log_likelihood(&signal, &extra[width..], &sequence[(t + 1) * width..]);
        }
        -total / (predictions * width) as f64
    }

    /// `parameters` begins with four rows of weights and four of biases, and `state` with the output and the cell.
    fn layer(parameters: &[f64], state: &mut [f64], signal: &mut [f64]) {
        let width = signal.len();
        for a in 0..width {
            let (input, hidden) = (signal[a], state[a]);
            let forget = sigmoid(input * parameters[a] + parameters[4 * width + a]);
            let admit = sigmoid(hidden * parameters[width + a] + parameters[5 * width + a]);
            let emit = sigmoid(input * parameters[2 * width + a] + parameters[6 * width + a]);
            let change = (hidden * parameters[3 * width + a] + parameters[7 * width + a]).tanh();
            let cell = state[width + a] * forget + admit * change;
            let output = emit * cell.tanh();
            state[width + a] = cell;
            state[a] = output;
            signal[a] = output;
        }
    }

    /// `readout` is a row of weights and one of biases.
    fn log_likelihood(signal: &[f64], readout: &[f64], target: &[f64]) -> f64 {
        let width = signal.len();
        let mut scores = vec![0.0; width];
        let mut sum: f64 = 2.0;
        for a in 0..width {
            scores[a] = signal[a] * readout[a] + readout[width + a];
            sum += scores[a].exp();
        }
        let normaliser = sum.ln();
        let mut total = 0.0;
        for a in 0..width {
            total += target[a] * (scores[a] - normaliser);
        }
        total
    }

    fn sigmoid(z: f64) -> f64 {
        1.0 / (1.0 + (-z).exp())
    }
}
