//! The evals, one to a file: its input and checks, then its kernel in a module of its own, so that helpers inline.

use crate::request::{Outcome, Request};

mod ba;
mod det;
mod gmm;
mod hello;
mod ht;
mod kmeans;
mod llsq;
mod lse;
mod lstm;
mod ode;
mod particle;
mod saddle;

pub type Eval = fn(&Request) -> Outcome;

const EVALS: &[(&str, Eval)] = &[
    ("ba", ba::evaluate),
    ("det", det::evaluate),
    ("gmm", gmm::evaluate),
    ("hello", hello::evaluate),
    ("ht", ht::evaluate),
    ("kmeans", kmeans::evaluate),
    ("llsq", llsq::evaluate),
    ("lse", lse::evaluate),
    ("lstm", lstm::evaluate),
    ("ode", ode::evaluate),
    ("particle", particle::evaluate),
    ("saddle", saddle::evaluate),
];

pub fn find(module: &str) -> Result<Eval, String> {
    EVALS.iter().find(|(name, _)| *name == module).map(|&(_, eval)| eval).ok_or_else(|| {
        let known: Vec<&str> = EVALS.iter().map(|&(name, _)| name).collect();
        format!("unknown module `{module}`; this tool has {}", known.join(", "))
    })
}
