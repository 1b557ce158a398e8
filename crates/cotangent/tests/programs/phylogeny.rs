//! Phylogenetics: the likelihood of an alignment on a tree, by pruning.
use cotangent::{Differentiable, differentiable};
use std::collections::BTreeMap;
use std::ops::Index;

type Partials = [f64; 4];
const ALIGNMENT: [&str; 4] = ["ACGTTAGCA", "ACGTCAGCA", "ATGTCAACA", "GTG-CAACA"];
const RATES: &[(f64, f64)] = &[(0.3, 0.25), (1.0, 0.5), (1.7, 0.25)];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Base {
    A,
    C,
    G,
    T,
}
impl Base {
    const ALL: [Base; 4] = [Base::A, Base::C, Base::G, Base::T];
    fn parse(c: u8) -> Option<Self> {
        b"ACGT".iter().position(|&b| b == c).map(|i| Self::ALL[i])
    }
    fn is_purine(self) -> bool {
        matches!(self, Base::A | Base::G)
    }
}
#[derive(Differentiable)]
struct Transition {
    same: f64,
    within: f64,
    across: f64,
}
#[differentiable]
impl Transition {
    fn kimura(kappa: f64, t: f64) -> Self {
        let beta = t / (kappa + 2.);
        let across = -0.25 * (-4. * beta).exp_m1();
        let within = 0.5 - across - 0.5 * f64::exp(-2. * (kappa + 1.) * beta);
        Transition { same: 1. - within - 2. * across, within, across }
    }
}
#[differentiable]
impl Index<(Base, Base)> for Transition {
    type Output = f64;
    fn index(&self, (a, b): (Base, Base)) -> &f64 {
        match (a == b, a.is_purine() == b.is_purine()) {
            (true, _) => &self.same,
            (_, true) => &self.within,
            _ => &self.across,
        }
    }
}
#[derive(Differentiable)]
enum Tree {
    Leaf(usize),
    Node(Vec<(f64, Tree)>),
}
#[differentiable]
impl Tree {
    fn partials(&self, site: &[Option<Base>], model: &dyn Fn(f64) -> Transition) -> Partials {
        match self {
            Tree::Leaf(i) => Base::ALL.map(|b| site[*i].is_none_or(|s| s == b) as u8 as f64),
            Tree::Node(children) => {
                let mut out = [1.0; 4];
                for (length, child) in children {
                    let (p, below) = (model(*length), child.partials(site, model));
                    for (o, a) in out.iter_mut().zip(Base::ALL) {
                        *o *= Base::ALL.into_iter().map(|b| p[(a, b)] * below[b as usize]).sum::<f64>();
                    }
                }
                out
            }
        }
    }
}
fn patterns() -> BTreeMap<Vec<Option<Base>>, u32> {
    let mut counts = BTreeMap::new();
    for i in 0..ALIGNMENT[0].len() {
        *counts.entry(ALIGNMENT.iter().map(|s| Base::parse(s.as_bytes()[i])).collect()).or_default() += 1;
    }
    counts
}
#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    use Tree::*;
    let (kappa, lengths) = x.split_first().expect("no parameters");
    let mut lengths = lengths.iter().cloned().map(f64::exp);
    let mut branch = |tree| (lengths.next().unwrap(), tree);
    let pair = Node(vec![branch(Leaf(0)), branch(Leaf(1))]);
    let tree = Node(vec![branch(pair), branch(Leaf(2)), branch(Leaf(3))]);
    let mut total = 0f64;
    for (site, count) in patterns() {
        let likelihood: f64 = RATES
            .iter()
            .map(|&(rate, weight)| {
                let root = tree.partials(&site, &|t| Transition::kimura(*kappa, rate * t));
                weight * root.iter().sum::<f64>() / 4.0
            })
            .sum();
        debug_assert!((0.0..=1.0).contains(&likelihood), "{likelihood:e}");
        total -= count as f64 * likelihood.ln();
    }
    total
}
pub fn point() -> Vec<f64> {
    vec![2.5, -2.0, -1.7, -1.2, -2.2, -0.9]
}
